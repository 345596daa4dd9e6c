#include "language/hlsl/intrinsics.h"

#include "language/hlsl/access.h"
#include "language/hlsl/atomics.h"
#include "language/hlsl/fold.h"
#include "language/hlsl/operator.h"

#include <math.h>

enum { MAX_ARGUMENTS = 8 };

/* What a row does with the scalar of its arguments: converts it, or takes only some. */
typedef enum { ANY, NUMBERS, INTEGERS, FLOATS, UINTS, BOOLS, FLOAT_ONLY, UINT_ONLY } Domain;

/* Gives NULL to leave the call to a later row. */
typedef Expr *Rule(Checker *checker, const Token *at, Type type, Expr **operands);

typedef struct {
    Operation operation;
    const char *signature;
    Domain domain;
    unsigned shapes;     /* of the textures that have it as a method */
    const char *formula; /* or without a signature, why there is none */
    Rule *rule;
} Intrinsic;

static Rule rule_beside_nan, rule_dot, rule_mul, rule_transpose, rule_whole_power;

enum {
    EACH = OP_BY_COLUMN,
    PLANAR = SHAPE_2D | SHAPE_2D_ARRAY,
    FLAT = PLANAR | SHAPE_3D,
    GATHERED = PLANAR | SHAPE_CUBE | SHAPE_CUBE_ARRAY,
    FILTERED = GATHERED | SHAPE_3D,
    SOLID = SHAPE_3D | SHAPE_2D_ARRAY | SHAPE_CUBE_ARRAY,
    SOLID_IMAGE = SHAPE_IMAGE_3D | SHAPE_IMAGE_2D_ARRAY,
    IMAGES = SHAPE_IMAGE_2D | SOLID_IMAGE,
    COUNTED = SHAPE_STRUCTURED | SHAPE_APPEND | SHAPE_CONSUME,
};

#define NATIVE(name, domain, signature, glsl, flags)                                               \
    {{name, glsl, NULL, flags}, signature, domain, 0, NULL, NULL},
#define SCALAR_OR_VECTOR(name, domain, signature, scalar, vector)                                  \
    {{name, scalar, vector, 0}, signature, domain, 0, NULL, NULL},
#define FORMULA(name, domain, signature, formula)                                                  \
    {{name, NULL, NULL, 0}, signature, domain, 0, formula, NULL},
#define RULE(name, domain, signature, rule)                                                        \
    {{name, NULL, NULL, 0}, signature, domain, 0, NULL, rule},
#define METHOD(name, shapes, signature, glsl, flags)                                               \
    {{name, glsl, NULL, flags}, signature, ANY, shapes, NULL, NULL},
