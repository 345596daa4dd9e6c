/* Finds and reads #include files, and remembers every path that it tried: one that is absent today
 * would change the result by appearing. */
#ifndef MATGEN_LANGUAGE_INCLUDE_H
#define MATGEN_LANGUAGE_INCLUDE_H

#include "language/token.h"

typedef struct {
    Arena *arena;
    Sources *sources;
    const Names *folders;
    SourceList tried; /* each once, found or not */
    Map seen, tokens, found;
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
