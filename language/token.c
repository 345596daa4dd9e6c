#include "language/token.h"

static const char LONG_MARKS[] =
    "<<= >>= ... ## :: ++ -- += -= *= /= %= &= |= ^= == != <= >= && || ^^ << >>";

typedef struct {
    const Code *code;
    size_t at, line, line_start;
    bool starts_line, after_space;
} Lexer;

static char peek(const Lexer *lexer, size_t ahead)
{
    return (char)(lexer->at + ahead < lexer->code->text.len
                      ? lexer->code->text.ptr[lexer->at + ahead]
                      : 0);
}

static Str rest_of(const Lexer *lexer)
{
    return (Str){lexer->code->text.ptr + lexer->at, lexer->code->text.len - lexer->at};
}

static void skip(Lexer *lexer, size_t count)
{
    for (; count; count--) {
        if (lexer->code->text.ptr[lexer->at++] == '\n') {
            lexer->line++;
            lexer->line_start = lexer->at;
        }
    }
}

/* The length of a backslash that joins two lines, with the line's end; else 0. */
static size_t splice_length(const Lexer *lexer)
{
    if (peek(lexer, 0) != '\\')
        return 0;
    size_t len = 1;
    while (peek(lexer, len) == ' ' || peek(lexer, len) == '\t')
        len++;
    if (peek(lexer, len) == '\r' && peek(lexer, len + 1) == '\n')
        return len + 2;
    return peek(lexer, len) == '\n' || peek(lexer, len) == '\r' ? len + 1 : 0;
}

/* Code pasted from a web page brings no-break, ideographic and zero-width spaces. */
static size_t wide_space_length(Str rest)
{
    static const char *const SPACES[] = {"\xC2\xA0", "\xE3\x80\x80", "\xE2\x80\x8B",
                                         "\xEF\xBB\xBF"};
    for (size_t i = 0; i < COUNT_OF(SPACES); i++)
        if (str_starts_with(rest, SPACES[i]))
            return strlen(SPACES[i]);
    return 0;
}

static size_t blank_length(const Lexer *lexer)
{
    Str rest = rest_of(lexer);
    char c = rest.ptr[0];
    if (c == ' ' || (c >= '\t' && c <= '\r'))
        return 1;
    if (c == '/' && peek(lexer, 1) == '/') {
        size_t len = 2;
        while (len < rest.len && rest.ptr[len] != '\n' && rest.ptr[len] != '\r')
            len++;
        return len;
    }
    if (c == '/' && peek(lexer, 1) == '*') {
        size_t end = str_find((Str){rest.ptr + 2, rest.len - 2}, str_from("*/"));
        return end == SIZE_MAX ? 0 : end + 4;
    }
    return c & 0x80 ? wide_space_length(rest) : splice_length(lexer);
}

static size_t number_length(const Lexer *lexer)
{
    bool hex = char_lower(peek(lexer, 1)) == 'x' && peek(lexer, 0) == '0';
    size_t len = 1;
    if (str_starts_with(rest_of(lexer), "1.#INF"))
        len = strlen("1.#INF");
    for (char c; char_is_word(c = peek(lexer, len)) || c == '.' ||
                 ((c == '+' || c == '-') && !hex && char_lower(peek(lexer, len - 1)) == 'e');)
        len++;
    return len;
}

static Token measure(const Lexer *lexer)
{
    Str rest = rest_of(lexer);
    Token token = {.text = {rest.ptr, 1}, .kind = TOKEN_PUNCTUATION};
    char c = rest.ptr[0];
    if (char_is_digit(c) || (c == '.' && char_is_digit(peek(lexer, 1)))) {
        token.kind = TOKEN_NUMBER;
        token.text.len = number_length(lexer);
    } else if (char_is_word(c)) {
        token.kind = TOKEN_NAME;
        while (char_is_word(peek(lexer, token.text.len)))
            token.text.len++;
    } else if (c == '"') {
        size_t len = 1;
        while (len < rest.len && rest.ptr[len] != '"' && rest.ptr[len] != '\n')
            len++;
        token.kind = peek(lexer, len) == '"' ? TOKEN_STRING : TOKEN_INVALID;
        token.text.len = len + (token.kind == TOKEN_STRING);
    } else if (c == '\'' && peek(lexer, 1) >= ' ' && peek(lexer, 2) == '\'') {
        token = (Token){.text = {rest.ptr, 3}, .kind = TOKEN_INVALID}; /* a number in Cg */
    } else if (c == '/' && peek(lexer, 1) == '*') {
        token = (Token){.text = rest, .kind = TOKEN_INVALID};
    } else if (!c || !strchr("()[]{};,.:?+-*/%&|^~!<>=#", c)) {
        token.kind = TOKEN_INVALID;
        while ((peek(lexer, token.text.len) & 0xC0) == 0x80)
            token.text.len++;
    } else if (!strchr("()[]{};,", c) && peek(lexer, 1) && strchr("<>=#:+-&|^.", peek(lexer, 1))) {
        for (size_t len = 2; len <= 3 && len <= rest.len; len++)
            token.text.len = str_in((Str){rest.ptr, len}, LONG_MARKS) ? len : token.text.len;
    }
    return token;
}

