#include "compiler/spirv/effects.h"

/* Marks the opcodes that have a row. */
enum { KNOWN = EFFECTS_ALL + 1 };

/* Of the instructions in a block's body. Calls and atomics, like all without a row, have every
 * effect. Sampled images do not change during a draw. */
static const uint8_t EFFECTS[] = {
    [SpvOpUndef] = KNOWN,
    [SpvOpVariable] = KNOWN | EFFECT_ALLOCATES,
    [SpvOpImageTexelPointer] = KNOWN,
    [SpvOpLoad] = KNOWN | EFFECT_READS,
    [SpvOpStore] = KNOWN | EFFECT_WRITES,
    [SpvOpCopyMemory] = KNOWN | EFFECT_READS | EFFECT_WRITES,
    [SpvOpAccessChain... SpvOpArrayLength] = KNOWN,
    [SpvOpVectorExtractDynamic... SpvOpTranspose] = KNOWN,
    [SpvOpSampledImage] = KNOWN | EFFECT_ALLOCATES, /* valid only in its own block */
    [SpvOpImageSampleImplicitLod... SpvOpImageDrefGather] = KNOWN,
    [SpvOpImageRead] = KNOWN | EFFECT_READS,
    [SpvOpImageWrite] = KNOWN | EFFECT_WRITES,
    [SpvOpImage... SpvOpImageQuerySamples] = KNOWN,
    [SpvOpConvertFToU... SpvOpBitcast] = KNOWN,
    [SpvOpSNegate... SpvOpSMulExtended] = KNOWN,
    [SpvOpAny... SpvOpFUnordGreaterThanEqual] = KNOWN,
    [SpvOpShiftRightLogical... SpvOpBitCount] = KNOWN,
    [SpvOpDPdx... SpvOpFwidthCoarse] = KNOWN,
    [SpvOpControlBarrier... SpvOpMemoryBarrier] = KNOWN | EFFECT_ORDERS,
    [SpvOpPhi] = KNOWN,
};

/* In SPIR-V 1.0 a storage buffer is a uniform whose struct is marked BufferBlock. Even a read-only
 * one can change, since a writable one may be bound to the same memory. */
static bool is_constant_memory(const Flow *flow, const Inst *variable)
{
    SpvStorageClass storage = variable->args[0];
    if (storage != SpvStorageClassUniform)
        return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassInput ||
               storage == SpvStorageClassPushConstant;
    Inst *const *defs = flow->module->defs;
    const Inst *type = defs[defs[variable->type]->args[1]];
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray)
        type = defs[type->args[0]];
    return flow_decoration(flow, type->id, SpvDecorationBufferBlock) < 0;
}

static bool is_own_memory(const Inst *variable)
{
    SpvStorageClass storage = variable->args[0];
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassOutput;
}

static unsigned extended_effects(const Flow *flow, const Inst *inst)
{
    if (!text_equal((const char *)flow->module->defs[inst->args[0]]->args, "GLSL.std.450"))
        return EFFECTS_ALL;
    bool through_pointer = inst->args[1] == GLSLstd450Modf || inst->args[1] == GLSLstd450Frexp;
    return through_pointer ? EFFECT_WRITES : 0;
}

unsigned inst_effects(const Flow *flow, const Inst *inst)
{
    if (inst->op == SpvOpExtInst)
        return extended_effects(flow, inst);
    const Inst *variable = inst->op == SpvOpLoad || inst->op == SpvOpStore
                               ? module_variable(flow->module, inst->args[0])
                               : NULL;
    if (variable && inst->op == SpvOpLoad && is_constant_memory(flow, variable))
        return 0;
    if (variable && inst->op == SpvOpStore && is_own_memory(variable))
        return EFFECT_WRITES_OWN;
    unsigned row = inst->op < COUNT_OF(EFFECTS) ? EFFECTS[inst->op] : 0;
    return row ? row & EFFECTS_ALL : EFFECTS_ALL;
}
