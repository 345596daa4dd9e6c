#include "base/str.h"

#include <stdio.h>
#include <stdlib.h>

char *str_dup(Arena *arena, Str text)
{
    char *copy = arena_alloc(arena, text.len + 1);
    return text.len ? memcpy(copy, text.ptr, text.len) : copy;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

Str str_trim(Str text)
{
    while (text.len && is_space(text.ptr[0]))
        text = (Str){text.ptr + 1, text.len - 1};
    while (text.len && is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

bool str_starts_with(Str text, const char *prefix)
{
    size_t len = strlen(prefix);
    return text.len >= len && str_is((Str){text.ptr, len}, prefix);
}

Str str_cut(Str *rest, char separator)
{
    if (!rest->len)
        return *rest;
    const char *end = memchr(rest->ptr, separator, rest->len);
    Str head = {rest->ptr, end ? (size_t)(end - rest->ptr) : rest->len};
    size_t used = head.len + (end != NULL);
    *rest = (Str){rest->ptr + used, rest->len - used};
    return head;
}

size_t str_find(Str text, Str needle)
{
    for (size_t i = 0; i + needle.len <= text.len; i++)
        if (!needle.len ||
            (text.ptr[i] == needle.ptr[0] && memcmp(text.ptr + i, needle.ptr, needle.len) == 0))
            return i;
    return SIZE_MAX;
}

bool str_in(Str word, const char *words)
{
    if (!word.len || !word.ptr[0])
        return false;
    for (const char *at = words; (at = strchr(at, word.ptr[0])); at++) {
        if (at > words && at[-1] != ' ')
            continue;
        size_t same = 0;
        while (same < word.len && at[same] && at[same] != ' ' && at[same] == word.ptr[same])
            same++;
        if (same == word.len && (!at[same] || at[same] == ' '))
            return true;
    }
    return false;
}

/* Most formats only join texts, which vsnprintf is slow at. SIZE_MAX for any other, or without
 * room. */
static size_t join_texts(char *out, size_t room, const char *format, va_list args)
{
    size_t size = 0;
    while (*format && size < room) {
        if (*format != '%') {
            out[size++] = *format++;
            continue;
        }
        bool counted = strncmp(format, "%.*s", 4) == 0;
        if (!counted && format[1] != 's')
            return SIZE_MAX;
        size_t most = counted ? (size_t)va_arg(args, int) : SIZE_MAX;
        const char *text = va_arg(args, const char *);
        if (!text)
            return SIZE_MAX;
        for (; most && *text && size < room; most--)
            out[size++] = *text++;
        format += counted ? 4 : 2;
    }
    return size < room ? size : SIZE_MAX;
}

static void buf_vformat(Buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);
static void buf_vformat(Buf *buf, const char *format, va_list args)
{
    char small[256];
    va_list again;
    va_copy(again, args);
    size_t size = join_texts(small, sizeof small, format, again);
    va_end(again);
    va_copy(again, args);
    if (size == SIZE_MAX) {
        int length = vsnprintf(small, sizeof small, format, args);
        size = length > 0 ? (size_t)length : 0;
    }
    if (size < sizeof small)
        buf_add(buf, small, size);
    else
        vsnprintf(buf_extend(buf, size), size + 1, format, again);
    va_end(again);
}

char *text_vformat(Arena *arena, const char *format, va_list args)
{
    Buf buf = {.arena = arena};
    buf_vformat(&buf, format, args);
    return buf.ptr;
}

char *text_format(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = text_vformat(arena, format, args);
    va_end(args);
    return text;
}

bool text_equal_fold(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    for (; *a && char_lower(*a) == char_lower(*b); a++)
        b++;
    return *a == *b;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t len = strlen(text), suffix_len = strlen(suffix);
    return len >= suffix_len && strcmp(text + len - suffix_len, suffix) == 0;
}

bool text_is_identifier(const char *text)
{
    if (!*text || char_is_digit(*text))
        return false;
    while (char_is_word(*text))
        text++;
    return !*text;
}

int names_find(const Names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (text_equal(names->items[i], name))
            return (int)i;
    return -1;
}

void names_add(Arena *arena, Names *names, const char *name)
{
    if (names_find(names, name) < 0)
        VEC_PUSH(arena, *names, name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(Names *names)
{
    if (names->count > 1)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
}

Names names_split(Arena *arena, const char *text, const char *separators)
{
    Names names = {0};
    while (*(text += strspn(text, separators))) {
        size_t len = strcspn(text, separators);
        VEC_PUSH(arena, names, str_dup(arena, (Str){text, len}));
        text += len;
    }
    return names;
}

char *names_join(Arena *arena, const Names *names, const char *separator)
{
    Buf buf = {.arena = arena};
    buf_extend(&buf, 0);
    for (size_t i = 0; i < names->count; i++) {
        buf_add_text(&buf, i ? separator : "");
        buf_add_text(&buf, names->items[i]);
    }
    return buf.ptr;
}

enum { LONGEST_WORD = 64 };

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_len = strlen(a), b_len = strlen(b), row[LONGEST_WORD + 1];
    if (a_len > LONGEST_WORD || b_len > LONGEST_WORD)
        return SIZE_MAX;
    for (size_t j = 0; j <= LONGEST_WORD; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_len; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_len; j++) {
            size_t change = diagonal + (char_lower(a[i - 1]) != char_lower(b[j - 1]));
            size_t gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = change < gap ? change : gap;
        }
    }
    return row[b_len];
}

const char *names_suggest(Arena *arena, const Names *candidates, const char *word)
{
    const char *best = NULL;
    size_t best_distance = strlen(word) / 3 + 2;
    VEC_EACH (candidate, *candidates) {
        size_t distance = edit_distance(word, *candidate);
        if (distance < best_distance) {
            best = *candidate;
            best_distance = distance;
        }
    }
    return best ? text_format(arena, "; did you mean '%s'?", best) : "";
}

char *buf_extend(Buf *buf, size_t size)
{
    if (!buf->ptr || buf->len + size >= buf->capacity) {
        buf->capacity = buf->len * 2 + size + 1;
        char *bigger = arena_take(buf->arena, buf->capacity);
        buf->ptr = buf->ptr ? memcpy(bigger, buf->ptr, buf->len) : bigger;
    }
    buf->len += size;
    buf->ptr[buf->len] = '\0';
    return buf->ptr + buf->len - size;
}

void buf_add(Buf *buf, const void *data, size_t size)
{
    char *space = buf_extend(buf, size);
    if (size)
        memcpy(space, data, size);
}

void buf_add_text(Buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

void buf_format(Buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vformat(buf, format, args);
    va_end(args);
}

Str buf_str(const Buf *buf)
{
    return (Str){buf->ptr ? buf->ptr : "", buf->len};
}

int choice_index(const char *choices, const char *word)
{
    size_t len = strlen(word);
    Str rest = str_from(choices);
    for (int index = 0; rest.len; index++) {
        Str choice = str_cut(&rest, ' ');
        size_t same = 0;
        while (choice.len == len && same < len &&
               char_lower(choice.ptr[same]) == char_lower(word[same]))
            same++;
        if (same == choice.len)
            return index;
    }
    return -1;
}

Str choice_at(const char *choices, int index)
{
    Str rest = str_from(choices), choice = {choices, 0};
    for (; index >= 0 && (rest.len || choice.len); index--)
        choice = str_cut(&rest, ' ');
    return choice;
}
