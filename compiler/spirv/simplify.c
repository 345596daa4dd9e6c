#include "compiler/spirv/simplify.h"

#include <math.h>

enum { MAX_COMPONENTS = 4, WHOLE = -1 };

/* A component of a vector, or with WHOLE a scalar. */
typedef struct {
    Id id;
    int index;
} Component;

static int width_of_type(const Flow *flow, Id type)
{
    const Inst *def = flow->module->defs[type];
    return def->op == SpvOpTypeVector ? (int)def->args[1] : 0;
}

static int width_of(const Flow *flow, Id value)
{
    return width_of_type(flow, flow_def(flow, value)->type);
}

static bool is_constant(const Inst *inst)
{
    return inst->op == SpvOpUndef ||
           (inst->op >= SpvOpConstantTrue && inst->op <= SpvOpConstantNull);
}

static Id make_bool(Flow *flow, Id type, bool value)
{
    return flow_constant(flow, value ? SpvOpConstantTrue : SpvOpConstantFalse, type, NULL, 0);
}

/* The constant itself, or the one that fills a constant vector. */
static const Inst *uniform_value(const Flow *flow, Id id)
{
    const Inst *inst = flow_def(flow, id);
    if (inst->op != SpvOpConstantComposite)
        return inst;
    for (size_t i = 1; i < inst->count; i++)
        if (inst->args[i] != inst->args[0])
            return inst;
    return flow_def(flow, inst->args[0]);
}

/* 1 or 0, or -1 when it is not known. */
static int truth_of(const Flow *flow, Id id)
{
    unsigned op = uniform_value(flow, id)->op;
    return op == SpvOpConstantTrue ? 1 : op == SpvOpConstantFalse ? 0 : -1;
}

/* NaN when it is not a known float. */
static float number_of(const Flow *flow, Id id)
{
    const Inst *inst = uniform_value(flow, id);
    float value = inst->op == SpvOpConstantNull ? 0 : NAN;
    if (inst->op == SpvOpConstant && inst->count == 1 &&
        flow_def(flow, inst->type)->op == SpvOpTypeFloat)
        memcpy(&value, inst->args, sizeof value);
    return value;
}

/* A float or a vector filled with it. 0 when `value` is NaN or the type is another. */
static Id make_number(Flow *flow, Id type, float value)
{
    int width = width_of_type(flow, type);
    Id scalar = width ? flow_def(flow, type)->args[0] : type, parts[MAX_COMPONENTS];
    if (!isfinite(value) || flow_def(flow, scalar)->args[0] != 32)
        return 0;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (int i = 0; i < MAX_COMPONENTS; i++)
        parts[i] = flow_constant(flow, SpvOpConstant, scalar, &bits, 1);
    return width ? flow_constant(flow, SpvOpConstantComposite, type, parts, (size_t)width)
                 : parts[0];
}

static Id simplify_logic(Flow *flow, const Inst *inst)
{
    int a = truth_of(flow, inst->args[0]), b = inst->count > 1 ? truth_of(flow, inst->args[1]) : -1;
    bool scalar = !width_of_type(flow, inst->type);
    switch (inst->op) {
    case SpvOpLogicalNot:
        return a >= 0 && scalar ? make_bool(flow, inst->type, !a) : 0;
    case SpvOpLogicalAnd:
        return a == 0 || b == 1 ? inst->args[0] : a == 1 || b == 0 ? inst->args[1] : 0;
    case SpvOpLogicalOr:
        return a == 1 || b == 0 ? inst->args[0] : a == 0 || b == 1 ? inst->args[1] : 0;
    case SpvOpSelect:
        return a == 1 || inst->args[1] == inst->args[2] ? inst->args[1]
               : a == 0                                 ? inst->args[2]
                                                        : 0;
    default:
        return a >= 0 && b >= 0 && scalar
                   ? make_bool(flow, inst->type, (a == b) == (inst->op == SpvOpLogicalEqual))
                   : 0;
    }
}

/* One side may be signed and the other not, so equal values can be two constants. */
static Id simplify_comparison(Flow *flow, const Inst *inst)
{
    const Inst *a = flow_def(flow, inst->args[0]), *b = flow_def(flow, inst->args[1]);
    if (a->op != SpvOpConstant || b->op != SpvOpConstant)
        return 0;
    bool equal = memcmp(a->args, b->args, a->count * sizeof *a->args) == 0;
    return make_bool(flow, inst->type, equal == (inst->op == SpvOpIEqual));
}

