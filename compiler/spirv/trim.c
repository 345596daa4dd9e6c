#include "compiler/spirv/trim.h"

#include "compiler/spirv/effects.h"
#include "compiler/spirv/slice.h"

/* Of a function. */
typedef struct {
    bool reached, called;
    bool acts; /* a call does more that matters than to give a result */
} Standing;

typedef struct {
    Flow *flow;
    Slice slice;
    Standing *functions; /* by id */
    bool *stored;        /* by the id of a variable */
    bool *busy;          /* by block: whether it runs matters */
} Trimmer;

static Standing *function_of(const Trimmer *trimmer, int block)
{
    return &trimmer->functions[trimmer->slice.functions[block][0]->id];
}

static void note(Trimmer *trimmer, bool *fact)
{
    trimmer->slice.changed |= !*fact;
    *fact = true;
}

static void reach_function(Trimmer *trimmer, Id function)
{
    const Flow *flow = trimmer->flow;
    Inst **header = trimmer->slice.headers[function], **label = header;
    if (trimmer->functions[function].reached)
        return;
    trimmer->functions[function].reached = true;
    while ((*label)->op != SpvOpLabel)
        label++;
    for (size_t at = (size_t)(*label)->block;
         at < flow->blocks.count && trimmer->slice.functions[at] == header; at++) {
        const BasicBlock *block = &flow->blocks.items[at];
        for (size_t i = 0; i < block->body_count && block->reached; i++) {
            const Inst *inst = block->body[i];
            if (inst->op == SpvOpFunctionCall && !inst->removed)
                reach_function(trimmer, inst->args[0]);
            else if (inst->op == SpvOpStore && !inst->removed)
                trimmer->stored[slice_root(&trimmer->slice, inst->args[0])->id] = true;
        }
    }
}

/* An output that gets a variable which nothing sets is no output. */
static bool is_wanted_output(const Trimmer *trimmer, const Inst *store, const Inst *output)
{
    const Flow *flow = trimmer->flow;
    const Inst *value = flow_def(flow, store->args[1]),
               *from =
                   value->op == SpvOpLoad ? module_variable(flow->module, value->args[0]) : NULL;
    if (from && from->args[0] == SpvStorageClassPrivate && !trimmer->stored[from->id])
        return false;
    int64_t location = flow_decoration(flow, output->id, SpvDecorationLocation);
    return flow->stage->writes_targets || location < 0 || flow->varyings >> (location & 63) & 1;
}

static bool step(Trimmer *trimmer, const Inst *inst)
{
    Slice *slice = &trimmer->slice;
    const Inst *into = inst->op == SpvOpStore ? slice_root(slice, inst->args[0]) : NULL;
    unsigned storage = into ? flow_def(trimmer->flow, into->type)->args[0] : 0;
    bool root = inst->op == SpvOpFunctionCall ? trimmer->functions[inst->args[0]].acts
                : !into                       ? inst_effects(trimmer->flow, inst) & EFFECTS_LASTING
                : storage == SpvStorageClassOutput
                    ? is_wanted_output(trimmer, inst, into)
                    : storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate;
    if (!slice_step(slice, inst, root))
        return false;
    note(trimmer, &trimmer->busy[inst->block]);
    if (root || (into && into->block < 0))
        note(trimmer, &function_of(trimmer, inst->block)->acts);
    if (inst->op == SpvOpFunctionCall)
        note(trimmer, &trimmer->functions[inst->args[0]].called);
    for (size_t i = 1; inst->op == SpvOpPhi && i < inst->count; i += 2)
        note(trimmer, &trimmer->busy[flow_def(trimmer->flow, inst->args[i])->block]);
    return true;
}

/* In a loop or a switch that matters, so does every way out. */
static void step_exit(Trimmer *trimmer, const BasicBlock *block)
{
    const Inst *exit = block->exit;
    int first = exit->block, end = first + 1;
    if (exit_first_label(exit) == exit->count) {
        if (exit->op == SpvOpKill || exit->op == SpvOpTerminateInvocation)
            note(trimmer, &function_of(trimmer, first)->acts);
        if (function_of(trimmer, first)->called)
            note(trimmer, &trimmer->busy[first]);
        slice_step(&trimmer->slice, exit, false);
        return;
    }
    if (block->merge)
        end = flow_def(trimmer->flow, block->merge->args[0])->block;
    bool matters = false;
    for (int i = block->merge && !block_is_loop(block) ? first + 1 : first; i < end; i++)
        matters |= trimmer->busy[i];
    for (int i = first; matters && i < end; i++)
        if (block_is_loop(block) || exit->op == SpvOpSwitch)
            note(trimmer, &trimmer->busy[i]);
    slice_step(&trimmer->slice, exit, matters);
}

