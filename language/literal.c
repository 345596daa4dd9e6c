#include "language/literal.h"

#include "language/expression.h"
#include "language/symbols.h"

static bool evaluate(const Part *part, Span span, int depth, double *value)
{
    enum { MAX_DEPTH = 8, MAX_TOKENS = 64 };
    Tokens numbers = {0};
    VEC_EACH (token, span) {
        const Symbol *variable =
            token->kind == TOKEN_NAME
                ? table_find(&part->globals, token->text, 1 << SYMBOL_STATIC, SIZE_MAX)
                : NULL;
        Token number = *token;
        if (variable) {
            if (depth == MAX_DEPTH || span.count > MAX_TOKENS ||
                !evaluate(part, variable->source, depth + 1, value))
                return false;
            bool real = variable->self.type.scalar == SCALAR_FLOAT;
            number.text = str_from(text_format(part->arena, real ? "%#.17g" : "%.0f", *value));
            number.kind = TOKEN_NUMBER;
        } else if (token->kind == TOKEN_NAME && !str_in(token->text, "true false")) {
            return false;
        }
        VEC_PUSH(part->arena, numbers, number);
    }
    return expression_evaluate(SPAN_OF(numbers), value);
}

bool literal_number(const Part *part, Span tokens, double *value)
{
    return evaluate(part, tokens, 0, value);
}

static bool add_numbers(const Part *part, Span span, int depth, Value *value)
{
    enum { MAX_DEPTH = 4 };
    size_t open = span_is_name(span, 0) && span_is(span, 1, "(");
    if ((open || span_is(span, 0, "{")) && span_closing(span, open) + 1 == span.count &&
        depth < MAX_DEPTH) {
        Type type;
        if (open && !type_builtin(LANGUAGE_HLSL, span.items[0].text, &type) &&
            !type_builtin(LANGUAGE_GLSL, span.items[0].text, &type))
            return false;
        Span inner = span_slice(span, open + 1, span.count - 1);
        for (size_t at = 0, end; at < inner.count; at = end + 1) {
            end = span_find(inner, at, ",");
            if (!add_numbers(part, span_slice(inner, at, end), depth + 1, value))
                return false;
        }
        return true;
    }
    double number;
    if (!literal_number(part, span, &number))
        return false;
    VEC_PUSH(part->arena, value->numbers, number);
    return true;
}

bool literal_numbers(const Part *part, Span tokens, Value *value)
{
    *value = (Value){0};
    return add_numbers(part, tokens, 0, value);
}
