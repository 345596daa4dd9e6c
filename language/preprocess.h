/* The C preprocessor, on tokens. It is matgen's own for two things that a compiler's cannot give:
 * the keywords that a run really tested, so that variants which differ in no such keyword share
 * one source; and the user's line and column on every token. */
#ifndef MATGEN_LANGUAGE_PREPROCESS_H
#define MATGEN_LANGUAGE_PREPROCESS_H

#include "language/include.h"
#include "language/macro.h"
#include "variants/keywords.h"

enum { INCLUDE_MAX_DEPTH = 64, INCLUDE_MAX_COUNT = 10000 };

/* A directive that tested a keyword. */
typedef struct {
    int keyword;
    Pos pos;
    Span file; /* as it is written */
    size_t at; /* of the directive's '#' in that */
} DirectiveTest;

typedef VEC(DirectiveTest) DirectiveTests;

typedef struct {
    Macros *macros; /* its arena and diagnostics are the run's */
    Includes *includes;
    /* In a directive, a keyword that is on counts as defined to 1. Elsewhere it stays a name. */
    const Keywords *keywords; /* may be NULL */
    Mask on;
    Names dynamic; /* dynamic_branch keywords, which no directive can test */

    Tokens out;
    Mask tested;
    DirectiveTests tests;

    SourceList open;
    Map once, entered;         /* sets of files */
    Map skips;                 /* from the start of lines that were left out to their end */
    Tokens operands, expanded; /* of the directive at hand */
    size_t included, active_lines;
} Preprocessor;

/* Both append to `out` with tokens_push, and give false after a diagnostic. */
bool preprocess_code(Preprocessor *preprocessor, const Code *code);
bool preprocess_tokens(Preprocessor *preprocessor, Span tokens);

#endif
