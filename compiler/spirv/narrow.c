#include "compiler/spirv/narrow.h"

#include "compiler/spirv/editor.h"
#include "compiler/spirv/halves.h"

/* The arrays are by id. */
typedef struct {
    HalfForm form;
    Editor *editor;
    Inst **defs;
    size_t marks; /* a place among the decorations */
    bool *narrow;
    Id *types; /* of each value, as it was */
    Id *twins; /* of a type or a constant: the same of halves */
} Narrower;

/* A scalar, a vector or a matrix of them. */
static bool is_floats(const Narrower *narrower, Id id)
{
    const Inst *type = id ? narrower->defs[id] : NULL;
    while (type && (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix))
        type = narrower->defs[type->args[0]];
    return type && type->op == SpvOpTypeFloat && type->args[0] == 32;
}

/* For the others SPIRV-Cross calls something that Metal has only for floats. */
static bool function_takes_halves(const Narrower *narrower, const Inst *call)
{
    uint32_t function = call->args[1];
    const Inst *type = narrower->defs[call->type];
    if (function == GLSLstd450Normalize)
        return type->op != SpvOpTypeVector || type->args[1] < 4;
    return (function >= GLSLstd450Round && function <= GLSLstd450Atan) ||
           (function >= GLSLstd450Pow && function <= GLSLstd450InverseSqrt) ||
           (function >= GLSLstd450FMin && function <= GLSLstd450Fma) ||
           (function >= GLSLstd450Length && function <= GLSLstd450Refract);
}

static bool takes_halves(const Narrower *narrower, const Inst *inst)
{
    unsigned op = inst->op;
    if (op == SpvOpExtInst)
        return function_takes_halves(narrower, inst);
    if (op == SpvOpCompositeExtract)
        return is_floats(narrower, narrower->types[inst->args[0]]);
    return (op >= SpvOpVectorExtractDynamic && op <= SpvOpTranspose) || op == SpvOpConvertSToF ||
           op == SpvOpConvertUToF || (op >= SpvOpFNegate && op <= SpvOpFDiv) ||
           (op >= SpvOpVectorTimesScalar && op <= SpvOpDot && op != SpvOpOuterProduct) ||
           op == SpvOpSelect || (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) || op == SpvOpPhi;
}

static bool is_access(unsigned op)
{
    return op == SpvOpLoad || op == SpvOpStore || op == SpvOpAccessChain;
}

static bool is_in_narrow_variable(const Narrower *narrower, Id pointer)
{
    const Inst *variable = module_variable(narrower->editor->module, pointer);
    return variable && narrower->narrow[variable->id];
}

static bool can_narrow(const Narrower *narrower, const Inst *inst)
{
    if (narrower->form == HALVES_QUALIFIED) /* `float(i)` is as precise as `i` */
        return is_floats(narrower, inst->type) && inst->op != SpvOpConvertSToF &&
               inst->op != SpvOpConvertUToF;
    if (inst->op == SpvOpVariable)
        return inst->args[0] == SpvStorageClassFunction &&
               is_floats(narrower, narrower->defs[inst->type]->args[1]);
    return is_floats(narrower, inst->type) && takes_halves(narrower, inst);
}

/* A local variable qualifies unless its address is passed on. */
static void choose(Narrower *narrower)
{
    const Module *module = narrower->editor->module;
    VEC_EACH (entry, module->insts)
        narrower->types[(*entry)->id] = (*entry)->type;
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        if (inst->op == SpvOpDecorate && inst_is_relaxation(inst)) {
            narrower->marks = (size_t)(entry - module->insts.items);
            narrower->narrow[inst->args[0]] = can_narrow(narrower, module->defs[inst->args[0]]);
        }
        for (size_t i = 0; inst->id && !is_access(inst->op) && i < inst->count; i++)
            if (inst->is_id[i] && is_in_narrow_variable(narrower, inst->args[i]))
                narrower->narrow[module_variable(module, inst->args[i])->id] = false;
    }
    VEC_EACH (entry, module->insts)
        if (is_access((*entry)->op) && (*entry)->id && narrower->form == HALVES_AS_TYPES)
            narrower->narrow[(*entry)->id] = is_in_narrow_variable(narrower, (*entry)->args[0]);
}

/* Of a type or a constant. */
static Id twin(Narrower *narrower, Id id)
{
    const Inst *inst = narrower->defs[id];
    if (narrower->form == HALVES_QUALIFIED)
        return id;
    if (narrower->twins[id])
        return narrower->twins[id];
    uint32_t args[4] = {0};
    for (size_t i = 0; i < inst->count; i++)
        args[i] = inst->is_id[i]               ? twin(narrower, inst->args[i])
                  : inst->op == SpvOpTypeFloat ? 16
                  : inst->op == SpvOpConstant  ? half_from_float(inst->args[i])
                                               : inst->args[i];
    Id type = inst->type ? twin(narrower, inst->type) : 0;
    return narrower->twins[id] =
               editor_add_global(narrower->editor, inst->op, type, args, inst->count);
}

