/* What everything is called in the GLSL: its own name, unless GLSL or something else has that. */
#ifndef MATGEN_LANGUAGE_GLSL_NAMES_H
#define MATGEN_LANGUAGE_GLSL_NAMES_H

#include "language/reach.h"

typedef struct {
    Arena *arena;
    Map of;      /* by symbol or struct */
    Map globals; /* by name: the functions that share it; none when it is something else's */
    Map locals;  /* by name: the next number to try after it */
} Naming;

/* A keyword, a built-in function or a macro of GLSL's. */
bool glsl_is_reserved(Str name);

/* Names all that is reached. The externals must have their names. */
Naming *naming_create(Arena *arena, const Reach *reach);
void naming_start_function(Naming *naming);
/* A name that the function has not used. `owner` is a symbol, or NULL for a temporary. */
const char *naming_add_local(Naming *naming, const Symbol *owner, Str wanted);
const char *naming_get(const Naming *naming, const void *owner);
const char *naming_member(const Naming *naming, const Struct *structure, size_t index);

#endif