static Id simplify_arithmetic(Flow *flow, const Inst *inst)
{
    Id left = inst->args[0], right = inst->args[1];
    float a = number_of(flow, left), b = number_of(flow, right);
    switch (inst->op) {
    case SpvOpFAdd:
        return a == 0 ? right : b == 0 ? left : make_number(flow, inst->type, a + b);
    case SpvOpFSub:
        return b == 0 ? left : make_number(flow, inst->type, a - b);
    case SpvOpFDiv:
        return b == 1 || a == 0 ? left : make_number(flow, inst->type, a / b);
    case SpvOpDot:
        return a == 0 || b == 0 ? make_number(flow, inst->type, 0) : 0;
    default:
        if (b == 1 || (a == 1 && inst->op == SpvOpFMul))
            return b == 1 ? left : right;
        return make_number(flow, inst->type, a == 0 || b == 0 ? 0 : a * b);
    }
}

static Id simplify_extreme(Flow *flow, const Inst *inst)
{
    float a = number_of(flow, inst->args[2]), b = number_of(flow, inst->args[3]);
    if (isnan(a) || isnan(b))
        return 0;
    return (a < b) == (inst->args[1] == GLSLstd450FMin) ? inst->args[2] : inst->args[3];
}

static Id simplify_extended(Flow *flow, Inst *inst)
{
    if (inst->args[1] == GLSLstd450FMin || inst->args[1] == GLSLstd450FMax)
        return simplify_extreme(flow, inst);
    if (inst->args[1] != GLSLstd450FMix && inst->args[1] != GLSLstd450Fma)
        return 0;
    const uint32_t *x = inst->args + 2;
    float a = number_of(flow, x[0]), b = number_of(flow, x[1]), c = number_of(flow, x[2]);
    if (inst->args[1] == GLSLstd450FMix)
        return c == 0 || x[0] == x[1] ? x[0] : c == 1 ? x[1] : 0;
    if (a == 0 || b == 0)
        return x[2];
    if (c == 0)
        inst_rewrite(flow->module, inst, SpvOpFMul, x, 2, 2);
    else if (a == 1 || b == 1)
        inst_rewrite(flow->module, inst, SpvOpFAdd, (uint32_t[]){x[a == 1], x[2]}, 2, 2);
    return inst->op == SpvOpExtInst ? 0 : simplify_arithmetic(flow, inst);
}

/* One step back: where the instruction that made the vector took this component from. */
static bool step_back(const Flow *flow, Component *at)
{
    const Inst *inst = flow_def(flow, at->id);
    int index = at->index;
    if (index == WHOLE) {
        if (inst->op != SpvOpCompositeExtract || inst->count != 2 || !width_of(flow, inst->args[0]))
            return false;
        *at = (Component){inst->args[0], (int)inst->args[1]};
    } else if (inst->op == SpvOpCompositeInsert) {
        *at = (int)inst->args[2] == index ? (Component){inst->args[0], WHOLE}
                                          : (Component){inst->args[1], index};
    } else if (inst->op == SpvOpVectorShuffle) {
        int first = width_of(flow, inst->args[0]),
            picked = inst->args[2 + index] == UINT32_MAX ? 0 : (int)inst->args[2 + index];
        *at = picked < first ? (Component){inst->args[0], picked}
                             : (Component){inst->args[1], picked - first};
    } else if (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpConstantComposite) {
        const uint32_t *part = inst->args;
        int width;
        for (; index >= ((width = width_of(flow, *part)) ? width : 1); part++)
            index -= width ? width : 1;
        *at = (Component){*part, width ? index : WHOLE};
    } else {
        return false;
    }
    return true;
}

/* Follows a component back as far as it goes. `*scalar` is the last scalar on the way, or 0. */
static Component trace(Flow *flow, Id vector, int index, Id *scalar)
{
    Component at = {vector, index};
    for (*scalar = 0; step_back(flow, &at);)
        *scalar = at.index == WHOLE ? at.id : *scalar;
    const Inst *origin = flow_def(flow, at.id);
    if (at.index != WHOLE && is_constant(origin))
        at = (Component){ *scalar = flow_constant(flow, origin->op,
                                                  flow_def(flow, origin->type)->args[0], NULL, 0),
                          WHOLE};
    return at;
}

