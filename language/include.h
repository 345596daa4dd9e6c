/* Finds and reads #include files, and remembers what it was asked. */
#ifndef MATGEN_LANGUAGE_INCLUDE_H
#define MATGEN_LANGUAGE_INCLUDE_H

#include "language/token.h"

typedef struct {
    const Source *from;
    const char *name;
    const Source *found; /* or NULL */
} IncludeLookup;

typedef struct {
    Arena *arena;
    Sources *sources;
    const Names *folders;
    VEC(IncludeLookup) lookups; /* each once, in order; none is from a built-in file */
    Map tokens, found;
} Includes;

Includes *includes_create(Arena *arena, Sources *sources, const Names *folders);

/* Searches beside `from`, then the folders, and for an `Assets/` or `Packages/` path the folders
 * above `from`. Then it searches them all again in any letter case, as Windows and macOS would.
 * NULL when there is no such file. */
const Source *includes_find(Includes *includes, const Source *from, const char *name);
/* Whether the library stands in for this header, so that including it needs no file. */
bool include_is_builtin(const char *name);
/* The feature that one of Unity's other headers serves, as in "terrain"; else NULL. */
const char *include_feature(const char *name);
/* The tokens of `code`, read once. */
Span includes_tokens(Includes *includes, const Code *code);

#endif
