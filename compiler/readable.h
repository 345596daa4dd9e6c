/* A stage as HLSL that still has the user's functions and names, for people and for other tools. */
#ifndef MATGEN_COMPILER_READABLE_H
#define MATGEN_COMPILER_READABLE_H

#include "compiler/frontend.h"

/* `text` is what the compiler gets, and has compiled before. Constant N of it is the macro
 * READABLE_CONSTANT N. What cannot be written gives an #error line. */
Str readable_hlsl(Arena *arena, Stage stage, Str text);

#define READABLE_CONSTANT "SPIRV_CROSS_CONSTANT_ID_"

#endif