static Id add(Narrower *narrower, size_t place, SpvOp op, Id type, bool is_half, const Id *args,
              size_t count)
{
    Editor *editor = narrower->editor;
    Id id = editor_add(editor, place, op, is_half ? twin(narrower, type) : type, args, count);
    if (is_half)
        editor_insert(editor, narrower->marks,
                      inst_create(editor->module, SpvOpDecorate, 0,
                                  (uint32_t[]){id, SpvDecorationRelaxedPrecision}, 2, 1));
    return id;
}

/* `type` is of floats. No instruction converts a whole matrix. */
static Id convert(Narrower *narrower, size_t place, Id value, Id type, bool to_half)
{
    const Inst *shape = narrower->defs[type];
    if (shape->op != SpvOpTypeMatrix)
        return add(narrower, place, SpvOpFConvert, type, to_half, &value, 1);
    Id column = shape->args[0], columns[4] = {0};
    for (uint32_t i = 0; i < shape->args[1]; i++) {
        Id part =
            add(narrower, place, SpvOpCompositeExtract, column, !to_half, (Id[]){value, i}, 2);
        columns[i] = convert(narrower, place, part, column, to_half);
    }
    return add(narrower, place, SpvOpCompositeConstruct, type, to_half, columns, shape->args[1]);
}

static bool compares_halves(const Narrower *narrower, const Inst *inst)
{
    bool halves = inst->op >= SpvOpFOrdEqual && inst->op <= SpvOpFUnordGreaterThanEqual;
    for (size_t i = 0; halves && i < inst->count; i++) {
        const Inst *side = narrower->defs[inst->args[i]];
        halves = narrower->narrow[side->id] ||
                 (constant_is_number(side) &&
                  constant_half_fit(narrower->editor->module, side) == HALF_EXACT);
    }
    return halves;
}

/* With qualifiers, an assignment converts, and one full operand makes an operation full. */
static bool converts_by_itself(const Narrower *narrower, const Inst *inst, bool to_half)
{
    unsigned op = inst->op;
    if (narrower->form == HALVES_AS_TYPES)
        return false;
    if (!inst->id || op == SpvOpPhi || op == SpvOpFunctionCall ||
        (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageQueryLod))
        return true;
    if (op < SpvOpFAdd || op > SpvOpDot || op == SpvOpFRem) /* these may be printed in steps */
        return false;
    bool has_full = false;
    for (size_t i = 0; i < inst->count; i++) {
        Id value = inst->is_id[i] ? inst->args[i] : 0;
        has_full |= value && !narrower->narrow[value] &&
                    is_floats(narrower, narrower->types[value]) &&
                    !constant_is_number(narrower->defs[value]);
    }
    return has_full && !to_half;
}

static void convert_operands(Narrower *narrower, size_t place, Inst *inst, bool to_half)
{
    Id given = 0, made = 0; /* a shuffle has one operand twice */
    for (size_t i = 0; i < inst->count; i++) {
        Id value = inst->args[i];
        if (!inst->is_id[i] || narrower->narrow[value] == to_half ||
            narrower->defs[value]->op == SpvOpFunction ||
            !is_floats(narrower, narrower->types[value]))
            continue;
        if (constant_is_number(narrower->defs[value]))
            made = twin(narrower, value);
        else if (inst->op == SpvOpPhi)
            made = convert(narrower, editor_block_end(narrower->editor, inst->args[i + 1]), value,
                           narrower->types[value], to_half);
        else if (value != given)
            made = convert(narrower, place, value, narrower->types[value], to_half);
        given = value;
        inst->args[i] = made;
    }
}

static void narrow(Editor *editor, size_t place)
{
    Narrower *narrower = editor->context;
    Module *module = editor->module;
    if (place == editor->globals_end) {
        Arena *arena = module->arena;
        *narrower = (Narrower){narrower->form,
                               editor,
                               module->defs,
                               0,
                               NEW_ARRAY(arena, bool, module->bound),
                               NEW_ARRAY(arena, Id, module->bound),
                               NEW_ARRAY(arena, Id, module->bound)};
        choose(narrower);
        if (narrower->form == HALVES_AS_TYPES)
            editor_insert(
                editor, 0,
                inst_create(module, SpvOpCapability, 0, (Id[]){SpvCapabilityFloat16}, 1, 0));
    }
    Inst *inst = editor_at(editor, place);
    bool halves = narrower->narrow[inst->op == SpvOpStore ? inst->args[0] : inst->id];
    bool to_half = halves || compares_halves(narrower, inst);
    if (!converts_by_itself(narrower, inst, to_half))
        convert_operands(narrower, place, inst, to_half);
    if (halves && inst->id)
        inst->type = twin(narrower, inst->type);
}

Str spirv_narrow(Arena *arena, Str spirv, HalfForm form)
{
    if (form == HALVES_NONE)
        return spirv;
    for (const uint32_t *at = spirv_next(spirv, NULL); at && (*at & SpvOpCodeMask) != SpvOpFunction;
         at = spirv_next(spirv, at))
        if ((*at & SpvOpCodeMask) == SpvOpDecorate && at[2] == SpvDecorationRelaxedPrecision)
            return editor_run_with(arena, spirv, narrow, &(Narrower){.form = form});
    return spirv;
}
