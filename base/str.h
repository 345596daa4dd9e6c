/* Byte strings and a buffer to build them in. File contents and tokens are `Str`; names and paths
 * are C strings. Whatever these functions allocate ends in a NUL that `len` does not count. */
#ifndef MATGEN_BASE_STR_H
#define MATGEN_BASE_STR_H

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

/* For GCC on Windows, "printf" means Microsoft's, which mingw-w64 replaces. */
#if defined(_WIN32) && !defined(__clang__)
#define PRINTF_LIKE(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#endif

typedef struct {
    const char *ptr;
    size_t len;
} Str;

typedef VEC(const char *) Names;

/* The two arguments that "%.*s" takes. */
#define STR_ARG(s) (int)(s).len, (s).ptr

static inline Str str_from(const char *text)
{
    return (Str){text, strlen(text)};
}

static inline bool str_equal(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str a, const char *text)
{
    return str_equal(a, str_from(text));
}

/* False when either is NULL. */
static inline bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static inline bool char_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool char_is_word(char c)
{
    return char_is_digit(c) || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static inline char char_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + 32 : c);
}

char *str_dup(Arena *arena, Str text);
Str str_trim(Str text);
bool str_starts_with(Str text, const char *prefix);
/* Returns what precedes the first `separator`, and leaves what follows it in `*rest`. */
Str str_cut(Str *rest, char separator);
/* The offset of the first `needle`, or SIZE_MAX. */
size_t str_find(Str text, Str needle);
/* Whether `word` is one of the space-separated `words`. */
bool str_in(Str word, const char *words);
/* A word's place among space-separated `choices`, whatever its letter case; -1 when absent. */
int choice_index(const char *choices, const char *word);
Str choice_at(const char *choices, int index); /* empty when out of range */

char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *text_vformat(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);
bool text_equal_fold(const char *a, const char *b); /* ignores ASCII letter case */
bool text_ends_with(const char *text, const char *suffix);
bool text_is_identifier(const char *text);

/* The index of `name`, or -1. */
int names_find(const Names *names, const char *name);
void names_add(Arena *arena, Names *names, const char *name); /* unless it is there */
void names_sort(Names *names);
/* Splits at any of `separators`, dropping empty parts. */
Names names_split(Arena *arena, const char *text, const char *separators);
char *names_join(Arena *arena, const Names *names, const char *separator);
/* "; did you mean 'X'?" for the candidate nearest to a misspelt `word`, or "". */
const char *names_suggest(Arena *arena, const Names *candidates, const char *word);

/* Start with `Buf buf = {.arena = arena};`. */
typedef struct {
    Arena *arena;
    char *ptr;
    size_t len, capacity;
} Buf;

char *buf_extend(Buf *buf, size_t size); /* returns the new, uninitialised bytes */
void buf_add(Buf *buf, const void *data, size_t size);
void buf_add_text(Buf *buf, const char *text);
void buf_format(Buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
Str buf_str(const Buf *buf);

#endif
