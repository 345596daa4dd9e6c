/* Floats of 16 bits, as IEEE 754 has them, and how well they hold a module's constants. */
#ifndef MATGEN_COMPILER_SPIRV_HALVES_H
#define MATGEN_COMPILER_SPIRV_HALVES_H

#include "compiler/spirv/module.h"

/* From the best. The smallest numbers are out of range too, as a device may take them for zero. */
typedef enum { HALF_EXACT, HALF_ROUNDED, HALF_OUT_OF_RANGE } HalfFit;

static inline bool constant_is_number(const Inst *inst)
{
    return inst->op == SpvOpUndef || (inst->op >= SpvOpConstant && inst->op <= SpvOpConstantNull);
}

HalfFit constant_half_fit(const Module *module, const Inst *floats);
/* Both are bits. It rounds to the nearest, and gives zero or infinity out of range. */
uint32_t half_from_float(uint32_t bits);

#endif
