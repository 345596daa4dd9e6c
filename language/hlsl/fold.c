#include "language/hlsl/fold.h"

#include <math.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(abs, fabs(a))    X(acos, acos(a))   X(asin, asin(a))     X(ceil, ceil(a))  X(cos, cos(a)) \
    X(exp, exp(a))     X(exp2, exp2(a))   X(floor, floor(a))   X(log, log(a))    X(log2, log2(a)) \
    X(max, fmax(a, b)) X(min, fmin(a, b)) X(pow, pow(a, b))    X(rcp, 1 / a)     X(sin, sin(a)) \
    X(sqrt, sqrt(a))   X(tan, tan(a))     X(trunc, trunc(a))   X(step, b >= a)   X(round, rint(a)) \
    X(clamp, fmin(fmax(a, b), c))   X(frac, a - floor(a))      X(lerp, a + (b - a) * c) \
    X(saturate, fmin(fmax(a, 0), 1))  X(rsqrt, 1 / sqrt(a))    X(sign, (a > 0) - (a < 0))
/* clang-format on */

static bool intrinsic(const char *name, double a, double b, double c, double *result)
{
#define TRY(word, value) (text_equal(name, #word) && (*result = (value), true)) ||
    return FUNCTIONS(TRY) false;
#undef TRY
}

static double integer_operator(const char *name, int64_t a, int64_t b)
{
    switch (name[0]) {
    case '*':
        return (double)((uint32_t)a * (uint32_t)b);
    case '/':
        return b ? (double)(int64_t)(a / b) : -1; /* a GPU gives all ones */
    case '%':
        return b ? (double)(a % b) : -1;
    case '&':
        return (double)(a & b);
    case '|':
        return (double)(a | b);
    case '^':
        return (double)(a ^ b);
    case '<':
        return (double)((uint32_t)a << (b & 31));
    default:
        return floor(ldexp((double)a, -(int)(b & 31)));
    }
}

static double binary_operator(const char *name, Type type, double a, double b)
{
    Str mark = str_from(name);
    if (str_in(mark, "< > <= >= == !="))
        return name[0] == '!' ? a != b
                              : (name[0] == '<' && a < b) || (name[0] == '>' && a > b) ||
                                    (name[1] == '=' && a == b);
    if (str_in(mark, "&& ||"))
        return name[0] == '&' ? a != 0 && b != 0 : a != 0 || b != 0;
    if (str_in(mark, "+ -"))
        return name[0] == '+' ? a + b : a - b;
    if (type.scalar != SCALAR_FLOAT)
        return integer_operator(name, (int64_t)a, (int64_t)b);
    return name[0] == '*' ? a * b : name[0] == '/' ? a / b : fmod(a, b);
}

static bool operate(const Expr *expr, size_t index, double *result)
{
    const char *name = expr->operation->name;
    double x[3] = {0};
    for (size_t i = 0; i < expr->count && i < COUNT_OF(x); i++)
        x[i] = expr->operands[i]->values[type_is_single(expr->operands[i]->type) ? 0 : index];
    if (char_is_word(name[0]))
        return intrinsic(name, x[0], x[1], x[2], result);
    if (expr->count == 1) {
        *result = name[0] == '-' ? -x[0] : name[0] == '!' ? x[0] == 0 : -x[0] - 1;
    } else {
        *result =
            expr->count == 3 ? x[x[0] != 0 ? 1 : 2] : binary_operator(name, expr->type, x[0], x[1]);
    }
    return true;
}

/* A GPU turns a float that is out of range into the nearest integer. */
static double convert_value(double value, Type from, Type to)
{
    if (from.scalar != SCALAR_FLOAT || to.scalar == SCALAR_FLOAT || to.scalar == SCALAR_BOOL ||
        isnan(value))
        return value;
    return to.scalar == SCALAR_UINT ? fmin(fmax(value, 0), UINT32_MAX)
                                    : fmin(fmax(value, INT32_MIN), INT32_MAX);
}

static double converted(const Expr *expr, size_t index)
{
    Type from = expr->operands[0]->type, to = expr->type;
    if (type_is_single(from))
        index = 0;
    else if (from.kind == TYPE_MATRIX && to.kind == TYPE_MATRIX)
        index = index / to.columns * from.columns + index % to.columns;
    return convert_value(expr->operands[0]->values[index], from, to);
}

