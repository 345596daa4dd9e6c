/* SPIRV-Cross writes `#line 12 "file"` in GLSL too, by an extension that drivers lack. */
#ifndef MATGEN_COMPILER_DEBUG_DIRECTIVES_H
#define MATGEN_COMPILER_DEBUG_DIRECTIVES_H

#include "base/str.h"

/* Moves each file's name into a comment. */
Str debug_plain_directives(Arena *arena, Str glsl);

#endif