static void sweep(Trimmer *trimmer)
{
    for (int at = (int)trimmer->flow->blocks.count; at-- > 0;) {
        BasicBlock *block = &trimmer->flow->blocks.items[at];
        if (!block->reached || !function_of(trimmer, at)->reached)
            continue;
        step_exit(trimmer, block);
        for (size_t i = block->body_count; i-- > 0;)
            if (!block->body[i]->removed)
                block->body[i]->live = step(trimmer, block->body[i]);
    }
}

/* Zero stands for an argument, a member or a result that nothing reads. */
static void clear_operands(Trimmer *trimmer, Inst *inst)
{
    Flow *flow = trimmer->flow;
    for (size_t i = 0; i < inst->count; i++) {
        const Inst *value = inst->is_id[i] ? flow_def(flow, inst->args[i]) : NULL;
        if (value && value->block >= 0 && value->type && !trimmer->slice.marked[value->id] &&
            flow_def(flow, value->type)->op != SpvOpTypePointer)
            inst->args[i] = flow_constant(flow, SpvOpConstantNull, value->type, NULL, 0);
    }
}

void flow_trim(Flow *flow)
{
    Arena *arena = flow->module->arena;
    Trimmer trimmer = {flow, slice_create(flow), NEW_ARRAY(arena, Standing, flow->module->bound),
                       NEW_ARRAY(arena, bool, flow->module->bound),
                       NEW_ARRAY(arena, bool, flow->blocks.count)};
    Id entry = flow->entry_point->args[1];
    reach_function(&trimmer, entry);
    note(&trimmer, &trimmer.functions[entry].called);
    while (trimmer.slice.changed) {
        trimmer.slice.changed = false;
        sweep(&trimmer);
    }
    VEC_EACH (block, flow->blocks) {
        block->reached &= function_of(&trimmer, block->exit->block)->called;
        for (size_t i = 0; i < block->body_count; i++) {
            Inst *inst = block->body[i];
            if (inst->live)
                clear_operands(&trimmer, inst);
            else if (inst->op == SpvOpStore || inst->op == SpvOpFunctionCall)
                inst->removed = true;
            inst->live = false;
        }
        if (block->reached && block->exit->op == SpvOpReturnValue)
            clear_operands(&trimmer, block->exit);
    }
}

static void clear(Flow *flow, Inst *variable)
{
    static const uint8_t SECOND_IS_ID[] = {0, 1};
    Id zero =
        flow_constant(flow, SpvOpConstantNull, flow_def(flow, variable->type)->args[1], NULL, 0);
    inst_rewrite(flow->module, variable, SpvOpVariable, (uint32_t[]){variable->args[0], zero}, 2,
                 0);
    variable->is_id = SECOND_IS_ID;
}

/* `firsts` is by variable. With `is_early`, no other function can have run yet. */
static void note_uses(Flow *flow, const Inst *inst, const Inst **firsts, bool is_early)
{
    for (size_t i = 0; i < inst->count; i++) {
        Inst *variable = inst->is_id[i] ? flow_def(flow, inst->args[i]) : NULL;
        if (!variable || variable->op != SpvOpVariable || variable->count > 1)
            continue;
        bool is_local = variable->args[0] == SpvStorageClassFunction;
        const Inst *first = firsts[variable->id] =
            firsts[variable->id] ? firsts[variable->id] : inst;
        bool is_set = first == inst ? inst->op == SpvOpStore && (is_local || is_early)
                                    : !is_local || flow_dominates(flow, first->block, inst->block);
        if (!is_set && (is_local || variable->args[0] == SpvStorageClassPrivate))
            clear(flow, variable);
    }
}

void flow_clear_variables(Flow *flow)
{
    const Inst **firsts = NEW_ARRAY(flow->module->arena, const Inst *, flow->module->bound);
    VEC_EACH (block, flow->blocks) {
        bool is_early = block->function && block->function[0]->id == flow->entry_point->args[1];
        for (size_t i = 0; i < block->body_count && block->reached; i++) {
            if (!block->body[i]->live)
                continue;
            is_early &= block->body[i]->op != SpvOpFunctionCall;
            note_uses(flow, block->body[i], firsts, is_early);
        }
    }
}
