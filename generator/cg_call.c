/* Calls: the types that intrinsics give, and the choice among overloads. */
#include "generator/cg_walk.h"

#include "language/expression.h"

typedef enum { SHAPE_OF_ARGUMENTS, SHAPE_SCALAR, SHAPE_THREE = 3, SHAPE_FOUR } Shape;

/* Each converts its arguments to one shape. SCALAR_TEXTURE stands for the arguments' own scalar. */
static const struct {
    const char *names;
    ScalarKind scalar;
    Shape shape;
} INTRINSICS[] = {
    {"acos asin atan atan2 ceil cos cosh ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees "
     "exp exp2 faceforward floor fmod frac frexp fwidth ldexp lerp log log10 log2 modf normalize "
     "pow radians rcp reflect refract round rsqrt saturate sin sincos sinh smoothstep sqrt step "
     "tan tanh trunc asfloat f16tof32",
     SCALAR_FLOAT, SHAPE_OF_ARGUMENTS},
    {"abs clamp mad max min firstbithigh firstbitlow", SCALAR_TEXTURE, SHAPE_OF_ARGUMENTS},
    {"sign asint", SCALAR_INT, SHAPE_OF_ARGUMENTS},
    {"asuint countbits reversebits f32tof16", SCALAR_UINT, SHAPE_OF_ARGUMENTS},
    {"isfinite isinf isnan", SCALAR_BOOL, SHAPE_OF_ARGUMENTS},
    {"determinant distance length", SCALAR_FLOAT, SHAPE_SCALAR},
    {"dot", SCALAR_TEXTURE, SHAPE_SCALAR},
    {"all any", SCALAR_BOOL, SHAPE_SCALAR},
    {"cross", SCALAR_FLOAT, SHAPE_THREE},
    {"dst lit", SCALAR_FLOAT, SHAPE_FOUR},
};

enum { NOT_VIABLE = 1 << 20, COST_SCALAR = 1, COST_SPLAT = 16, COST_TRUNCATION = 256 };
enum { MAX_WHOLE_POWER = 15 };

typedef struct {
    Str name;
    size_t at; /* of the name, in the output */
    Exprs arguments;
} Call;

static Call read_call(Walk *walk)
{
    Call call = {walk->in.items[walk->at].text, walk->out.count, {0}};
    walk_take(walk);
    walk_take(walk);
    if (!walk_is(walk, ")")) {
        do {
            Expr argument = walk_expression(walk);
            VEC_PUSH(walk->arena, call.arguments, argument);
        } while (walk_accept(walk, ","));
    }
    walk_accept(walk, ")");
    return call;
}

static int conversion_cost(Expr argument, Type wanted)
{
    Type given = argument.type;
    if ((!given.value && !given.structure) || (!wanted.value && !wanted.structure))
        return 0;
    const ValueType *from = number_of(argument), *to = number_of((Expr){.type = wanted});
    if (!from || !to) {
        bool same = given.value && wanted.value
                        ? text_equal(spelling_of(given.value), spelling_of(wanted.value))
                        : given.structure == wanted.structure;
        return same && given.dimensions == wanted.dimensions ? 0 : NOT_VIABLE;
    }
    int cost = from->scalar == to->scalar ? 0
                                          : COST_SCALAR * (from->scalar == SCALAR_FLOAT ? 3
                                                           : to->scalar == SCALAR_FLOAT ? 2
                                                                                        : 1);
    int lost = from->rows * from->columns - to->rows * to->columns;
    if (from->rows == to->rows && from->columns == to->columns)
        return cost;
    if (is_scalar(from))
        return cost + COST_SPLAT - 4 * lost;
    bool fits = to->rows <= from->rows && to->columns <= from->columns &&
                (is_scalar(to) || is_matrix(from) == is_matrix(to));
    return fits ? cost + COST_TRUNCATION + 4 * lost : NOT_VIABLE;
}

static int call_cost(Walk *walk, const Call *call, const Decl *function)
{
    size_t count = call->arguments.count;
    if (!walk_spend(walk, 10 + 10 * count) || function->kind != DECL_FUNCTION ||
        count > function->fields.count ||
        (count < function->fields.count && !function->fields.items[count].initialiser.count))
        return NOT_VIABLE;
    int cost = 0;
    for (size_t i = 0; i < count && cost < NOT_VIABLE; i++)
        cost += conversion_cost(call->arguments.items[i],
                                walk_field_type(walk, &function->fields.items[i]));
    return cost;
}

typedef struct {
    const Decl *function;
    int cost, viable;
} Choice;

