/* Tokens of HLSL and GLSL. Each remembers where the user wrote it. */
#ifndef MATGEN_LANGUAGE_TOKEN_H
#define MATGEN_LANGUAGE_TOKEN_H

#include "base/diag.h"
#include "interface/types.h"

typedef enum {
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_PUNCTUATION,
    TOKEN_INVALID, /* a stray character, or a comment that never ends */
    TOKEN_DROPPED, /* read by matgen, and not for the compiler */
    TOKEN_LINE,    /* a whole line that matgen wrote */
} TokenKind;

/* An #include or a macro of the user's that brought a token in. The library's leave no trace. */
typedef struct Origin {
    const struct Origin *outer;
    Pos pos;   /* of the #include, or of the macro's definition */
    Str macro; /* empty for an #include */
} Origin;

typedef struct {
    Str text;
    Pos pos;              /* for a token that came out of a macro, the use of the macro */
    const Origin *origin; /* NULL when the material itself has the token */
    uint8_t kind;
    bool starts_line, after_space;
    bool final; /* a macro's name inside its own expansion: never expanded */
    bool users; /* outside the user's code: it names something of the user's, if there is one */
} Token;

typedef VEC(Token) Tokens;

typedef struct {
    Token *items;
    size_t count;
} Span;

#define SPAN_OF(tokens) ((Span){(tokens).items, (tokens).count})

Tokens tokens_from_code(Arena *arena, const Code *code);
/* Where the code passes `most` tokens; no place when it does not. It takes no memory. */
Pos tokens_excess(const Code *code, size_t most);
/* Generated text. Every token gets the position `pos`. */
Tokens tokens_from_text(Arena *arena, Str text, Pos pos);
void tokens_append(Arena *arena, Tokens *tokens, Span more);
/* For a list that may grow huge. Unlike VEC_PUSH it frees the old items, so no pointer into the
 * list survives it, and nothing else may have added to the list. */
void tokens_push(Arena *arena, Tokens *tokens, Token token);

/* Notes on how a token came to be, to follow a diagnostic at the token. */
void origin_explain(Diags *diags, const Origin *origin);

/* Reports what is no token of the language. False when there was any. */
bool tokens_check(Diags *diags, Language language, Span tokens);

/* The index of the bracket that closes the (, [ or { at `open`; `span.count` when none does. */
size_t span_closing(Span span, size_t open);
/* The first of the one-character `marks` outside brackets, from `start`; else `span.count`. */
size_t span_find(Span span, size_t start, const char *marks);

static inline Span span_slice(Span span, size_t start, size_t end)
{
    return start < end && span.items ? (Span){span.items + start, end - start} : (Span){0};
}

static inline bool span_is(Span span, size_t index, const char *text)
{
    return index < span.count && str_is(span.items[index].text, text);
}

static inline bool span_is_name(Span span, size_t index)
{
    return index < span.count && span.items[index].kind == TOKEN_NAME;
}

/* Readable source, indented by its braces. */
void tokens_print(Buf *out, Span span);

#endif
