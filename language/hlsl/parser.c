#include "language/hlsl/parser.h"

const Token *parser_peek(const Parser *parser, size_t ahead)
{
    static const Token END = {.text = {"", 0}, .kind = TOKEN_PUNCTUATION};
    size_t at = parser->at + ahead;
    return !parser->lost && at < parser->in.count ? &parser->in.items[at] : &END;
}

const Token *parser_take(Parser *parser)
{
    const Token *token = parser_peek(parser, 0);
    parser->at += parser_goes_on(parser);
    return token;
}

static const Token *nearest_token(const Parser *parser)
{
    return &parser->in.items[parser->at < parser->in.count ? parser->at : parser->in.count - 1];
}

Expr *parser_fail(Parser *parser, const char *what)
{
    const Token *at = nearest_token(parser);
    if (parser_goes_on(parser))
        check_error(&parser->checker, at, ID_SYNTAX, "expected %s before '%.*s'", what,
                    STR_ARG(at->text));
    else if (!parser->lost)
        check_error(&parser->checker, at, ID_SYNTAX, "expected %s after '%.*s'", what,
                    STR_ARG(at->text));
    parser->lost = true;
    return expr_failed(&parser->checker, at);
}

bool parser_expect(Parser *parser, const char *text)
{
    if (parser_accept(parser, text))
        return true;
    /* A line that lacks its ';' is complete but for that, and the next one has errors of its own.
     */
    const Token *next = parser_peek(parser, 0);
    if (text[0] == ';' && parser->at && (next->starts_line || str_is(next->text, "}"))) {
        check_error(&parser->checker, next - 1, ID_SYNTAX, "expected ';' after '%.*s'",
                    STR_ARG(next[-1].text));
        return true;
    }
    parser_fail(parser, text_format(parser->checker.arena, "'%s'", text));
    return false;
}

const Token *parser_expect_name(Parser *parser)
{
    if (parser_sees_name(parser, 0))
        return parser_take(parser);
    parser_fail(parser, "a name");
    return NULL;
}

/* Only braces are counted, as a missing parenthesis may be the error. */
void parser_recover(Parser *parser, size_t start)
{
    if (!parser->lost)
        return;
    size_t error = parser->at, at = start;
    bool in_for = span_is(parser->in, start, "for");
    for (int depth = 0; at < parser->in.count; at++) {
        depth += span_is(parser->in, at, "{") - span_is(parser->in, at, "}");
        if (depth < 0)
            break;
        bool ends = span_is(parser->in, at, "}") || (!in_for && span_is(parser->in, at, ";"));
        if (!depth && ends && at >= error && !span_is(parser->in, at + 1, "else")) {
            at++;
            break;
        }
    }
    parser->at = at > start ? at : start + 1;
    parser->lost = parser->at >= parser->in.count;
}

Span parser_skip_brackets(Parser *parser)
{
    size_t open = parser->at, close = span_closing(parser->in, open);
    if (parser_sees(parser, 0, "{")) { /* a parenthesis too few is an error of the body */
        close = open + 1;
        for (int depth = 1; close < parser->in.count; close++) {
            depth += span_is(parser->in, close, "{") - span_is(parser->in, close, "}");
            if (!depth)
                break;
        }
    }
    if (close == parser->in.count) {
        const Token *at = &parser->in.items[open];
        check_error(&parser->checker, at, ID_SYNTAX, "this '%c' has no '%c'", at->text.ptr[0],
                    at->text.ptr[0] == '(' ? ')' : at->text.ptr[0] + 2);
        parser->lost = true;
        return (Span){0};
    }
    parser->at = close + 1;
    return span_slice(parser->in, open, parser->at);
}

Span parser_skip_to(Parser *parser, const char *marks)
{
    size_t start = parser->at;
    if (!parser->lost)
        parser->at = span_find(parser->in, start, marks);
    return span_slice(parser->in, start, parser->at);
}

bool parser_enter(Parser *parser)
{
    Checker *checker = &parser->checker;
    if (checker->depth < NESTING_LIMIT &&
        checker->depth + checker->outer_depth < CALL_NESTING_LIMIT) {
        checker->depth++;
        return true;
    }
    bool by_calls = checker->depth < NESTING_LIMIT;
    if (!parser->lost)
        check_error(checker, nearest_token(parser), ID_LIMIT,
                    "this nests past the limit of %d levels%s",
                    by_calls ? CALL_NESTING_LIMIT : NESTING_LIMIT,
                    by_calls ? ", with the calls that lead to it" : "");
    parser->lost = true;
    return false;
}
