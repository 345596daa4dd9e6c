/* Turns RelaxedPrecision into real 16-bit types, which is what SPIRV-Cross writes as `half` in MSL
 * and as `min16float` in HLSL. Inputs, outputs, members and parameters keep 32 bits, so that stages
 * and engines see no difference. */
#ifndef MATGEN_COMPILER_SPIRV_NARROW_H
#define MATGEN_COMPILER_SPIRV_NARROW_H

#include "base/str.h"

/* It takes aligned words, and gives the same bytes when nothing is relaxed. */
Str spirv_narrow(Arena *arena, Str spirv);

#endif
