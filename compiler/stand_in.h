/* What a target lacks. An instruction or a built-in function that a formula can stand in for
 * becomes a call of one in compiler/assets/stand_ins.glsl. An interpolation or a system value is
 * left out, of which the generator has warned. */
#ifndef MATGEN_COMPILER_STAND_IN_H
#define MATGEN_COMPILER_STAND_IN_H

#include "interface/target.h"

/* Before SPIRV-Cross, and after it. Each gives the same bytes when there is no need. */
Str stand_in_module(Arena *arena, Str spirv, const Target *target);
Str stand_in_text(Arena *arena, Str text, const Target *target);

#endif
