/* Macro definitions and their expansion. */
#ifndef MATGEN_LANGUAGE_MACRO_H
#define MATGEN_LANGUAGE_MACRO_H

#include "language/token.h"

enum { MACRO_MAX_DEPTH = 200, MACRO_MAX_TOKENS = 2000000 };

typedef struct Macros {
    Arena *arena;
    Diags *diags;
    const struct Macros *outer; /* read, never changed: the library's macros under the user's */
    Map by_name;
    size_t produced; /* tokens so far, against MACRO_MAX_TOKENS */
} Macros;

Macros *macros_create(Arena *arena, Diags *diags, const Macros *outer);
/* `line` is what follows `#define`, and starts with a name. */
void macros_define(Macros *macros, Span line);
void macros_undefine(Macros *macros, Str name);

typedef enum { MACRO_UNKNOWN, MACRO_DEFINED, MACRO_UNDEFINED } MacroState;
MacroState macros_state(const Macros *macros, Str name);
/* Empty unless the library defines the macro. */
Span macros_library_body(const Macros *macros, Str name);

/* Appends the expansion of `input`. False after a diagnostic. */
bool macros_expand(Macros *macros, Span input, Tokens *out);

#endif
