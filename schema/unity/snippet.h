/* A block of code, split into Unity's pragmas and the rest. */
#ifndef MATGEN_SCHEMA_UNITY_SNIPPET_H
#define MATGEN_SCHEMA_UNITY_SNIPPET_H

#include "schema/unity/lexer.h"

typedef struct {
    Pos pos;
    Dialect dialect;
    const Node *code;   /* without its indentation and without `pragmas`; NULL when blank */
    VEC(Nodes) pragmas; /* the words of each; a ':' is a word of its own */
} Snippet;

typedef VEC(const Snippet *) Snippets;

const Snippet *snippet_read(Lab *lab, Lexeme block);
/* Whether a `#pragma surface` stands anywhere outside a comment. */
bool has_surface_pragma(Str text);

#endif
