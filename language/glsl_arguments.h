/* GLSL evaluates a call's arguments from left to right. glslang reads a variable that is passed to
 * a function only after all the other arguments, so `f(x, x += 1.0)` would pass the new x twice. */
#ifndef MATGEN_LANGUAGE_GLSL_ARGUMENTS_H
#define MATGEN_LANGUAGE_GLSL_ARGUMENTS_H

#include "language/decls.h"

/* The code, in which each variable that a later argument might change is read at once. Only calls
 * of the functions in `decls` count. */
Tokens glsl_order_arguments(Arena *arena, const Decls *decls, Span code);

#endif
