/* Rewrites valid SPIR-V that a library gets wrong into an equal form that it gets right. Each
 * function takes aligned words, keeps their ids, and gives the same bytes when there is no need. */
#ifndef MATGEN_COMPILER_SPIRV_SIDESTEP_H
#define MATGEN_COMPILER_SPIRV_SIDESTEP_H

#include "base/str.h"

/* SPIRV-Tools 2023.1 folds -(a / c) and -a / c to a / -c for unsigned numbers too. */
Str sidestep_optimiser(Arena *arena, Str spirv);
/* SPIRV-Cross refuses a switch on an expression of specialisation constants, and drops the store of
 * a constant array to an `out` parameter. */
Str sidestep_constants(Arena *arena, Str spirv);
/* Those, and another: when all ways out of a switch lie in one of its cases, SPIRV-Cross declares
 * in that case what is used after the switch. */
Str sidestep_cross(Arena *arena, Str spirv);

#endif
