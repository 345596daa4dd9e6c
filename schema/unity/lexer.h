/* ShaderLab's words. The first syntax error is reported and then the file seems to end, so a
 * parser only has to stop at LEX_END. */
#ifndef MATGEN_SCHEMA_UNITY_LEXER_H
#define MATGEN_SCHEMA_UNITY_LEXER_H

#include "schema/reader.h"

enum { LAB_MAX_WORDS = 100000, LAB_MAX_REMARKS = 200, LAB_MAX_ITEMS = 256 };

typedef enum {
    LEX_END,
    LEX_WORD,    /* or a number */
    LEX_STRING,  /* the text is without its quotes */
    LEX_BRACKET, /* [text] */
    LEX_MARK,    /* one character of punctuation */
    LEX_PROGRAM, /* the code between CGPROGRAM and ENDCG, or the like */
    LEX_INCLUDE,
} LexemeKind;

typedef enum { DIALECT_CG, DIALECT_HLSL, DIALECT_GLSL } Dialect;

typedef struct {
    LexemeKind kind;
    Str text; /* points into the file */
    Pos pos;
    Dialect dialect;
} Lexeme;

typedef struct {
    Reader *reader;
    Arena *arena;
    const Source *source;
    size_t at, words, remarks, code_size;
    Lexeme next;
    bool failed;
    bool flat_comments; /* they proved not to nest */
    Pos left_open;      /* the first quote or bracket that went past the end of its line */
    Nodes comments;     /* those outside the code, with their markers */
} Lab;

Lab lab_open(Reader *reader, const Source *source);
Lexeme lab_take(Lab *lab);
/* Whether this word or mark is next, in any letter case. */
bool lab_sees(const Lab *lab, const char *word);
bool lab_accept(Lab *lab, const char *word);
bool lab_expect(Lab *lab, const char *word);
/* The next lexeme as a scalar, which is empty after an error. One word needs no quotes. */
Node *lab_scalar(Lab *lab, LexemeKind kind, const char *wanted);
Node *lab_number(Lab *lab);
/* For `while (lab_inside(lab, open))`: false once it has taken the '}' that closes `open`. */
bool lab_inside(Lab *lab, Pos open);
void lab_skip_block(Lab *lab); /* from '{' to its '}' */

/* These end the reading, and return false. */
bool lab_fail(Lab *lab, Pos pos, DiagId id, const char *format, ...) PRINTF_LIKE(4, 5);
bool lab_unexpected(Lab *lab, const char *wanted);
bool lab_within_limit(Lab *lab, Pos pos, size_t count, const char *what);
/* A note or a warning. */
void lab_remark(Lab *lab, Severity severity, Pos pos, DiagId id, const char *format, ...)
    PRINTF_LIKE(5, 6);

Pos lab_pos(const Lab *lab, const char *byte);
Node *lab_node(Lab *lab, Str text); /* one line of UTF-8; `text` points into the file */
/* The list or mapping under `key`, which is added when it is absent. */
Node *lab_child(Lab *lab, Node *map, const char *key, NodeKind kind, Pos pos);

/* The length of the comment, or of the one-line string, that `text` starts with; else 0. */
size_t comment_length(Str text);
size_t string_length(Str text);

static inline Str str_after(Str text, size_t count)
{
    return (Str){text.ptr + count, text.len - count};
}

static inline bool char_ends_line(char c)
{
    return c == '\n' || c == '\r';
}

#endif
