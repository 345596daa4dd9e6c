/* Puts a conversion wherever a value passes between full precision and RelaxedPrecision, for a
 * target that is text. */
#ifndef MATGEN_COMPILER_SPIRV_NARROW_H
#define MATGEN_COMPILER_SPIRV_NARROW_H

#include "interface/target.h"

/* HALVES_AS_TYPES gives real 16-bit types, which SPIRV-Cross writes as `half` in MSL and as
 * `min16float` in HLSL. Inputs, outputs, members and parameters then keep 32 bits, so that stages
 * and engines see no difference. With HALVES_QUALIFIED a conversion is between equal types, which
 * only the printer takes.
 *
 * It takes aligned words, and gives the same bytes when there is nothing to do. */
Str spirv_narrow(Arena *arena, Str spirv, HalfForm form);

#endif
