#include "generator/cg_walk.h"

enum { MAX_DEPTH = 256 };

/* Loosest first. */
static const char *const PRECEDENCE[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
static const char ASSIGNMENTS[] = "= += -= *= /= %= &= |= ^= <<= >>=";

static Expr ending_here(const Walk *walk, size_t start, Type type, bool constant)
{
    return (Expr){type, start, walk->out.count, constant};
}

static const ValueType *arithmetic_type(const ValueType *type)
{
    return type && type->scalar == SCALAR_BOOL ? with_scalar(type, SCALAR_INT) : type;
}

static Type literal_type(Str text)
{
    bool hex = text.len > 1 && char_lower(text.ptr[1]) == 'x';
    bool real = !hex && (memchr(text.ptr, '.', text.len) || memchr(text.ptr, 'e', text.len) ||
                         memchr(text.ptr, 'E', text.len));
    bool is_unsigned = char_lower(text.ptr[text.len - 1]) == 'u';
    return (Type){.value = type_shaped(real          ? SCALAR_FLOAT
                                       : is_unsigned ? SCALAR_UINT
                                                     : SCALAR_INT,
                                       1, 1)};
}

static Expr read_primary(Walk *walk)
{
    Expr expr = ending_here(walk, walk->out.count, (Type){0}, false);
    size_t start = expr.start;
    if (walk->at == walk->in.count)
        return expr;
    const Token *token = &walk->in.items[walk->at];
    if (token->kind == TOKEN_NUMBER || walk_is(walk, "true false")) {
        walk_take(walk);
        Type type = token->kind == TOKEN_NUMBER ? literal_type(token->text)
                                                : (Type){.value = type_named("bool")};
        return ending_here(walk, start, type, true);
    }
    if (token->kind == TOKEN_NAME)
        return span_is(walk->in, walk->at + 1, "(") ? walk_call(walk) : walk_variable(walk);
    if (walk_accept(walk, "(")) {
        do
            expr = walk_expression(walk);
        while (walk_accept(walk, ","));
        walk_accept(walk, ")");
    }
    return ending_here(walk, start, expr.type, expr.constant);
}

/* `_m00_m11` counts from 0 and `_11_22` from 1. The compiler takes several elements only as the
 * target of '=', and gives their last index in their place elsewhere. */
static Type read_matrix_swizzle(Walk *walk, Expr matrix, Str name)
{
    int rows[4] = {0}, columns[4] = {0}, count = 0;
    bool from_zero = str_starts_with(name, "_m");
    size_t step = from_zero ? 4 : 3;
    if (name.len % step || name.len > 4 * step)
        return (Type){0};
    const ValueType *type = matrix.type.value;
    for (const char *end = name.ptr + step; end <= name.ptr + name.len; end += step, count++) {
        rows[count] = end[-2] - (from_zero ? '0' : '1');
        columns[count] = end[-1] - (from_zero ? '0' : '1');
        if (rows[count] < 0 || rows[count] >= type->rows || columns[count] < 0 ||
            columns[count] >= type->columns)
            return (Type){0};
    }
    if (count > 1 && !walk_is(walk, ASSIGNMENTS)) {
        walk->out.items[matrix.end].kind = TOKEN_DROPPED;
        walk_replace(walk, matrix.end + 1,
                     text_format(walk->arena, ", int4(%d, %d, %d, %d), int4(%d, %d, %d, %d)).%.*s",
                                 rows[0], rows[1], rows[2], rows[3], columns[0], columns[1],
                                 columns[2], columns[3], count, "xyzw"));
        walk_insert(walk, matrix.start,
                    text_format(walk->arena, "mg_swizzle_%s(", spelling_of(type)));
    } else if (count > 1 && !walk_is(walk, "=")) {
        diag_error(walk->diags, walk->in.items[walk->at].pos, ID_UNSUPPORTED,
                   "several elements of a matrix can be assigned only with '='");
    }
    return (Type){.value = type_shaped(type->scalar, count, 1)};
}

static Type read_member(Walk *walk, Expr object)
{
    if (!span_is_name(walk->in, walk->at))
        return (Type){0};
    if (span_is(walk->in, walk->at + 1, "("))
        return walk_method(walk, object.type);
    Str name = walk->in.items[walk->at].text;
    walk_take(walk);
    const ValueType *number = number_of(object);
    if (is_matrix(number))
        return read_matrix_swizzle(walk, object, name);
    if (number)
        return (Type){.value =
                          name.len <= 4 ? type_shaped(number->scalar, (int)name.len, 1) : NULL};
    const Field *field = object.type.structure ? decl_field(object.type.structure, name) : NULL;
    return field ? walk_field_type(walk, field) : (Type){0};
}

static Type element_type(Type type)
{
    if (type.dimensions)
        type.dimensions--;
    else if (type.value && type_is_texture(type.value))
        type = (Type){.value = type.texel ? type.texel : type_named("vec4")};
    else if (type.value)
        type.value = type_shaped(type.value->scalar, type.value->columns, 1);
    return type;
}

static Expr read_postfix(Walk *walk)
{
    Expr expr = read_primary(walk);
    while (expr.end > expr.start && walk_is(walk, ". [ ++ --")) {
        if (walk_accept(walk, ".")) {
            expr.type = read_member(walk, expr);
        } else if (walk_accept(walk, "[")) {
            expr.constant &= walk_expression(walk).constant;
            walk_accept(walk, "]");
            expr.type = element_type(expr.type);
        } else {
            walk_mark_written(walk, expr);
            walk_take(walk);
        }
        expr.end = walk->out.count;
    }
    return expr;
}

static Type cast_ahead(const Walk *walk)
{
    if (!span_is(walk->in, walk->at, "(") || !span_is_name(walk->in, walk->at + 1) ||
        !span_is(walk->in, walk->at + 2, ")"))
        return (Type){0};
    Str name = walk->in.items[walk->at + 1].text;
    Type type = walk_type_named(walk, name);
    return type.structure && !str_equal(type.structure->self.name, name) ? (Type){0} : type;
}

static Expr read_unary(Walk *walk)
{
    size_t start = walk->out.count;
    if (++walk->depth > MAX_DEPTH)
        walk_stop(walk, "this expression nests too deeply");
    Type cast = cast_ahead(walk);
    Expr expr;
    if (cast.value || cast.structure) {
        for (int i = 0; i < 3; i++)
            walk_take(walk);
        expr = read_unary(walk);
        expr.type = cast;
    } else if (walk_is(walk, "+ - ! ~ ++ --")) {
        bool negates = walk_is(walk, "!"), writes = walk_is(walk, "++ --");
        walk_take(walk);
        expr = read_unary(walk);
        const ValueType *type = number_of(expr);
        if (writes)
            walk_mark_written(walk, expr);
        else if (!negates)
            walk_cast(walk, expr, arithmetic_type(type));
        expr.type =
            (Type){.value = negates ? with_scalar(type, SCALAR_BOOL) : arithmetic_type(type)};
    } else {
        expr = read_postfix(walk);
    }
    walk->depth--;
    return ending_here(walk, start, expr.type, expr.constant);
}

/* `left OP right` becomes `function(left, right)`. */
static void call_instead(Walk *walk, const char *function, Expr left, Expr right,
                         const ValueType *type)
{
    walk_insert(walk, right.end, ")");
    walk_cast(walk, right, type);
    walk_replace(walk, left.end, ",");
    walk_cast(walk, left, type);
    walk_insert(walk, left.start,
                text_format(walk->arena, "%s%s%s(", function, is_matrix(type) ? "_" : "",
                            is_matrix(type) ? spelling_of(type) : ""));
}

static void check_matrix_product(Walk *walk, Expr left, Expr right)
{
    const ValueType *other = number_of(is_matrix(number_of(left)) ? right : left);
    Pos pos = walk->out.items[left.end].pos;
    if (!other)
        diag_warning(walk->diags, pos, ID_MATRIX_OPERATOR,
                     "if both sides are matrices, this '*' gives their product and does not go "
                     "element by element; cast the other side to its type");
    else if (!is_scalar(other))
        diag_error(walk->diags, pos, ID_MATRIX_OPERATOR,
                   "'*' cannot join a matrix and a vector; their product is mul(a, b)");
}

/* The operator stands at `left.end`. */
static Expr apply(Walk *walk, Expr left, Expr right)
{
    if (walk->stopped || right.start == right.end)
        return ending_here(walk, left.start, (Type){0}, false);
    Str mark = walk->out.items[left.end].text;
    const ValueType *a = number_of(left), *b = number_of(right), *common = common_type(a, b);
    const ValueType *type = str_in(mark, "== != && ||") ? common : arithmetic_type(common);
    bool constant = left.constant && right.constant;
    /* These the compiler gets right, and a constant one may be the size of an array. */
    bool safe_remainder =
        type && (type->scalar == SCALAR_UINT || (constant && type->scalar == SCALAR_INT));
    if (str_is(mark, "%") && !safe_remainder) {
        call_instead(walk, "mg_remainder", left, right, type);
        constant = false;
    } else if (str_is(mark, "*") && is_matrix(a) && is_matrix(b)) {
        call_instead(walk, "mg_times", left, right, type);
        constant = false;
    } else if (str_is(mark, "*") && (is_matrix(a) || is_matrix(b))) {
        check_matrix_product(walk, left, right);
    } else if (type && !str_in(mark, "&& ||")) {
        if (b->scalar == SCALAR_BOOL)
            walk_cast(walk, right, with_scalar(b, type->scalar));
        if (a->scalar == SCALAR_BOOL)
            walk_cast(walk, left, with_scalar(a, type->scalar));
    }
    if (str_in(mark, "== != < > <= >= && ||"))
        type = with_scalar(type, SCALAR_BOOL);
    return ending_here(walk, left.start, (Type){.value = type}, constant);
}

static int precedence_ahead(const Walk *walk)
{
    if (walk->at < walk->in.count && !strchr(",;)", walk->in.items[walk->at].text.ptr[0]))
        for (int level = 0; level < (int)COUNT_OF(PRECEDENCE); level++)
            if (walk_is(walk, PRECEDENCE[level]))
                return level;
    return -1;
}

static Expr read_binary(Walk *walk, int loosest)
{
    Expr left = read_unary(walk);
    for (int level; left.end > left.start && (level = precedence_ahead(walk)) >= loosest;) {
        walk_take(walk);
        left = apply(walk, left, read_binary(walk, level + 1));
    }
    return left;
}

static Expr read_conditional(Walk *walk, Expr test)
{
    Expr then = walk_expression(walk);
    walk_accept(walk, ":");
    Expr otherwise = walk_expression(walk);
    const ValueType *type = common_type(number_of(then), number_of(otherwise));
    if (type && number_of(test) && !is_scalar(number_of(test)))
        type = common_type(type, with_scalar(number_of(test), SCALAR_BOOL));
    if (type && !is_scalar(type)) {
        walk_cast(walk, otherwise, type);
        walk_cast(walk, then, type);
    }
    return ending_here(walk, test.start, number_of(then) ? (Type){.value = type} : then.type,
                       test.constant && then.constant && otherwise.constant);
}

/* The compiler converts the right side of `i *= 0.5` to the left's type before it multiplies. */
static bool must_spell_out(Str mark, const ValueType *target, const ValueType *value)
{
    if (str_is(mark, "%="))
        return !target || !value || common_type(target, value) != target ||
               target->scalar != SCALAR_UINT;
    if (str_is(mark, "*=") && is_matrix(target))
        return true;
    if (!target || target->scalar == SCALAR_FLOAT || str_is(mark, "="))
        return false;
    return target->scalar == SCALAR_BOOL || (value && value->scalar == SCALAR_FLOAT);
}

/* `target OP= value` becomes `target = target OP (value)`. */
static void spell_out(Walk *walk, Expr target, Expr value)
{
    Token mark = walk->out.items[target.end];
    Tokens tail = {0};
    for (size_t at = target.start; at < target.end; at++) {
        if (str_in(walk->out.items[at].text, "++ --") ||
            str_in(walk->out.items[at].text, ASSIGNMENTS))
            diag_error(walk->diags, mark.pos, ID_UNSUPPORTED,
                       "the left side of this '%.*s' must not change a variable",
                       STR_ARG(mark.text));
        VEC_PUSH(walk->arena, tail, walk->out.items[at]);
    }
    if (!walk_spend(walk, 100 * (walk->out.count - target.start)))
        return;
    walk_insert(walk, value.end, ")");
    walk_insert(walk, value.start, "(");
    mark.text.len--;
    VEC_PUSH(walk->arena, tail, mark);
    tokens_append(walk->arena, &tail, span_slice(SPAN_OF(walk->out), value.start, walk->out.count));
    walk->out.items[target.end].text = str_from("=");
    walk->out.count = value.start;
    tokens_append(walk->arena, &walk->out, SPAN_OF(tail));
    Expr copy = {target.type, value.start, value.start + target.end - target.start, false};
    apply(walk, copy, ending_here(walk, copy.end + 1, value.type, false));
}

Expr walk_expression(Walk *walk)
{
    Expr expr = read_binary(walk, 0);
    walk->depth++;
    if (walk_accept(walk, "?")) {
        expr = read_conditional(walk, expr);
    } else if (expr.end > expr.start && walk_is(walk, ASSIGNMENTS)) {
        Str mark = walk->in.items[walk->at].text;
        walk_take(walk);
        Expr value = walk_expression(walk);
        walk_mark_written(walk, expr);
        if (!walk->stopped && must_spell_out(mark, number_of(expr), number_of(value)))
            spell_out(walk, expr, value);
        expr = ending_here(walk, expr.start, expr.type, false);
    }
    walk->depth--;
    return expr;
}
