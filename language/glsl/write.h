/* Writes what a stage reaches as GLSL for the compiler. */
#ifndef MATGEN_LANGUAGE_GLSL_WRITE_H
#define MATGEN_LANGUAGE_GLSL_WRITE_H

#include "language/reach.h"

/* Code that declares this function gets a body for it, which gives every variable outside functions
 * its first value again: all but those that the library starts with a constant. */
#define RESTART_FUNCTION "mg_restart_statics"

/* Appends a TOKEN_LINE for each statement of the tree, and foreign code token by token. The caller
 * has declared the externals and given them their names. Nothing reached may have an error. */
void glsl_write(Arena *arena, const Reach *reach, Tokens *out);

#endif
