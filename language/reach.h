/* Finds what a stage's entry point leads to. Only that is written, so an edit to anything else
 * leaves the stage's text, and with it the cache key, as it was. */
#ifndef MATGEN_LANGUAGE_REACH_H
#define MATGEN_LANGUAGE_REACH_H

#include "language/tree.h"

/* A uniform, a texture or a switch. Symbols of one name and type are one of these. */
typedef struct {
    const Symbol *symbol;
    const Token *at; /* its first use */
    bool is_written;
    bool is_spelt; /* foreign code names it */
    bool is_loose; /* a texture that is used as a value, or an array that is used whole */
    bool is_compared, is_read;
    bool is_counted;  /* a buffer whose counter is used */
    const char *name; /* in the GLSL: for whoever declares it to set */
    const char *head; /* likewise: a buffer's declaration, as far as its brace */
} External;

typedef struct {
    Arena *arena;
    Diags *diags;
    bool keeps_halves; /* else every float is written as one of 32 bits */
    bool has_pixels, has_groups;
    bool has_fence;      /* see OP_FENCE */
    bool lends_samplers; /* see expr_may_borrow_sampler */
    Map samplers;        /* for whoever declares them to set: by symbol, a number as text */
    /* Whether there is such a uniform. If not, one that has a default is a constant. */
    bool (*is_supplied)(const void *context, Str name);
    const void *context;

    Symbols symbols;           /* functions, statics and foreign declarations, as they were found */
    VEC(External *) externals; /* in order of first use */
    VEC(const Struct *) structs;
    Map seen, by_symbol;
    Map spelt; /* the symbols and structs that foreign code names, and so that keep their names */
    size_t done;
    VEC(const Token *) callers; /* for each symbol, the user's last token on the way to it */
} Reach;

/* Errors go to `diags`, but those in a body to the diagnostics of its part. */
Reach *reach_create(Arena *arena, Diags *diags, bool has_pixels);
void reach_add(Reach *reach, Symbol *symbol);
bool reach_has(const Reach *reach, const Symbol *symbol);
External *reach_external(const Reach *reach, const Symbol *symbol); /* or NULL */

/* Whether it reads a texture through a sampler that is not plainly the texture's own. */
bool expr_may_borrow_sampler(const Expr *expr);

#endif