static double constructed(const Expr *expr, size_t index)
{
    for (size_t i = 0; i < expr->count; index -= type_size(expr->operands[i++]->type))
        if (index < type_size(expr->operands[i]->type))
            return convert_value(expr->operands[i]->values[index], expr->operands[i]->type,
                                 expr->type);
    return 0;
}

static double multiplied(const Expr *expr, size_t index)
{
    const Expr *a = expr->operands[0], *b = expr->operands[1];
    size_t inner = a->type.columns, columns = type_size(b->type) / inner;
    double sum = 0;
    for (size_t k = 0; k < inner; k++)
        sum += binary_operator("*", expr->type, a->values[index / columns * inner + k],
                               b->values[k * columns + index % columns]);
    return sum;
}

static bool component(const Expr *expr, size_t index, double *value)
{
    Expr *const *operands = expr->operands;
    switch (expr->kind) {
    case EXPR_INDEX:
        *value =
            operands[0]->values[(size_t)operands[1]->values[0] * type_size(expr->type) + index];
        return true;
    case EXPR_SWIZZLE:
        *value = operands[0]->values[expr->picks[index]];
        return true;
    case EXPR_CONVERT:
        *value = converted(expr, index);
        return true;
    case EXPR_CONSTRUCT:
        *value = constructed(expr, index);
        return true;
    case EXPR_PRODUCT:
        *value = multiplied(expr, index);
        return true;
    default:
        return expr->kind == EXPR_OPERATION && operate(expr, index, value);
    }
}

static Type scalar_type_at(Type type, size_t index)
{
    for (size_t part = 0; type.kind == TYPE_STRUCT; part++) {
        Type member = type_part(type, part);
        if (index < type_size(member))
            return scalar_type_at(member, index);
        index -= type_size(member);
    }
    return type.kind == TYPE_ARRAY ? scalar_type_at(*type.element, index % type_size(*type.element))
                                   : type;
}

/* Scalar number `index` of a part of a const array or struct, if its list gave a constant. */
static bool listed_scalar(const Expr *expr, size_t index, double *value)
{
    Expr *const *operands = expr->operands;
    switch (expr->kind) {
    case EXPR_CONSTANT:
        *value = expr->values[index];
        return true;
    case EXPR_VARIABLE:
        return symbol_is_fixed(expr->symbol) && listed_scalar(expr->symbol->value, index, value);
    case EXPR_MEMBER:
        for (size_t i = 0; i < expr->member; i++)
            index += type_size(type_part(operands[0]->type, i));
        return listed_scalar(operands[0], index, value);
    case EXPR_INDEX:
        return operands[1]->kind == EXPR_CONSTANT && operands[0]->type.kind == TYPE_ARRAY &&
               listed_scalar(operands[0],
                             (size_t)operands[1]->values[0] * type_size(expr->type) + index, value);
    default:
        break;
    }
    size_t i = 0, rest = index;
    while (expr->kind == EXPR_CONSTRUCT && i < expr->count && rest >= type_size(operands[i]->type))
        rest -= type_size(operands[i++]->type);
    if (expr->kind != EXPR_CONSTRUCT || i == expr->count ||
        !listed_scalar(operands[i], rest, value))
        return false;
    Type to = scalar_type_at(expr->type, index);
    *value = value_fitted(convert_value(*value, scalar_type_at(operands[i]->type, rest), to), to);
    return true;
}

Expr *fold(Checker *checker, Expr *expr)
{
    if (!type_is_number(expr->type))
        return expr;
    bool is_listed = expr->kind == EXPR_MEMBER ||
                     (expr->kind == EXPR_INDEX && expr->operands[0]->type.kind == TYPE_ARRAY);
    for (size_t i = 0; i < expr->count && !is_listed; i++)
        if (expr->operands[i]->kind != EXPR_CONSTANT)
            return expr;
    double values[NUMBER_MAX_SIZE] = {0};
    for (size_t i = 0; i < type_size(expr->type); i++)
        if (!(is_listed ? listed_scalar : component)(expr, i, &values[i]))
            return expr;
    return expr_constant(checker, expr->at, expr->type, values);
}
