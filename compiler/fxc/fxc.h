/* SPIRV-Cross writes valid HLSL that Microsoft's fxc refuses. These steps, one before it and one
 * after, keep the meaning and give the code the shapes that fxc knows. */
#ifndef MATGEN_COMPILER_FXC_FXC_H
#define MATGEN_COMPILER_FXC_FXC_H

#include "base/str.h"

/* Gives the aligned `spirv` itself when it needs no change. Ids are kept. The result is for
 * SPIRV-Cross alone: it can declare a type twice. */
Str fxc_reshape_module(Arena *arena, Str spirv);
Str fxc_reshape_text(Arena *arena, Str hlsl);

#endif
