#include "compiler/spirv/inline.h"

enum { MOST_STEPS = 1 << 18, DEEPEST = 256 };

typedef VEC(Inst *) InstList;

typedef struct {
    Inst **first, **end; /* from its OpFunction, without its OpFunctionEnd */
    bool is_simple;      /* its last instruction is its only return */
    bool ends_early;     /* the whole invocation, which a loop's continuing part may not */
    bool loops, is_kept;
} Function;

typedef struct {
    Module *module;
    Function **functions; /* by id */
    VEC(Function *) kept;
    /* By old id. No function calls itself, so one table serves all that are being copied. */
    Id *ids;   /* 0 for what is global */
    Id *exits; /* of a label: the block that now has its block's terminator */
    bool *is_local;
    Id block;
    InstList out, body; /* the body of a kept function waits until its variables are all out */
    size_t steps, depth, loops;
} Inliner;

static Id new_id(const Inliner *inliner, Id id)
{
    return inliner->ids[id] ? inliner->ids[id] : id;
}

static Id fresh_id(const Inliner *inliner)
{
    Module *module = inliner->module;
    if (module->bound == module->capacity)
        module_reserve(module);
    return module->bound++;
}

static void put(const Inliner *inliner, InstList *out, const Inst *inst)
{
    Module *module = inliner->module;
    Inst *copy = arena_copy(module->arena, inst, sizeof *inst);
    copy->id = new_id(inliner, inst->id);
    copy->args = arena_copy(module->arena, inst->args, inst->count * sizeof *inst->args);
    for (size_t i = 0; i < inst->count; i++) {
        if (inst->op == SpvOpPhi && i % 2)
            copy->args[i] = inliner->exits[inst->args[i]];
        else if (inst->is_id[i])
            copy->args[i] = new_id(inliner, inst->args[i]);
    }
    if (copy->id)
        module->defs[copy->id] = copy;
    VEC_PUSH(module->arena, *out, copy);
}

static void keep(Inliner *inliner, Function *function)
{
    if (!function->is_kept)
        VEC_PUSH(inliner->module->arena, inliner->kept, function);
    function->is_kept = true;
}

/* A loop's header must stay one block. */
static bool is_in_loop_header(Inst *const *at)
{
    while ((*at)->op != SpvOpLoopMerge && (*at)->op != SpvOpLabel && (*at)->op != SpvOpFunctionEnd)
        at++;
    return (*at)->op == SpvOpLoopMerge;
}

static bool copy_body(Inliner *inliner, const Function *function, const Inst *call);

static bool copy_call(Inliner *inliner, const Function *caller, Inst *const *at)
{
    Function *callee = inliner->functions[(*at)->args[0]];
    if (callee->is_simple && !(callee->ends_early && inliner->loops) &&
        !(caller->loops && is_in_loop_header(at)))
        return copy_body(inliner, callee, *at);
    keep(inliner, callee);
    put(inliner, &inliner->body, *at);
    return true;
}

/* Gives its first label. */
static Inst **number_anew(Inliner *inliner, const Function *function, const Inst *call)
{
    Inst **at = function->first + 1;
    for (size_t i = 1; (*at)->op == SpvOpFunctionParameter; at++, i++)
        inliner->ids[(*at)->id] = call ? new_id(inliner, call->args[i]) : fresh_id(inliner);
    for (Inst **each = at; each < function->end; each++)
        if ((*each)->id)
            inliner->ids[(*each)->id] = fresh_id(inliner);
    return at;
}

