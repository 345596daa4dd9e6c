#include "compiler/spirv/halves.h"

/* The bits of floats: the least normal half, the greatest, and those of a mantissa that it lacks.
 */
enum { LEAST = 0x38800000, GREATEST = 0x477FE000, LOST_BITS = 13, MAGNITUDE = 0x7FFFFFFF };

HalfFit constant_half_fit(const Module *module, const Inst *floats)
{
    HalfFit fit = HALF_EXACT;
    for (size_t i = 0; floats->op == SpvOpConstantComposite && i < floats->count; i++) {
        HalfFit part = constant_half_fit(module, module->defs[floats->args[i]]);
        fit = part > fit ? part : fit;
    }
    uint32_t magnitude = floats->op == SpvOpConstant ? floats->args[0] & MAGNITUDE : 0;
    if (magnitude && (magnitude < LEAST || magnitude > GREATEST))
        return HALF_OUT_OF_RANGE;
    return magnitude % (1U << LOST_BITS) ? HALF_ROUNDED : fit;
}

uint32_t half_from_float(uint32_t bits)
{
    enum { SIGN = 0x8000, INFINITE = 0x7C00, LEAST_HALF = 0x0400 };
    uint32_t magnitude = bits & MAGNITUDE, sign = bits >> 16 & SIGN;
    if (magnitude < LEAST || magnitude > GREATEST)
        return sign | (magnitude < LEAST ? 0 : INFINITE);
    uint32_t to_even = (1U << (LOST_BITS - 1)) - 1 + (magnitude >> LOST_BITS & 1);
    return sign | (((magnitude - LEAST + to_even) >> LOST_BITS) + LEAST_HALF);
}
