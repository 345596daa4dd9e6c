/* glslang chooses between two arrays of vectors with one OpSelect, which SPIR-V 1.0 has only for
 * scalars and vectors. */
#ifndef MATGEN_COMPILER_SPIRV_LOWER_SELECTS_H
#define MATGEN_COMPILER_SPIRV_LOWER_SELECTS_H

#include "base/str.h"

/* Each becomes a choice for every scalar. Takes aligned words, and gives them if there is none. */
Str lower_selects(Arena *arena, Str spirv);

#endif
