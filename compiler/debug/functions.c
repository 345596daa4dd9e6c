#include "compiler/debug/functions.h"

#include "base/map.h"
#include "compiler/debug/reads.h"
#include "compiler/spirv/builder.h"

typedef struct {
    Id id;
    Ids call; /* the function, then for each parameter its texture, its sampler's number, or 0 */
} Copy;

/* The arrays are by the ids that the module had. */
typedef struct {
    Module *module;
    Builder builder;
    Insts code, last, notes; /* `last` follows the copies */
    Inst **annotations;
    size_t *places;
    Id *renamed;     /* in the function being copied */
    const Id *reads; /* see debug_known_reads */
    Id mark;         /* see debug_sampler_mark */
    Inst *discarder; /* the function that does nothing else; NULL until it is needed */
    bool is_lost;
    Insts hoisted;
    Ids hoisted_ids;
    VEC(Copy *) copies;
    Map by_call;
} Copier;

static Id fresh_id(Module *module)
{
    if (module->bound == module->capacity)
        module_reserve(module);
    return module->bound++;
}

static Id copy_of(Copier *copier, Ids call)
{
    Str key = {(const char *)call.items, call.count * sizeof(Id)};
    Copy *copy = map_get(&copier->by_call, key);
    if (!copy) {
        copy = NEW(copier->module->arena, Copy);
        *copy = (Copy){copier->copies.count ? fresh_id(copier->module) : call.items[0], call};
        map_put(&copier->by_call, key, copy);
        VEC_PUSH(copier->module->arena, copier->copies, copy);
    }
    return copy->id;
}

static Inst *duplicate(Copier *copier, const Inst *inst)
{
    Inst *copy = arena_copy(copier->module->arena, inst, sizeof *inst);
    copy->args = arena_copy(copier->module->arena, inst->args, inst->count * sizeof(Id));
    return copy;
}

static Id rename_operand(Copier *copier, Id id);

static Inst *copy_inst(Copier *copier, const Inst *inst)
{
    Inst *copy = duplicate(copier, inst);
    for (size_t i = 0; i < inst->count; i++)
        if (inst->is_id[i] && !(inst->op == SpvOpFunctionCall && i == 0))
            copy->args[i] = rename_operand(copier, inst->args[i]);
    if (!inst->id)
        return copy;
    copy->id = copier->renamed[inst->id];
    copier->module->defs[copy->id] = copy;
    for (const Inst *note = copier->annotations[inst->id]; note; note = note->next) {
        Inst *own = duplicate(copier, note);
        own->args[0] = copy->id;
        own->next = NULL;
        VEC_PUSH(copier->module->arena, copier->notes, own);
    }
    return copy;
}

/* Arithmetic on keywords becomes ordinary instructions at the start of the function. */
static Id rename_operand(Copier *copier, Id id)
{
    const Inst *def = copier->module->defs[id];
    if (!copier->renamed[id] &&
        (def->op == SpvOpSpecConstantOp || def->op == SpvOpSpecConstantComposite)) {
        copier->renamed[id] = fresh_id(copier->module);
        Inst *copy = copy_inst(copier, def);
        inst_leave_constants(copy);
        copy->line = 0;
        VEC_PUSH(copier->module->arena, copier->hoisted, copy);
        VEC_PUSH(copier->module->arena, copier->hoisted_ids, id);
    }
    return copier->renamed[id] ? copier->renamed[id] : id;
}

static bool is_texture(const Module *module, const Inst *value)
{
    const Inst *type = module->defs[value->type];
    return type->op == SpvOpTypePointer && type->args[0] == SpvStorageClassUniformConstant;
}

static void redirect_call(Copier *copier, const Inst *old, Inst *call)
{
    Ids wanted = {0};
    size_t kept = 1;
    VEC_PUSH(copier->module->arena, wanted, call->args[0]);
    for (size_t i = 1; i < call->count; i++) {
        const Inst *given = copier->module->defs[call->args[i]];
        bool is_bound = is_texture(copier->module, given) ||
                        (copier->mark && given->op == SpvOpConstant && given->id != old->args[i]);
        copier->is_lost |= is_bound && given->op == SpvOpAccessChain;
        VEC_PUSH(copier->module->arena, wanted, is_bound && !copier->is_lost ? given->id : 0);
        call->args[kept] = call->args[i];
        kept += !is_bound;
    }
    call->args[0] = copy_of(copier, wanted);
    call->count = (uint16_t)kept;
}

