#include "language/expression.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DEPTH = 200 };

/* Loosest first. */
static const char *const PRECEDENCE[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

typedef struct {
    double value;
    bool real; /* not an integer type */
} Number;

typedef struct {
    Span tokens;
    size_t at;
    int depth;
    bool failed;
} Evaluator;

static int64_t whole(Number number)
{
    return fabs(number.value) < 9e18 ? (int64_t)number.value : 0;
}

static Number integer(int64_t value)
{
    return (Number){(double)value, false};
}

static bool accept(Evaluator *evaluator, const char *text)
{
    bool found = span_is(evaluator->tokens, evaluator->at, text);
    evaluator->at += found;
    return found;
}

static Number read_literal(Evaluator *evaluator)
{
    char text[64] = {0}, *end;
    if (evaluator->at >= evaluator->tokens.count ||
        evaluator->tokens.items[evaluator->at].kind != TOKEN_NUMBER) {
        evaluator->failed = true;
        return integer(0);
    }
    Str token = evaluator->tokens.items[evaluator->at++].text;
    memcpy(text, token.ptr, token.len < sizeof text ? token.len : sizeof text - 1);
    Number number = integer(strtoll(text, &end, 0));
    if (end[strspn(end, "uUlL")]) {
        number = (Number){strtod(text, &end), true};
        evaluator->failed |= end[strspn(end, "fFhHlL")] != '\0';
    }
    return number;
}

static Number read_conditional(Evaluator *evaluator);

static Number read_unary(Evaluator *evaluator)
{
    Number number = integer(0);
    if (++evaluator->depth > MAX_DEPTH) {
        evaluator->failed = true;
    } else if (accept(evaluator, "(")) {
        number = read_conditional(evaluator);
        evaluator->failed |= !accept(evaluator, ")");
    } else if (accept(evaluator, "!")) {
        number = integer(read_unary(evaluator).value == 0);
    } else if (accept(evaluator, "~")) {
        number = integer(~whole(read_unary(evaluator)));
    } else if (accept(evaluator, "-")) {
        number = read_unary(evaluator);
        number.value = -number.value;
    } else if (accept(evaluator, "+")) {
        number = read_unary(evaluator);
    } else if (accept(evaluator, "true")) {
        number = integer(1);
    } else if (!accept(evaluator, "false")) {
        number = read_literal(evaluator);
    }
    evaluator->depth--;
    return number;
}

static Number apply(Str mark, Number left, Number right)
{
    double a = left.value, b = right.value;
    bool real = left.real || right.real, doubled = mark.len == 2 && mark.ptr[1] == mark.ptr[0];
    bool or_equal = mark.len == 2 && !doubled;
    switch (mark.ptr[0]) {
    case '|':
        return integer(doubled ? a != 0 || b != 0 : whole(left) | whole(right));
    case '&':
        return integer(doubled ? a != 0 && b != 0 : whole(left) & whole(right));
    case '^':
        return integer(whole(left) ^ whole(right));
    case '=':
        return integer(a == b);
    case '!':
        return integer(a != b);
    case '<':
        return integer(doubled ? (int64_t)((uint64_t)whole(left) << (whole(right) & 63))
                               : a < b || (or_equal && a == b));
    case '>':
        return integer(doubled ? whole(left) >> (whole(right) & 63)
                               : a > b || (or_equal && a == b));
    case '+':
        return (Number){a + b, real};
    case '-':
        return (Number){a - b, real};
    case '*':
        return (Number){a * b, real};
    case '/':
        return (Number){b == 0 ? 0 : real ? a / b : trunc(a / b), real};
    default:
        return (Number){b == 0 ? 0 : fmod(a, b), real};
    }
}

static Number read_binary(Evaluator *evaluator, size_t level)
{
    if (level == COUNT_OF(PRECEDENCE))
        return read_unary(evaluator);
    Number left = read_binary(evaluator, level + 1);
    while (!evaluator->failed && evaluator->at < evaluator->tokens.count &&
           str_in(evaluator->tokens.items[evaluator->at].text, PRECEDENCE[level])) {
        Str mark = evaluator->tokens.items[evaluator->at++].text;
        left = apply(mark, left, read_binary(evaluator, level + 1));
    }
    return left;
}

static Number read_conditional(Evaluator *evaluator)
{
    Number test = read_binary(evaluator, 0);
    if (evaluator->failed || !accept(evaluator, "?"))
        return test;
    evaluator->depth++;
    Number then = read_conditional(evaluator);
    evaluator->failed |= !accept(evaluator, ":");
    Number otherwise = read_conditional(evaluator);
    evaluator->depth--;
    return test.value != 0 ? then : otherwise;
}

bool expression_evaluate(Span tokens, double *value)
{
    Evaluator evaluator = {.tokens = tokens};
    *value = read_conditional(&evaluator).value;
    return !evaluator.failed && evaluator.at == tokens.count && isfinite(*value);
}
