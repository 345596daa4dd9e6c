#include "language/hlsl/parse_numeral.h"

#include "language/hlsl/access.h"

#include <math.h>
#include <stdlib.h>

/* `plain` is the scalar of a number without one. */
static bool read_suffix(const char *suffix, ScalarKind plain, Type *type)
{
    static const struct {
        const char *words;
        ScalarKind scalar;
        Precision precision;
    } SUFFIXES[] = {
        {"f F lf LF", SCALAR_FLOAT, PRECISION_FULL},
        {"h H", SCALAR_FLOAT, PRECISION_HALF},
        {"u U ul UL uL lu LU", SCALAR_UINT, PRECISION_FULL},
        {"l L", SCALAR_INT, PRECISION_FULL},
    };
    *type = type_vector(plain, 1);
    type->precision = PRECISION_LITERAL;
    for (size_t i = 0; i < COUNT_OF(SUFFIXES) && *suffix; i++) {
        if (str_in(str_from(suffix), SUFFIXES[i].words)) {
            type->scalar = plain == SCALAR_FLOAT ? plain : SUFFIXES[i].scalar;
            type->precision = SUFFIXES[i].precision;
            return true;
        }
    }
    return !*suffix;
}

/* number = digits suffix? ("." swizzle)?, which is all one token in `0.5.xxx` */
Expr *parse_numeral(Parser *parser)
{
    Checker *checker = &parser->checker;
    const Token *token = parser_take(parser);
    char *text = str_dup(checker->arena, token->text), *dot = strrchr(text, '.'), *end;
    Token *swizzle = NULL;
    if (dot && dot[1] && strspn(dot + 1, "xr") == strlen(dot + 1)) {
        swizzle = arena_copy(checker->arena, token, sizeof *token);
        swizzle->text = str_from(dot + 1);
        *dot = 0;
    }
    bool is_real = char_lower(text[1]) != 'x' && strpbrk(text, ".eEfFhH");
    double value = is_real ? strtod(text, &end) : (double)strtoull(text, &end, 0);
    if (is_real && str_starts_with(str_from(end), "#INF")) {
        value = INFINITY;
        end += strlen("#INF");
    }
    /* Hexadecimal and octal numbers are unsigned, and so is arithmetic with them. */
    bool is_unsigned = text[0] == '0' && end > text + 1;
    Type type;
    if (!read_suffix(end, is_real ? SCALAR_FLOAT : is_unsigned ? SCALAR_UINT : SCALAR_INT, &type))
        return check_error(checker, token, ID_SYNTAX, "'%.*s' is no number", STR_ARG(token->text));
    Expr *number = expr_number(checker, token, type, value);
    return swizzle ? check_member(checker, swizzle, number) : number;
}
