/* The cursor that the parse_*.c files share. After a syntax error the parser is lost: it sees no
 * more tokens, and so unwinds quietly to the statement or declaration, which skips to its end. */
#ifndef MATGEN_LANGUAGE_HLSL_PARSER_H
#define MATGEN_LANGUAGE_HLSL_PARSER_H

#include "language/hlsl/checker.h"

typedef struct {
    Checker checker;
    Span in;
    size_t at;
    bool lost;
    int loops, switches; /* around the statement */
    bool returns;
} Parser;

/* Never NULL: past the end, and when lost, it is a token of no text. */
const Token *parser_peek(const Parser *parser, size_t ahead);
const Token *parser_take(Parser *parser);

static inline bool parser_sees(const Parser *parser, size_t ahead, const char *text)
{
    return !parser->lost && span_is(parser->in, parser->at + ahead, text);
}

static inline bool parser_sees_name(const Parser *parser, size_t ahead)
{
    return !parser->lost && span_is_name(parser->in, parser->at + ahead);
}

static inline bool parser_accept(Parser *parser, const char *text)
{
    bool found = parser_sees(parser, 0, text);
    parser->at += found;
    return found;
}

static inline bool parser_goes_on(const Parser *parser)
{
    return !parser->lost && parser->at < parser->in.count;
}

/* Reports that `what` should come next, and loses the parser. */
Expr *parser_fail(Parser *parser, const char *what);
bool parser_expect(Parser *parser, const char *text);
const Token *parser_expect_name(Parser *parser); /* NULL after an error */
/* When the parser is lost, goes on after the statement or declaration that began at `start`. */
void parser_recover(Parser *parser, size_t start);

/* Passes over the brackets that open here, and gives them with all that they hold. */
Span parser_skip_brackets(Parser *parser);
/* Passes over all up to one of `marks` outside brackets, and gives it. */
Span parser_skip_to(Parser *parser, const char *marks);

/* False, after an error, at the nesting limit. Each success is followed by parser_leave(). */
bool parser_enter(Parser *parser);

static inline void parser_leave(Parser *parser)
{
    parser->checker.depth--;
}

#endif
