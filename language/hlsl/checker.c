#include "language/hlsl/checker.h"

#include <math.h>

Expr *expr_failed(Checker *checker, const Token *at)
{
    Expr *expr = NEW(checker->arena, Expr);
    expr->at = at;
    return expr;
}

Expr *check_error(Checker *checker, const Token *at, DiagId id, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    part_report(checker->part, checker->diags, DIAG_ERROR, at, id,
                text_vformat(checker->arena, format, args));
    va_end(args);
    return expr_failed(checker, at);
}

void check_warning(Checker *checker, const Token *at, DiagId id, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    part_report(checker->part, checker->diags, DIAG_WARNING, at, id,
                text_vformat(checker->arena, format, args));
    va_end(args);
}

bool exprs_failed(Expr *const *exprs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!exprs[i]->type.kind)
            return true;
    return false;
}

Expr *expr_create(Checker *checker, ExprKind kind, const Token *at, Type type,
                  Expr *const *operands, size_t count)
{
    Expr *expr = expr_failed(checker, at);
    if (!type.kind || exprs_failed(operands, count))
        return expr;
    *expr = (Expr){.kind = kind, .type = type, .at = at, .count = count};
    expr->operands = count ? arena_copy(checker->arena, operands, count * sizeof *operands) : NULL;
    for (size_t i = 0; i < count; i++) {
        expr->has_effects |= operands[i]->has_effects;
        expr->depth = operands[i]->depth < expr->depth ? expr->depth : operands[i]->depth + 1;
    }
    if (expr->depth > CHAIN_LIMIT)
        return check_error(checker, at, ID_LIMIT,
                           "this expression chains more than the limit of %d operations",
                           CHAIN_LIMIT);
    return expr;
}

/* A real literal keeps 64 bits until it meets a type, as in Direct3D's compiler. */
double value_fitted(double value, Type type)
{
    static const double RANGE = 4294967296.0;
    if (type.scalar == SCALAR_BOOL)
        return value != 0;
    if (type.scalar == SCALAR_FLOAT)
        return type.precision == PRECISION_LITERAL ? value : (float)value;
    value = isfinite(value) ? trunc(value) + 0.0 : 0;
    value -= floor(value / RANGE) * RANGE;
    return type.scalar == SCALAR_INT && value >= RANGE / 2 ? value - RANGE : value;
}

Expr *expr_constant(Checker *checker, const Token *at, Type type, const double *values)
{
    size_t size = type_size(type);
    double *fitted = NEW_ARRAY(checker->arena, double, size);
    for (size_t i = 0; i < size; i++)
        fitted[i] = value_fitted(values[i], type);
    Expr *expr = expr_create(checker, EXPR_CONSTANT, at, type, NULL, 0);
    expr->values = fitted;
    return expr;
}

Expr *expr_number(Checker *checker, const Token *at, Type type, double value)
{
    double values[NUMBER_MAX_SIZE];
    for (size_t i = 0; i < NUMBER_MAX_SIZE; i++)
        values[i] = value;
    return expr_constant(checker, at, type, values);
}