/* Of equally good ones the first wins, and the user's come before the library's. */
static Choice choose_overload(Walk *walk, const Call *call)
{
    Choice choice = {.cost = NOT_VIABLE};
    const Decls *scopes[] = {walk->unit->decls, walk->unit->library->decls};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        DeclList named = decls_named(scopes[i], call->name);
        VEC_EACH (function, named) {
            bool ahead = i == 0 && (*function)->index > walk->index;
            int cost = ahead ? NOT_VIABLE : call_cost(walk, call, *function);
            choice.viable += cost < NOT_VIABLE;
            if (cost < choice.cost)
                choice = (Choice){*function, cost, choice.viable};
        }
    }
    return choice;
}

/* The compiler finds a call ambiguous as soon as two overloads need a conversion, and cuts no
 * vector down to a scalar. */
static Type call_function(Walk *walk, const Call *call, Choice choice, bool has_rivals)
{
    bool certain = true;
    VEC_EACH (argument, call->arguments)
        certain &= !has_rivals || argument->type.value || argument->type.structure;
    for (size_t i = call->arguments.count; i-- > 0;) {
        const Field *parameter = &choice.function->fields.items[i];
        Expr argument = call->arguments.items[i];
        Type wanted = walk_field_type(walk, parameter);
        if (parameter->out)
            walk_mark_written(walk, argument);
        else if (certain && (has_rivals || conversion_cost(argument, wanted) >= COST_SPLAT))
            walk_cast(walk, argument, number_of((Expr){.type = wanted}));
    }
    return certain ? walk_field_type(walk, &choice.function->self) : (Type){0};
}

/* The longer of the two sides that meet is cut to the shorter. */
static const ValueType *call_mul(Walk *walk, Expr left, Expr right)
{
    const ValueType *a = number_of(left), *b = number_of(right);
    if (!a || !b)
        return NULL;
    if (is_scalar(a) || is_scalar(b)) {
        walk_cast(walk, right, with_scalar(b, SCALAR_FLOAT));
        walk_cast(walk, left, with_scalar(a, SCALAR_FLOAT));
        return with_scalar(common_type(a, b), SCALAR_FLOAT);
    }
    int across = is_matrix(a) ? a->columns : a->rows;
    int inner = across < b->rows ? across : b->rows;
    walk_cast(walk, right, type_shaped(SCALAR_FLOAT, inner, b->columns));
    walk_cast(walk, left,
              is_matrix(a) ? type_shaped(SCALAR_FLOAT, a->rows, inner)
                           : type_shaped(SCALAR_FLOAT, inner, 1));
    return is_matrix(a) ? type_shaped(SCALAR_FLOAT, a->rows, b->columns)
                        : type_shaped(SCALAR_FLOAT, b->columns, 1);
}

/* Direct3D's compiler multiplies these out, so shaders count on them for a negative base. */
static bool is_whole_power(const Walk *walk, const Call *call)
{
    if (!str_is(call->name, "pow") || call->arguments.count != 2 ||
        call->arguments.items[0].constant)
        return false;
    Expr exponent = call->arguments.items[1];
    double value;
    return expression_evaluate(span_slice(SPAN_OF(walk->out), exponent.start, exponent.end),
                               &value) &&
           value >= 1 && value <= MAX_WHOLE_POWER && value == (int)value;
}

/* What to call for an intrinsic that the compiler gets wrong or lacks; else NULL. */
static const char *stand_in(const Walk *walk, const Call *call, const ValueType *type)
{
    if (type && is_matrix(type) && str_in(call->name, "fmod lerp"))
        return text_format(walk->arena, "mg_%s_%s",
                           str_is(call->name, "fmod") ? "remainder" : "lerp", spelling_of(type));
    if (str_in(call->name, "fmod ldexp"))
        return str_is(call->name, "fmod") ? "mg_remainder" : "mg_ldexp";
    if (type && is_scalar(type) && str_in(call->name, "all any normalize"))
        return str_is(call->name, "normalize") ? "mg_normalize" : "bool";
    return NULL;
}

/* Scalars are left to the compiler where it spreads them by itself, to keep the source readable. */
static const ValueType *argument_type(const Call *call, size_t index, const ValueType *common)
{
    Expr argument = call->arguments.items[index];
    const ValueType *type = number_of(argument);
    if (index == 2 && str_is(call->name, "refract"))
        return type_named("float");
    if (!is_scalar(type) || str_in(call->name, "cross distance dot faceforward reflect refract"))
        return common;
    return argument.constant && type->scalar != SCALAR_BOOL ? type
                                                            : with_scalar(type, common->scalar);
}