#define ABSENT(name, shapes, why) {{name, NULL, NULL, 0}, NULL, ANY, shapes, why, NULL},
/* An offset that is constant only once a loop is unrolled moves the coordinates. */
#define MOVED(name, signature, call, offset, level, rest, flags)                                   \
    METHOD(name, SHAPE_2D | SHAPE_3D, signature,                                                   \
           call "($0, $2 + (1.0 * $" #offset ") / textureSize($0, " #level ")" rest ")", flags)    \
    METHOD(name, SHAPE_2D_ARRAY, signature,                                                        \
           call "($0, $2 + vec3($" #offset ", 0) / textureSize($0, " #level ")" rest ")", flags)
#define GATHER_AT(offset, channel) "textureGatherOffset($0, $2, $" #offset ", " channel ")"
#define GATHER(name, channel)                                                                      \
    METHOD(name, GATHERED, "q:Sc", "textureGather($0, $2, " channel ")", OP_READS)                 \
    METHOD(name, PLANAR, "q:ScO", GATHER_AT(3, channel), OP_READS)                                 \
    METHOD(name, PLANAR, "q:ScOOOO",                                                               \
           "$T(" GATHER_AT(3, channel) ".x, " GATHER_AT(4, channel) ".y, " GATHER_AT(              \
               5, channel) ".z, " GATHER_AT(6, channel) ".w)",                                     \
           OP_READS)
#define COMPARE_AT(offset) "textureGatherOffset($0, $2, $3, $" #offset ")"
#define GATHER_COMPARED(name)                                                                      \
    METHOD(name, GATHERED, "4:Sc1", "textureGather($0, $2, $3)", OP_COMPARES)                      \
    METHOD(name, PLANAR, "4:Sc1O", COMPARE_AT(4), OP_COMPARES)                                     \
    METHOD(name, PLANAR, "4:Sc1OOOO",                                                              \
           "vec4(" COMPARE_AT(4) ".x, " COMPARE_AT(5) ".y, " COMPARE_AT(6) ".z, " COMPARE_AT(      \
               7) ".w)",                                                                           \
           OP_COMPARES)
#define SIZE(out, axis, level) "$" #out " = uint(textureSize($0, " #level ")." #axis "), "
#define EXTENT(out, axis) "$" #out " = uint(imageSize($0)." #axis "), "
#define WORD(after) "$0[$1 / 4u + " #after "u]"
#define COUNT(by) "atomicAdd(" COUNTER_PREFIX "$0[0], " #by "u)"
#define LEVELS(out) "$" #out " = uint(textureQueryLevels($0))"

static const Intrinsic INTRINSICS[] = {
#include "language/hlsl/intrinsics_table.h"
};

static bool is_all(const Expr *expr, double value)
{
    bool same = expr->kind == EXPR_CONSTANT;
    for (size_t i = 0; same && i < type_size(expr->type); i++)
        same = isnan(value) ? isnan(expr->values[i]) : expr->values[i] == value;
    return same;
}

static Expr *rule_beside_nan(Checker *checker, const Token *at, Type type, Expr **operands)
{
    (void)checker, (void)at, (void)type;
    return is_all(operands[0], NAN) ? operands[1] : is_all(operands[1], NAN) ? operands[0] : NULL;
}

/* Direct3D's compiler multiplies these out, so shaders count on them for a negative base. */
static Expr *rule_whole_power(Checker *checker, const Token *at, Type type, Expr **operands)
{
    enum { HIGHEST = 15 };
    double power = operands[1]->kind == EXPR_CONSTANT ? operands[1]->values[0] : 0;
    if (operands[0]->kind == EXPR_CONSTANT || !(power >= 1 && power <= HIGHEST) ||
        !is_all(operands[1], trunc(power)))
        return NULL;
    Expr *arguments[] = {operands[0], expr_number(checker, at, type_vector(SCALAR_INT, 1), power)};
    return check_formula(checker, at, "whole_power", type, (Exprs){arguments, 2, 2});
}

static Expr *rule_dot(Checker *checker, const Token *at, Type type, Expr **operands)
{
    Type vector = type_in_shape(type, type_vector(type.scalar, (int)type_size(type)));
    Expr *sides[] = {check_convert(checker, operands[0], vector),
                     check_convert(checker, operands[1], vector)};
    return fold(checker, expr_create(checker, EXPR_PRODUCT, at,
                                     type_in_shape(type, type_vector(type.scalar, 1)), sides, 2));
}

/* The longer of the two sides that meet is cut to the shorter. */
static Expr *rule_mul(Checker *checker, const Token *at, Type type, Expr **operands)
{
    Type a = operands[0]->type, b = operands[1]->type;
    if (!type_is_number(a) || !type_is_number(b))
        return NULL;
    type = type_common(type_in_shape(a, type), type_in_shape(b, type));
    type = type.scalar == SCALAR_BOOL ? type_with_scalar(type, SCALAR_FLOAT) : type;
    if (a.kind == TYPE_SCALAR || b.kind == TYPE_SCALAR)
        return check_convert(
            checker,
            check_binary(checker, at, operator_binary(str_from("*")), operands[0], operands[1]),
            type_in_shape(type, a.kind == TYPE_SCALAR ? b : a));
    uint8_t *down = b.kind == TYPE_MATRIX ? &b.rows : &b.columns;
    a.columns = *down = a.columns < *down ? a.columns : *down;
    Type shape = {TYPE_MATRIX, .rows = a.rows, .columns = b.columns};
    if (a.kind != TYPE_MATRIX || b.kind != TYPE_MATRIX)
        shape = type_vector(type.scalar, b.kind == TYPE_MATRIX ? b.columns : a.rows);
    Expr *sides[] = {check_convert(checker, operands[0], type_in_shape(type, a)),
                     check_convert(checker, operands[1], type_in_shape(type, b))};
    return fold(checker,
                expr_create(checker, EXPR_PRODUCT, at, type_in_shape(type, shape), sides, 2));
}

static Expr *rule_transpose(Checker *checker, const Token *at, Type type, Expr **operands)
{
    static const Operation TRANSPOSE = {"transpose", "transpose($0)", NULL, 0};
    Type turned =
        type_in_shape(type, (Type){TYPE_MATRIX, .rows = type.columns, .columns = type.rows});
    if (type.kind == TYPE_SCALAR)
        return operands[0];
    if (type_is_grid(type) && type.scalar == SCALAR_FLOAT)
        return check_operation(checker, at, &TRANSPOSE, turned, operands, 1);
    Expr *expr = expr_create(checker, EXPR_SWIZZLE, at, turned, operands, 1);
    for (size_t i = 0; i < type_size(type); i++)
        expr->picks[i] = (uint8_t)(i % type.rows * type.columns + i / type.rows);
    return fold(checker, expr);
}

static Type in_domain(Type type, Domain domain)
{
    switch (domain) {
    case FLOATS:
        return type_with_scalar(type, SCALAR_FLOAT);
    case UINTS:
        return type_with_scalar(type, SCALAR_UINT);
    case BOOLS:
        return type_with_scalar(type, SCALAR_BOOL);
    case FLOAT_ONLY:
    case UINT_ONLY:
        return type.scalar == (domain == UINT_ONLY ? SCALAR_UINT : SCALAR_FLOAT) ? type : (Type){0};
    case NUMBERS:
        return type.scalar == SCALAR_BOOL ? type_with_scalar(type, SCALAR_FLOAT) : type;
    case INTEGERS:
        return type.scalar == SCALAR_UINT ? type : type_with_scalar(type, SCALAR_INT);
    default:
        return type;
    }
}

/* The row's T; the error type when the arguments do not fit. */
static Type generic_type(const Intrinsic *row, const Call *call)
{
    Type common = type_vector(SCALAR_FLOAT, 1);
    bool first = true;
    for (size_t i = 0; i < call->arguments.count; i++) {
        char letter = row->signature[2 + i];
        Type type = call->arguments.items[i]->type;
        if (!strchr("TVMG", letter))
            continue;
        if ((letter == 'V' && type_is_grid(type)) || (letter == 'G' && !type_is_grid(type)) ||
            (letter == 'M' && type.rows != type.columns))
            return (Type){0};
        common = type_common(first ? type : common, type);
        first = false;
    }
    return in_domain(common, row->domain);
}

static Type type_of_letter(char letter, Type generic, const Type *texture)
{
    static const char SHAPED[] = {
        [SCALAR_FLOAT] = 'f', [SCALAR_INT] = 'i', [SCALAR_UINT] = 'u', [SCALAR_BOOL] = 'b', 0};
    if (strchr(SHAPED, letter))
        return type_with_scalar(generic, (ScalarKind)(strchr(SHAPED, letter) - SHAPED));
    if (char_is_digit(letter))
        return type_vector(SCALAR_FLOAT, letter - '0');
    if (strchr("sBn>", letter))
        return letter == 's' ? type_in_shape(generic, type_vector(generic.scalar, 1))
                             : type_vector(letter == 'B'   ? SCALAR_BOOL
                                           : letter == 'n' ? SCALAR_INT
                                                           : SCALAR_UINT,
                                           1);
    if (letter == 'v' || !texture)
        return letter == 'v' ? (Type){.kind = TYPE_VOID} : generic;
    if (strchr("XYZ", letter))
        return type_vector(SCALAR_UINT, letter - 'X' + 2);
    if (letter == 'e')
        return texture->kind == TYPE_BUFFER
                   ? *texture->object->element
                   : type_in_shape(*texture, type_vector(texture->scalar, texture->columns));
    if (strchr("tq", letter))
        return type_in_shape(*texture, type_vector(texture->scalar, 4));
    int size = strchr("goO", letter) ? texture->object->axes : texture->object->coordinates;
    return type_vector(strchr("cg", letter) ? SCALAR_FLOAT : SCALAR_INT, size + (letter == 'l'));
}

static bool fits(char letter, const Expr *argument, Type wanted)
{
    if (letter == 'S')
        return argument->type.kind == TYPE_SAMPLER;
    return letter == '*' || (type_conversion_cost(argument->type, wanted) < COST_IMPOSSIBLE &&
                             (letter != 'o' || argument->kind == EXPR_CONSTANT));
}

static Expr *apply_method(Checker *checker, const Call *call, const Intrinsic *row, Expr **operands)
{
    Type texture = call->object->type;
    char result = row->signature[0];
    Expr *expr = check_operation(checker, call->name, &row->operation,
                                 type_of_letter(result, type_vector(SCALAR_UINT, 1), &texture),
                                 operands, 1 + call->arguments.count);
    bool writes = row->operation.flags & OP_WRITES;
    if (writes && !texture.object->writable)
        return check_error(checker, call->name, ID_COMPILE, "%s is read-only",
                           one_of(checker, texture));
    if (writes && checker->owner)
        checker->owner->has_effects = true;
    expr->has_effects |= result == 'v' || writes;
    expr = check_textures(checker, expr);
    Type texel = type_in_shape(texture, type_vector(texture.scalar, texture.columns));
    return result == 't' ? check_convert(checker, expr, texel) : expr;
}

static Expr *apply(Checker *checker, const Call *call, const Intrinsic *row)
{
    if (!row->signature)
        return check_error(checker, call->name, ID_UNSUPPORTED, "'%s' is not supported: %s",
                           row->operation.name, row->formula);
    const char *letters = row->signature + 2;
    size_t count = call->arguments.count;
    Type generic = strlen(letters) == count ? generic_type(row, call) : (Type){0};
    const Type *texture = call->object ? &call->object->type : NULL;
    if (!generic.kind)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!fits(letters[i], call->arguments.items[i],
                  type_of_letter(letters[i], generic, texture)))
            return NULL;
    Expr *all[1 + MAX_ARGUMENTS] = {call->object}, **operands = all + 1;
    for (size_t i = 0; i < count; i++) {
        Expr *argument = call->arguments.items[i];
        Type wanted = type_of_letter(letters[i], generic, texture);
        operands[i] = strchr("S*", letters[i]) ? argument
                      : letters[i] == '>'      ? check_out(checker, argument, wanted, false)
                                               : check_convert(checker, argument, wanted);
    }
    if (exprs_failed(operands, count))
        return expr_failed(checker, call->name);
    if (texture)
        return apply_method(checker, call, row, all);
    if (row->rule)
        return row->rule(checker, call->name, generic, operands);
    if (row->formula)
        return check_formula(checker, call->name, row->formula, generic,
                             (Exprs){operands, count, count});
    if (row->operation.flags & (OP_GROUP | OP_FENCE) && checker->owner)
        checker->owner->has_effects = true;
    return check_operation(checker, call->name, &row->operation,
                           type_of_letter(row->signature[0], generic, NULL), operands, count);
}

static bool belongs_to(const Intrinsic *row, const Type *texture)
{
    return texture ? row->shapes & texture->object->shape : !row->shapes;
}

static bool is_named(const Intrinsic *row, Str name)
{
    return row->operation.name[0] == name.ptr[0] && str_is(name, row->operation.name);
}

Expr *check_intrinsic(Checker *checker, const Call *call)
{
    Expr *expr = NULL;
    if (atomic_exists(call->name->text))
        return check_atomic(checker, call);
    for (const Intrinsic *row = INTRINSICS; row < INTRINSICS + COUNT_OF(INTRINSICS) && !expr; row++)
        if (is_named(row, call->name->text) &&
            belongs_to(row, call->object ? &call->object->type : NULL))
            expr = apply(checker, call, row);
    return expr;
}

bool intrinsic_exists(Str name)
{
    for (const Intrinsic *row = INTRINSICS; !row->shapes; row++)
        if (is_named(row, name))
            return true;
    return atomic_exists(name);
}

void intrinsic_list_names(Arena *arena, const Type *texture, Names *names)
{
    if (!texture || texture->object->shape == SHAPE_BYTES)
        atomic_list_names(arena, names);
    for (const Intrinsic *row = INTRINSICS; row < INTRINSICS + COUNT_OF(INTRINSICS); row++)
        if (belongs_to(row, texture))
            VEC_PUSH(arena, *names, row->operation.name);
}