/* Up to the '(' after which the compiler lists a function's parameters. */
static Str name_of(const Copier *copier, Id id)
{
    const Inst *note = copier->annotations[id];
    while (note && note->op != SpvOpName)
        note = note->next;
    const char *name = note ? (const char *)&note->args[1] : "";
    return (Str){name, strcspn(name, "(")};
}

static void copy_header(Copier *copier, const Copy *copy, Inst **old)
{
    Arena *arena = copier->module->arena;
    Buf name = {.arena = arena};
    Ids signature = {0};
    size_t first_note = copier->notes.count;
    Inst *header = copy_inst(copier, old[0]);
    VEC_PUSH(arena, copier->code, header);
    VEC_PUSH(arena, signature, header->type);
    buf_format(&name, "%.*s", STR_ARG(name_of(copier, old[0]->id)));
    for (size_t i = 1; i < copy->call.count; i++) {
        if (copy->call.items[i]) {
            Str texture = name_of(copier, copy->call.items[i]);
            buf_format(&name, "%s%.*s", !texture.len || *texture.ptr == '_' ? "" : "_",
                       STR_ARG(texture));
            continue;
        }
        Inst *parameter = copy_inst(copier, old[i]);
        VEC_PUSH(arena, copier->code, parameter);
        VEC_PUSH(arena, signature, parameter->type);
    }
    header->args[1] = build_type(&copier->builder, SpvOpTypeFunction, signature.items,
                                 signature.count, signature.count);
    for (size_t i = first_note; i < copier->notes.count; i++) {
        Inst **note = &copier->notes.items[i];
        if ((*note)->op == SpvOpName && (*note)->args[0] == header->id)
            *note = inst_create_name(copier->module, header->id, -1, name.ptr);
    }
}

static bool is_lost_mark(const Copier *copier, const Inst *inst)
{
    const Module *module = copier->module;
    const Inst *into = inst->op == SpvOpStore ? module_variable(module, inst->args[0]) : NULL;
    return into && builder_pointee(&copier->builder, into) == copier->mark &&
           module->defs[inst->args[1]]->op != SpvOpConstant;
}

static Inst *add_inst(Copier *copier, Insts *code, SpvOp op, Id type, const Id *args, size_t count)
{
    Inst *inst = inst_create(copier->module, op, type, args, count, count);
    if (type || op == SpvOpLabel) {
        inst->id = fresh_id(copier->module);
        copier->module->defs[inst->id] = inst;
    }
    VEC_PUSH(copier->module->arena, *code, inst);
    return inst;
}

static const Inst *discarder(Copier *copier)
{
    static const uint8_t SECOND_IS_ID[] = {0, 1};
    if (copier->discarder)
        return copier->discarder;
    Id nothing = build_type(&copier->builder, SpvOpTypeVoid, NULL, 0, 0),
       head[] = {SpvFunctionControlMaskNone,
                 build_type(&copier->builder, SpvOpTypeFunction, &nothing, 1, 1)};
    copier->discarder = add_inst(copier, &copier->last, SpvOpFunction, nothing, head, 2);
    copier->discarder->is_id = SECOND_IS_ID;
    build_name(&copier->builder, copier->discarder->id, -1, "mg_discard");
    add_inst(copier, &copier->last, SpvOpLabel, 0, head, 0);
    add_inst(copier, &copier->last, SpvOpKill, 0, head, 0);
    add_inst(copier, &copier->last, SpvOpFunctionEnd, 0, head, 0);
    return copier->discarder;
}

/* In text, a function with a result must return one even after it discards. */
static void return_after_discard(Copier *copier, Insts *body, Inst *kill, Id result)
{
    const Inst *function = discarder(copier);
    Inst *call = add_inst(copier, body, SpvOpFunctionCall, function->type, &function->id, 1);
    call->line = kill->line;
    Id zero = build_global(&copier->builder, SpvOpConstantNull, result, &result, 0, 0);
    inst_rewrite(copier->module, kill, SpvOpReturnValue, &zero, 1, 1);
}

