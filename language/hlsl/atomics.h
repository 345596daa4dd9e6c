/* The Interlocked functions, and the methods of byte buffers that have their names. */
#ifndef MATGEN_LANGUAGE_HLSL_ATOMICS_H
#define MATGEN_LANGUAGE_HLSL_ATOMICS_H

#include "language/hlsl/call.h"

bool atomic_exists(Str name);
void atomic_list_names(Arena *arena, Names *names);
/* NULL, and no error, when the number of arguments is wrong. */
Expr *check_atomic(Checker *checker, const Call *call);

#endif
