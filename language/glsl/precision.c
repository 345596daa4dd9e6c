#include "language/glsl/precision.h"

#include "language/symbols.h"

static bool is_float(Type type)
{
    return type_is_number(type) && type.scalar == SCALAR_FLOAT;
}

bool type_is_half(Type type)
{
    return is_float(type) && type.precision > PRECISION_LITERAL && type.precision < PRECISION_FULL;
}

const char *precision_qualifier(const Reach *reach, Type type)
{
    type = type_innermost(type);
    return !reach->keeps_halves || !is_float(type) ? ""
           : type_is_half(type)                    ? "mediump "
                                                   : "highp ";
}

bool precision_needs_temporary(const Expr *expr)
{
    if (!is_float(expr->type))
        return false;
    if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX) {
        const Symbol *root = expr_root(expr); /* blocks and buffers hold floats */
        return type_is_half(expr->type) && root && root->kind == SYMBOL_UNIFORM;
    }
    if (expr->kind != EXPR_CONVERT && expr->kind != EXPR_CONSTRUCT && expr->kind != EXPR_OPERATION)
        return false;
    for (size_t i = 0; i < expr->count; i++) {
        const Expr *operand = expr->operands[i];
        bool is_bool = type_is_number(operand->type) && operand->type.scalar == SCALAR_BOOL;
        if (operand->kind != EXPR_CONSTANT && !is_bool &&
            type_is_half(type_innermost(operand->type)) != type_is_half(expr->type))
            return true;
    }
    return false;
}

/* What a float is made of. Of two, the later counts. */
typedef enum { OF_TEXELS, OF_HALVES, OF_FLOATS } Makeup;

static bool is_implicit(const Expr *expr)
{
    return expr->kind == EXPR_CONVERT && expr->at == expr->operands[0]->at &&
           is_float(expr->operands[0]->type);
}

static bool reads_texture(const Expr *expr)
{
    bool is_ours = expr->kind == EXPR_OPERATION ||
                   (expr->kind == EXPR_CALL && !pos_is_users(expr->symbol->self.pos));
    return is_ours && expr->count && expr->operands[0]->type.kind == TYPE_TEXTURE;
}

static Makeup makeup_of(const Expr *expr)
{
    if (expr->kind == EXPR_CONSTANT || reads_texture(expr))
        return OF_TEXELS;
    if (type_is_half(expr->type))
        return OF_HALVES;
    if (expr->kind != EXPR_OPERATION && expr->kind != EXPR_PRODUCT && expr->kind != EXPR_SWIZZLE &&
        !is_implicit(expr))
        return OF_FLOATS;
    Makeup makeup = OF_TEXELS;
    for (size_t i = 0; i < expr->count && makeup != OF_FLOATS; i++) {
        Type type = expr->operands[i]->type;
        Makeup part = is_float(type)               ? makeup_of(expr->operands[i])
                      : type.scalar == SCALAR_BOOL ? OF_TEXELS
                                                   : OF_FLOATS;
        makeup = part > makeup ? part : makeup;
    }
    return makeup;
}

static Expr *as_half(Arena *arena, Expr *expr)
{
    if (!is_float(expr->type) || type_is_half(expr->type) || expr->kind == EXPR_CONSTANT)
        return expr;
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->type.precision = PRECISION_HALF;
    if (makeup_of(expr) != OF_HALVES) {
        copy->kind = EXPR_CONVERT;
        copy->count = 1;
        copy->operands = arena_copy(arena, &expr, sizeof(Expr *));
        return copy;
    }
    copy->operands = NEW_ARRAY(arena, Expr *, expr->count);
    for (size_t i = 0; i < expr->count; i++)
        copy->operands[i] = as_half(arena, expr->operands[i]);
    return copy;
}

const Expr *precision_lower(Arena *arena, const Expr *expr)
{
    if ((expr->kind != EXPR_CONVERT && expr->kind != EXPR_CONSTRUCT) || !type_is_half(expr->type))
        return expr;
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->operands = arena_copy(arena, expr->operands, expr->count * sizeof(Expr *));
    for (size_t i = 0; i < expr->count; i++)
        if (is_float(expr->operands[i]->type) && makeup_of(expr->operands[i]) == OF_HALVES)
            copy->operands[i] = as_half(arena, expr->operands[i]);
    return copy;
}

bool precision_is_medium(const Part *part, Span qualifiers)
{
    VEC_EACH (token, qualifiers)
        if (str_in(token->text, "highp mediump lowp"))
            return !str_is(token->text, "highp");
    for (size_t i = part->all.count; i-- > 0;) {
        Span earlier = part->all.items[i]->foreign;
        if (span_is(earlier, 0, "precision") && span_is(earlier, 2, "float"))
            return !span_is(earlier, 1, "highp");
    }
    return false;
}
