#include "language/hlsl/fold.h"

#include <math.h>

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

static double saturate(double x)
{
    return fmin(fmax(x, 0), 1);
}

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} FUNCTIONS[] = {
    {"abs", fabs, NULL},  {"acos", acos, NULL},   {"asin", asin, NULL},
    {"ceil", ceil, NULL}, {"exp2", exp2, NULL},   {"floor", floor, NULL},
    {"log", log, NULL},   {"log2", log2, NULL},   {"max", NULL, fmax},
    {"min", NULL, fmin},  {"pow", NULL, pow},     {"rsqrt", reciprocal_root, NULL},
    {"sqrt", sqrt, NULL}, {"trunc", trunc, NULL}, {"saturate", saturate, NULL},
};

static double integer_operator(const char *name, Type type, int64_t a, int64_t b)
{
    switch (name[0]) {
    case '*':
        return fabs((double)a * (double)b) < 0x1p53 ? (double)(a * b)
                                                    : (double)((uint32_t)a * (uint32_t)b);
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
        return type.precision == PRECISION_LITERAL ? ldexp((double)a, (int)(b & 31))
                                                   : (double)((uint32_t)a << (b & 31));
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
        return integer_operator(name, type, (int64_t)a, (int64_t)b);
    return name[0] == '*' ? a * b : name[0] == '/' ? a / b : fmod(a, b);
}

static bool operate(const Expr *expr, size_t index, double *result)
{
    const char *name = expr->operation->name;
    double x[3] = {0};
    for (size_t i = 0; i < expr->count && i < COUNT_OF(x); i++)
        x[i] = expr->operands[i]->values[type_is_single(expr->operands[i]->type) ? 0 : index];
    if (char_is_word(name[0])) {
        size_t row = 0;
        while (row < COUNT_OF(FUNCTIONS) && strcmp(FUNCTIONS[row].name, name) != 0)
            row++;
        if (row == COUNT_OF(FUNCTIONS))
            return false;
        *result =
            FUNCTIONS[row].of_one ? FUNCTIONS[row].of_one(x[0]) : FUNCTIONS[row].of_two(x[0], x[1]);
    } else if (expr->count == 1) {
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
    default:
        return expr->kind == EXPR_OPERATION && operate(expr, index, value);
    }
}

Expr *fold(Checker *checker, Expr *expr)
{
    if (!type_is_number(expr->type))
        return expr;
    for (size_t i = 0; i < expr->count; i++)
        if (expr->operands[i]->kind != EXPR_CONSTANT)
            return expr;
    double values[NUMBER_MAX_SIZE] = {0};
    for (size_t i = 0; i < type_size(expr->type); i++)
        if (!component(expr, i, &values[i]))
            return expr;
    return expr_constant(checker, expr->at, expr->type, values);
}