static void copy_function(Copier *copier, const Copy *copy)
{
    Module *module = copier->module;
    Inst **old = &module->insts.items[copier->places[copy->call.items[0]]];
    size_t length = 1;
    for (; old[length - 1]->op != SpvOpFunctionEnd; length++) {
        Id known = length < copy->call.count ? copy->call.items[length] : 0;
        if (old[length]->id)
            copier->renamed[old[length]->id] = known ? known : fresh_id(module);
    }
    copier->renamed[old[0]->id] = copy->id;
    copy_header(copier, copy, old);
    Insts body = {0};
    for (size_t i = copy->call.count; i < length; i++) {
        if (copier->reads[old[i]->id]) {
            copier->renamed[old[i]->id] = rename_operand(copier, copier->reads[old[i]->id]);
            continue;
        }
        Inst *inst = copy_inst(copier, old[i]);
        if (inst->op == SpvOpFunctionCall)
            redirect_call(copier, old[i], inst);
        if (inst->op == SpvOpKill && module->defs[old[0]->type]->op != SpvOpTypeVoid)
            return_after_discard(copier, &body, inst, old[0]->type);
        copier->is_lost |= is_lost_mark(copier, inst);
        VEC_PUSH(module->arena, body, inst);
    }
    VEC_EACH (inst, body) {
        if ((*inst)->op != SpvOpLabel && (*inst)->op != SpvOpVariable) {
            VEC_EACH (hoisted, copier->hoisted)
                VEC_PUSH(module->arena, copier->code, *hoisted);
            copier->hoisted.count = 0;
        }
        VEC_PUSH(module->arena, copier->code, *inst);
    }
    while (copier->hoisted_ids.count)
        copier->renamed[copier->hoisted_ids.items[--copier->hoisted_ids.count]] = 0;
}

static bool is_copied(const Copier *copier, const Inst *inst, size_t globals_end)
{
    const Inst *about = op_is_annotation(inst->op) ? copier->module->defs[inst->args[0]] : inst;
    return (about->id && copier->places[about->id] >= globals_end) ||
           about->op == SpvOpSpecConstantOp || about->op == SpvOpSpecConstantComposite;
}

bool debug_copy_functions(Module *module)
{
    Arena *arena = module->arena;
    Copier copier = {module,
                     builder_create(module),
                     .annotations = NEW_ARRAY(arena, Inst *, module->bound),
                     .places = NEW_ARRAY(arena, size_t, module->bound),
                     .renamed = NEW_ARRAY(arena, Id, module->bound),
                     .reads = debug_known_reads(module),
                     .mark = debug_sampler_mark(module),
                     .by_call = {.arena = arena}};
    size_t globals_end = 0;
    for (size_t place = module->insts.count; place-- > 0;) {
        Inst *inst = module->insts.items[place];
        copier.places[inst->id] = place;
        globals_end = inst->op == SpvOpFunction ? place : globals_end;
        if (inst->op == SpvOpEntryPoint)
            copy_of(&copier, (Ids){&inst->args[1], 1, 1});
        if (op_is_annotation(inst->op)) {
            inst->next = copier.annotations[inst->args[0]];
            copier.annotations[inst->args[0]] = inst;
        }
    }
    for (size_t i = 0; i < copier.copies.count && !copier.is_lost; i++)
        copy_function(&copier, copier.copies.items[i]);
    size_t kept = 0;
    for (size_t place = 0; place < globals_end; place++)
        if (!is_copied(&copier, module->insts.items[place], globals_end))
            module->insts.items[kept++] = module->insts.items[place];
    module->insts.count = kept;
    const Insts *added[] = {&copier.notes, &copier.builder.added, &copier.code, &copier.last};
    for (size_t i = 0; i < COUNT_OF(added); i++)
        VEC_EACH (inst, *added[i])
            VEC_PUSH(arena, module->insts, *inst);
    module_reserve(module);
    return !copier.is_lost;
}