static bool read_token(Lexer *lexer, Token *token)
{
    const Code *code = lexer->code;
    for (size_t blank; lexer->at < code->text.len && (blank = blank_length(lexer));) {
        lexer->starts_line |= peek(lexer, 0) == '\n' || peek(lexer, 0) == '\r';
        lexer->after_space = true;
        skip(lexer, blank);
    }
    if (lexer->at >= code->text.len)
        return false;
    *token = measure(lexer);
    size_t offset = lexer->at;
    if (lexer->line < code->line_offsets.count)
        offset = code->line_offsets.items[lexer->line] + lexer->at - lexer->line_start;
    token->pos = (Pos){code->source, (uint32_t)offset};
    token->starts_line = lexer->starts_line;
    token->after_space = lexer->after_space;
    lexer->starts_line = lexer->after_space = false;
    lexer->at += token->text.len;
    return true;
}

Tokens tokens_from_code(Arena *arena, const Code *code)
{
    Lexer lexer = {.code = code, .starts_line = true};
    Tokens tokens = {0};
    for (Token token; read_token(&lexer, &token);)
        tokens_push(arena, &tokens, token);
    return tokens;
}

Pos tokens_excess(const Code *code, size_t most)
{
    Lexer lexer = {.code = code};
    size_t count = 0;
    for (Token token; code->text.len > most && read_token(&lexer, &token);)
        if (++count > most)
            return token.pos;
    return (Pos){0};
}

Tokens tokens_from_text(Arena *arena, Str text, Pos pos)
{
    Tokens tokens = tokens_from_code(arena, &(Code){.text = text});
    VEC_EACH (token, tokens)
        token->pos = pos;
    return tokens;
}

void tokens_append(Arena *arena, Tokens *tokens, Span more)
{
    VEC_EACH (token, more)
        VEC_PUSH(arena, *tokens, *token);
}

void tokens_push(Arena *arena, Tokens *tokens, Token token)
{
    if (tokens->count == tokens->capacity)
        tokens->items = arena_regrow(arena, tokens->items, &tokens->capacity, sizeof token);
    tokens->items[tokens->count++] = token;
}

void origin_explain(Diags *diags, const Origin *origin)
{
    enum { MOST_NOTES = 8 };
    for (int notes = 0; origin && notes < MOST_NOTES; origin = origin->outer, notes++)
        if (origin->macro.len)
            diag_note(diags, origin->pos, ID_ORIGIN, "in macro '%.*s'", STR_ARG(origin->macro));
        else
            diag_note(diags, origin->pos, ID_ORIGIN, "included from here");
}

bool tokens_check(Diags *diags, Language language, Span tokens)
{
    size_t errors = diags->errors;
    bool told = false; /* of this line: a second is most likely the other one of a pair */
    VEC_EACH (token, tokens) {
        told &= !token->starts_line;
        bool is_character = token->text.len == 3 && token->text.ptr[0] == '\'';
        if (told || (token->kind != TOKEN_INVALID && token->text.ptr[0] != '#') ||
            (is_character && language == LANGUAGE_HLSL))
            continue;
        if (str_starts_with(token->text, "/*"))
            diag_error(diags, token->pos, ID_SYNTAX, "this comment has no '*/'");
        else
            diag_error(diags, token->pos, ID_SYNTAX, "stray '%.*s' in the code",
                       STR_ARG(token->text));
        origin_explain(diags, token->origin);
        told = true;
    }
    return errors == diags->errors;
}

static bool is_mark(const Token *token, const char *marks)
{
    return token->kind == TOKEN_PUNCTUATION && token->text.len == 1 &&
           strchr(marks, token->text.ptr[0]);
}

size_t span_closing(Span span, size_t open)
{
    int depth = 0;
    for (size_t i = open; i < span.count; i++) {
        depth += is_mark(&span.items[i], "([{") - is_mark(&span.items[i], ")]}");
        if (depth <= 0)
            return i;
    }
    return span.count;
}

size_t span_find(Span span, size_t start, const char *marks)
{
    for (size_t i = start; i < span.count; i++) {
        if (is_mark(&span.items[i], marks))
            return i;
        if (is_mark(&span.items[i], "([{"))
            i = span_closing(span, i);
    }
    return span.count;
}

static bool needs_space(const Token *previous, const Token *token)
{
    if (is_mark(previous, "([.") || is_mark(token, ")],;"))
        return false;
    return token->after_space || !(is_mark(previous, ")]!") || is_mark(token, "([.") ||
                                   (is_mark(previous, "-") && token->kind != TOKEN_PUNCTUATION));
}

void tokens_print(Buf *out, Span span)
{
    int braces = 0, parentheses = 0;
    bool fresh_line = true;
    for (size_t i = 0; i < span.count; i++) {
        const Token *token = &span.items[i];
        if (token->kind == TOKEN_LINE) {
            buf_format(out, "%.*s\n", STR_ARG(token->text));
            continue;
        }
        braces -= is_mark(token, "}");
        if (fresh_line)
            buf_format(out, "%*s", braces > 0 ? 4 * braces : 0, "");
        else if (needs_space(token - 1, token))
            buf_add_text(out, " ");
        buf_add(out, token->text.ptr, token->text.len);
        braces += is_mark(token, "{");
        parentheses += is_mark(token, "(") - is_mark(token, ")");
        fresh_line = !parentheses && is_mark(token, ";{}") && !span_is(span, i + 1, ";");
        if (fresh_line)
            buf_add_text(out, !braces && i && is_mark(token - !is_mark(token, "}"), "}") ? "\n\n"
                                                                                         : "\n");
    }
}
