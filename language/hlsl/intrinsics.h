/* HLSL's intrinsic functions and the methods of its textures. Each is a row of one table. */
#ifndef MATGEN_LANGUAGE_HLSL_INTRINSICS_H
#define MATGEN_LANGUAGE_HLSL_INTRINSICS_H

#include "language/hlsl/call.h"

bool intrinsic_exists(Str name);
/* Adds the methods of a texture, or with NULL the functions. */
void intrinsic_list_names(Arena *arena, const Type *texture, Names *names);
/* A method when the call has an object. NULL, and no error, when no row takes the arguments. */
Expr *check_intrinsic(Checker *checker, const Call *call);

#endif
