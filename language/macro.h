/* Macro definitions and their expansion. */
#ifndef MATGEN_LANGUAGE_MACRO_H
#define MATGEN_LANGUAGE_MACRO_H

#include "language/token.h"

enum { MACRO_MAX_DEPTH = 200, MACRO_MAX_TOKENS = 2000000 };

typedef struct MacroLevel MacroLevel;

typedef struct Macros {
    Arena *arena;
    Diags *diags;
    const struct Macros *outer; /* read, never changed: the library's macros under the user's */
    Map by_name;
    size_t produced;      /* tokens so far, against MACRO_MAX_TOKENS */
    const Origin *within; /* the #include that is being read */
    long line_shift;      /* what #line adds to __LINE__ in this file */
    Map line_starts;
    VEC(MacroLevel *) levels;
} Macros;

Macros *macros_create(Arena *arena, Diags *diags, const Macros *outer);
/* `line` is what follows `#define`, and starts with a name. */
void macros_define(Macros *macros, Span line);
void macros_undefine(Macros *macros, Str name);
/* Makes `number` the __LINE__ of the line after that of `pos`. */
void macros_renumber(Macros *macros, Pos pos, long number);

typedef enum { MACRO_UNKNOWN, MACRO_DEFINED, MACRO_UNDEFINED } MacroState;
MacroState macros_state(const Macros *macros, Str name);
/* Empty unless the library defines the macro. */
Span macros_library_body(const Macros *macros, Str name);

/* Appends the expansion of `count` spans, read as one, with tokens_push. False after a
 * diagnostic. */
bool macros_expand(Macros *macros, const Span *input, size_t count, Tokens *out);

#endif