/* A chain of inserts, shuffles and constructors becomes a constant, one of the vectors that it
 * started from, one shuffle, or one constructor. */
static Id simplify_vector(Flow *flow, Inst *inst)
{
    int width = width_of_type(flow, inst->type);
    uint32_t scalars[MAX_COMPONENTS] = {0}, shuffle[2 + MAX_COMPONENTS] = {0};
    bool constant = true, all_scalars = true, shuffled = true, same = true;
    for (int i = 0; i < width; i++) {
        Component at = trace(flow, inst->id, i, &scalars[i]);
        all_scalars &= scalars[i] != 0;
        constant &= at.index == WHOLE && is_constant(flow_def(flow, at.id));
        int source = shuffle[0] && shuffle[0] != at.id;
        shuffled &= at.index != WHOLE && (!shuffle[source] || shuffle[source] == at.id);
        shuffle[source] = at.id;
        shuffle[2 + i] = (uint32_t)(at.index + (source ? width_of(flow, shuffle[0]) : 0));
        same &= !source && at.index == i;
    }
    if (constant)
        return flow_constant(flow, SpvOpConstantComposite, inst->type, scalars, (size_t)width);
    if (same && flow_def(flow, shuffle[0])->type == inst->type)
        return shuffle[0];
    shuffle[1] = shuffle[1] ? shuffle[1] : shuffle[0];
    if (shuffled)
        inst_rewrite(flow->module, inst, SpvOpVectorShuffle, shuffle, 2 + (size_t)width, 2);
    else if (all_scalars)
        inst_rewrite(flow->module, inst, SpvOpCompositeConstruct, scalars, (size_t)width,
                     (size_t)width);
    return 0;
}

static void retarget_extract(Flow *flow, Inst *inst, Id from, size_t indices_used)
{
    inst->args[indices_used] = from;
    inst_rewrite(flow->module, inst, SpvOpCompositeExtract, inst->args + indices_used,
                 inst->count - indices_used, 1);
}

static Id simplify_extract(Flow *flow, Inst *inst)
{
    while (inst->count > 1) {
        const Inst *from = flow_def(flow, inst->args[0]);
        if (width_of_type(flow, from->type)) {
            Id scalar;
            Component at = trace(flow, from->id, (int)inst->args[1], &scalar);
            inst->args[0] = at.id;
            inst->args[1] = (uint32_t)at.index;
            return scalar;
        }
        if (from->op == SpvOpUndef || from->op == SpvOpConstantNull)
            return flow_constant(flow, from->op, inst->type, NULL, 0);
        if (from->op == SpvOpCompositeConstruct || from->op == SpvOpConstantComposite) {
            retarget_extract(flow, inst, from->args[inst->args[1]], 1);
            continue;
        }
        if (from->op != SpvOpCompositeInsert)
            return 0;
        size_t common = 0, inserted = from->count - 2U, wanted = inst->count - 1U;
        while (common < inserted && common < wanted &&
               from->args[2 + common] == inst->args[1 + common])
            common++;
        if (common == wanted && common < inserted)
            return 0;
        retarget_extract(flow, inst, from->args[common < inserted], common < inserted ? 0 : common);
    }
    return inst->args[0];
}

Id flow_simplify(Flow *flow, Inst *inst)
{
    switch (inst->op) {
    case SpvOpCopyObject:
        return inst->args[0];
    case SpvOpLogicalNot:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpSelect:
        return simplify_logic(flow, inst);
    case SpvOpIEqual:
    case SpvOpINotEqual:
        return simplify_comparison(flow, inst);
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpDot:
    case SpvOpVectorTimesScalar:
        return simplify_arithmetic(flow, inst);
    case SpvOpFNegate:
        return make_number(flow, inst->type, -number_of(flow, inst->args[0]));
    case SpvOpExtInst:
        return simplify_extended(flow, inst);
    case SpvOpCompositeExtract:
        return simplify_extract(flow, inst);
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
        return width_of_type(flow, inst->type) ? simplify_vector(flow, inst) : 0;
    default:
        return 0;
    }
}