/* In place of the call, or with NULL as a function of its own. False when it is too much. */
static bool copy_body(Inliner *inliner, const Function *function, const Inst *call)
{
    inliner->steps += (size_t)(function->end - function->first);
    if (inliner->steps > MOST_STEPS || ++inliner->depth > DEEPEST)
        return false;
    Inst **start = number_anew(inliner, function, call), **end = function->end - (call != NULL);
    Id label = (*start)->id;
    for (Inst **at = function->first; !call && at <= start; at++)
        put(inliner, &inliner->out, *at);
    inliner->block = call ? inliner->block : inliner->ids[label];
    inliner->loops += function->loops;
    for (Inst **at = start + 1; at < end; at++) {
        const Inst *inst = *at;
        if (inst->op == SpvOpLabel) {
            inliner->exits[label] = inliner->block;
            label = inst->id;
            inliner->block = inliner->ids[label];
        }
        if (inst->op != SpvOpFunctionCall)
            put(inliner, inst->op == SpvOpVariable ? &inliner->out : &inliner->body, inst);
        else if (!copy_call(inliner, function, at))
            return false;
    }
    if (call && (*end)->op == SpvOpReturnValue)
        inliner->ids[call->id] = new_id(inliner, (*end)->args[0]);
    inliner->loops -= function->loops;
    inliner->depth--;
    return true;
}

/* False for a phi that names a later block, which glslang never writes. */
static bool survey_function(Inliner *inliner, Inst **first)
{
    Function *function = inliner->functions[(*first)->id] = NEW(inliner->module->arena, Function);
    size_t returns = 0;
    bool initialises = false, looks_ahead = false;
    Inst **at = first + 1;
    for (; (*at)->op != SpvOpFunctionEnd; at++) {
        unsigned op = (*at)->op;
        for (size_t i = 1; op == SpvOpPhi && i < (*at)->count; i += 2)
            looks_ahead |= !inliner->is_local[(*at)->args[i]];
        inliner->is_local[(*at)->id] = true;
        returns += op == SpvOpReturn || op == SpvOpReturnValue;
        initialises |= op == SpvOpVariable && (*at)->count > 1;
        function->loops |= op == SpvOpLoopMerge;
        function->ends_early |=
            op == SpvOpKill || op == SpvOpTerminateInvocation || op == SpvOpUnreachable;
    }
    function->first = first;
    function->end = at;
    function->is_simple = returns == 1 && !initialises &&
                          (at[-1]->op == SpvOpReturn || at[-1]->op == SpvOpReturnValue);
    return !looks_ahead;
}

/* False for a module that is best left alone. */
static bool survey(Inliner *inliner)
{
    Module *module = inliner->module;
    VEC_EACH (entry, module->insts)
        if ((*entry)->op == SpvOpFunction && !survey_function(inliner, entry))
            return false;
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        if (inst->op == SpvOpEntryPoint)
            keep(inliner, inliner->functions[inst->args[1]]);
        if (!op_is_annotation(inst->op) ||
            !(inliner->is_local[inst->args[0]] || inliner->functions[inst->args[0]]))
            continue;
        if (inst->op != SpvOpName && !inst_is_relaxation(inst))
            return false;
        (*entry)->removed = true;
    }
    return true;
}

bool inline_simple_calls(Module *module)
{
    Arena *arena = module->arena;
    Inliner inliner = {module, NEW_ARRAY(arena, Function *, module->bound),
                       .ids = NEW_ARRAY(arena, Id, module->bound),
                       .exits = NEW_ARRAY(arena, Id, module->bound),
                       .is_local = NEW_ARRAY(arena, bool, module->bound)};
    if (!survey(&inliner))
        return false;
    for (Inst **at = module->insts.items; (*at)->op != SpvOpFunction; at++)
        if (!(*at)->removed)
            VEC_PUSH(arena, inliner.out, *at);
    for (size_t i = 0; i < inliner.kept.count; i++) {
        const Function *function = inliner.kept.items[i];
        inliner.loops = i > 0; /* its callers may have some */
        if (!copy_body(&inliner, function, NULL))
            return false;
        VEC_EACH (inst, inliner.body)
            VEC_PUSH(arena, inliner.out, *inst);
        VEC_PUSH(arena, inliner.out, *function->end);
        inliner.body.count = 0;
    }
    module->insts.items = inliner.out.items;
    module->insts.count = module->insts.capacity = inliner.out.count;
    return true;
}