static void convert_arguments(Walk *walk, const Call *call, const ValueType *common)
{
    if (common && !is_matrix(common) && is_whole_power(walk, call)) {
        walk_cast(walk, call->arguments.items[1], type_named("int"));
        walk_cast(walk, call->arguments.items[0], common);
        walk_replace(walk, call->at, "mg_whole_power");
        return;
    }
    const char *function = stand_in(walk, call, common);
    /* Once the user overloads an intrinsic, the compiler spreads no scalar for it. */
    bool exact = function || decls_find(walk->unit->decls, call->name, DECL_FUNCTION);
    for (size_t i = call->arguments.count; i-- > 0;) {
        if (i && str_in(call->name, "sincos modf frexp"))
            walk_mark_written(walk, call->arguments.items[i]);
        else if (common)
            walk_cast(walk, call->arguments.items[i],
                      exact ? common : argument_type(call, i, common));
    }
    if (function)
        walk_replace(walk, call->at, function);
}

static const ValueType *call_intrinsic(Walk *walk, const Call *call, size_t row)
{
    const ValueType *common = number_of(call->arguments.items[0]);
    VEC_EACH (argument, call->arguments)
        common = common_type(common, number_of(*argument));
    ScalarKind scalar = INTRINSICS[row].scalar;
    bool reads_bits = str_in(call->name, "asfloat f16tof32");
    if (scalar == SCALAR_FLOAT && !reads_bits)
        common = with_scalar(common, SCALAR_FLOAT);
    else if (str_in(call->name, "all any") && !is_matrix(common))
        common = with_scalar(common, SCALAR_BOOL);
    else if (scalar == SCALAR_TEXTURE && common && common->scalar == SCALAR_BOOL)
        common = with_scalar(common, SCALAR_INT);
    convert_arguments(walk, call,
                      str_is(call->name, "cross") && common ? type_named("vec3") : common);
    if (scalar == SCALAR_TEXTURE)
        scalar = common ? common->scalar : scalar;
    return INTRINSICS[row].shape == SHAPE_OF_ARGUMENTS
               ? with_scalar(common, scalar)
               : type_shaped(scalar, (int)INTRINSICS[row].shape, 1);
}

static Type call_builtin(Walk *walk, const Call *call, size_t row)
{
    const Expr *arguments = call->arguments.items;
    const ValueType *first = call->arguments.count ? number_of(arguments[0]) : NULL;
    if (call->arguments.count && row < COUNT_OF(INTRINSICS))
        return (Type){.value = call_intrinsic(walk, call, row)};
    if (call->arguments.count == 2 && str_is(call->name, "mul"))
        return (Type){.value = call_mul(walk, arguments[0], arguments[1])};
    if (first && str_is(call->name, "transpose"))
        return (Type){.value = type_shaped(first->scalar, first->columns, first->rows)};
    return (Type){0};
}

Expr walk_call(Walk *walk)
{
    Call call = read_call(walk);
    Expr expr = {.type = walk_type_named(walk, call.name), .start = call.at};
    if (expr.type.value) {
        expr.constant = true;
        VEC_EACH (argument, call.arguments)
            expr.constant &= argument->constant;
    } else if (!walk->stopped) {
        size_t row = 0;
        while (row < COUNT_OF(INTRINSICS) && !str_in(call.name, INTRINSICS[row].names))
            row++;
        bool builtin = row < COUNT_OF(INTRINSICS) || str_in(call.name, "mul transpose");
        Choice choice = choose_overload(walk, &call);
        /* A user's overload of an intrinsic is meant where its shapes fit. */
        if (choice.function && (!builtin || choice.cost < COST_SPLAT))
            expr.type = call_function(walk, &call, choice, builtin || choice.viable > 1);
        else
            expr.type = call_builtin(walk, &call, row);
    }
    expr.end = walk->out.count;
    return expr;
}

Type walk_method(Walk *walk, Type object)
{
    Call call = read_call(walk);
    if (!object.value || !type_is_texture(object.value) || walk->stopped)
        return (Type){0};
    if (str_is(call.name, "GetDimensions")) {
        /* The forms that also give the number of levels start with the level to ask about. */
        size_t sizes = str_in(str_from(spelling_of(object.value)), "Texture2D TextureCube") ? 2 : 3;
        for (size_t i = call.arguments.count > sizes; i < call.arguments.count; i++)
            walk_mark_written(walk, call.arguments.items[i]);
    }
    bool flat = text_equal(spelling_of(object.value), "Texture2D");
    if (str_starts_with(call.name, "Sample") && call.arguments.count > 1)
        walk_cast(walk, call.arguments.items[1], type_shaped(SCALAR_FLOAT, flat ? 2 : 3, 1));
    if (str_starts_with(call.name, "SampleCmp") || str_starts_with(call.name, "Calculate"))
        return (Type){.value = type_named("float")};
    bool whole = !object.texel || str_starts_with(call.name, "Gather");
    return (Type){.value = whole ? type_named("vec4") : object.texel};
}
