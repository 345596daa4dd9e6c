#include "language/hlsl/access.h"

#include "language/hlsl/fold.h"

Expr *check_this(Checker *checker, const Token *at)
{
    const Symbol *owner = checker->owner;
    return owner && owner->is_method ? check_variable(checker, at, owner->parameters.items[0])
                                     : NULL;
}

Expr *check_variable(Checker *checker, const Token *at, Symbol *symbol)
{
    Str name = symbol->self.name;
    if (symbol->kind == SYMBOL_MEMBER) {
        Expr *object = check_this(checker, at);
        return object ? check_member(checker, at, object)
                      : check_error(checker, at, ID_COMPILE, "the member '%.*s' needs an object",
                                    STR_ARG(name));
    }
    checker->complete(checker, symbol);
    if (symbol->faults)
        return expr_failed(checker, at);
    if (symbol->state == SYMBOL_CHECKING)
        return check_error(checker, at, ID_COMPILE, "the value of '%.*s' depends on itself",
                           STR_ARG(name));
    if (symbol_is_fixed(symbol) && symbol->value->kind == EXPR_CONSTANT)
        return expr_constant(checker, at, symbol->value->type, symbol->value->values);
    if (symbol->function && symbol->function != checker->owner)
        return check_error(checker, at, ID_COMPILE,
                           "'%.*s' belongs to the function around this one", STR_ARG(name));
    if (type_innermost(symbol->self.type).kind == TYPE_OPAQUE)
        return check_error(checker, at, ID_UNSUPPORTED, "'%.*s' is %s, which is not supported",
                           STR_ARG(name), one_of(checker, symbol->self.type));
    if (type_is_storage(type_innermost(symbol->self.type)) &&
        (symbol->self.type.kind == TYPE_ARRAY ||
         (symbol->kind != SYMBOL_UNIFORM && symbol->kind != SYMBOL_PARAMETER)))
        return check_error(checker, at, ID_UNSUPPORTED,
                           "'%.*s' is %s; a buffer or an image must be a global or a parameter, "
                           "and no array",
                           STR_ARG(name), one_of(checker, symbol->self.type));
    symbol->loose_uses += symbol->kind == SYMBOL_PARAMETER;
    Expr *expr = expr_create(checker, EXPR_VARIABLE, at, symbol->self.type, NULL, 0);
    expr->symbol = symbol;
    return expr;
}

static Expr *member_at(Checker *checker, const Token *at, Expr *object, size_t index)
{
    if (type_is_storage(type_innermost(type_part(object->type, index))))
        return check_error(checker, at, ID_UNSUPPORTED,
                           "a buffer or an image cannot be a member of a struct");
    Expr *expr = expr_create(checker, EXPR_MEMBER, at, type_part(object->type, index), &object, 1);
    expr->member = index;
    return fold(checker, expr);
}

static Expr *struct_member(Checker *checker, const Token *name, Expr *object)
{
    const Struct *structure = object->type.structure;
    const Field *field = struct_field(structure, name->text);
    for (size_t i = 0; field && i < structure->fields.count; i++)
        if (field == &structure->fields.items[i])
            return member_at(checker, name, object, i);
    if (field)
        return check_member(checker, name, member_at(checker, name, object, 0));
    Symbol *shared = table_find(structure->table, name->text, 1 << SYMBOL_STATIC, SIZE_MAX);
    if (shared)
        return check_variable(checker, name, shared);
    Names known = {0};
    VEC_EACH (other, structure->fields)
        VEC_PUSH(checker->arena, known, str_dup(checker->arena, other->name));
    return check_error(checker, name, ID_COMPILE, "'%.*s' has no member '%.*s'%s",
                       STR_ARG(structure->name), STR_ARG(name->text),
                       names_suggest(checker->arena, &known, str_dup(checker->arena, name->text)));
}

/* These two give the number of picks, or 0. */
static size_t read_vector_swizzle(Str name, Type type, uint8_t *picks)
{
    const char *letters = strchr("xyzw", name.ptr[0])   ? "xyzw"
                          : strchr("rgba", name.ptr[0]) ? "rgba"
                                                        : "stpq";
    for (size_t i = 0; i < name.len; i++) {
        const char *letter = strchr(letters, name.ptr[i]);
        if (i == 4 || !letter || letter - letters >= type.columns)
            return 0;
        picks[i] = (uint8_t)(letter - letters);
    }
    return name.len;
}

/* `_m00_m11` counts from 0, and `_11_22` from 1. */
static size_t read_matrix_swizzle(Str name, Type type, uint8_t *picks)
{
    size_t count = 0;
    while (name.len) {
        bool from_zero = str_starts_with(name, "_m");
        size_t length = from_zero ? 4 : 3;
        if (count == 4 || name.len < length || name.ptr[0] != '_')
            return 0;
        unsigned row = (unsigned)(name.ptr[length - 2] - (from_zero ? '0' : '1'));
        unsigned column = (unsigned)(name.ptr[length - 1] - (from_zero ? '0' : '1'));
        if (row >= type.rows || column >= type.columns)
            return 0;
        picks[count++] = (uint8_t)(row * type.columns + column);
        name = (Str){name.ptr + length, name.len - length};
    }
    return count;
}

Expr *check_member(Checker *checker, const Token *name, Expr *object)
{
    Type type = object->type;
    if (!type.kind)
        return object;
    if (type.kind == TYPE_STRUCT)
        return struct_member(checker, name, object);
    if (type.kind == TYPE_ARRAY && str_is(name->text, "Length"))
        return expr_number(checker, name, type_vector(SCALAR_UINT, 1), type.count);
    uint8_t picks[4];
    /* Whether fxc takes a result of one row for a matrix depends even on its operands' `const`. */
    bool either = type.rows == 1 && (object->kind == EXPR_OPERATION || object->kind == EXPR_CALL ||
                                     object->kind == EXPR_CONSTANT);
    bool as_matrix = either ? name->text.ptr[0] == '_' : type.kind == TYPE_MATRIX;
    size_t count = !type_is_number(type) ? 0
                   : as_matrix           ? read_matrix_swizzle(name->text, type, picks)
                                         : read_vector_swizzle(name->text, type, picks);
    if (!count)
        return check_error(checker, name, ID_COMPILE, "%s has no '.%.*s'", one_of(checker, type),
                           STR_ARG(name->text));
    Expr *expr = expr_create(checker, EXPR_SWIZZLE, name,
                             type_in_shape(type, type_vector(type.scalar, (int)count)), &object, 1);
    memcpy(expr->picks, picks, count);
    return fold(checker, expr);
}

/* `v.zx[i]` is `v[int2(2, 0)[i]]`, which GLSL can assign to. */
static Expr *index_through_swizzle(Checker *checker, const Token *at, Expr *swizzle, Expr *index)
{
    double picks[NUMBER_MAX_SIZE];
    bool in_order = true;
    for (size_t i = 0; i < swizzle->type.columns; i++) {
        picks[i] = swizzle->picks[i];
        in_order &= swizzle->picks[i] == i;
    }
    Type table = type_with_scalar(swizzle->type, SCALAR_INT);
    if (!in_order)
        index = check_index(checker, at, expr_constant(checker, at, table, picks), index);
    return check_index(checker, at, swizzle->operands[0], index);
}

Expr *check_index(Checker *checker, const Token *at, Expr *object, Expr *index)
{
    Type type = object->type;
    if (type.kind == TYPE_BUFFER && type.object->shape & (SHAPE_STRUCTURED | SHAPE_TYPED))
        return expr_create(
            checker, EXPR_INDEX, at, *type.object->element,
            (Expr *[]){object, check_convert(checker, index, type_vector(SCALAR_UINT, 1))}, 2);
    if (type.kind == TYPE_SCALAR)
        object = check_convert(checker, object,
                               type_in_shape(type, (Type){TYPE_VECTOR, .rows = 1, .columns = 1}));
    else if (type.kind && type.kind != TYPE_ARRAY && !type_is_number(type))
        return check_error(checker, at, ID_COMPILE, "%s cannot be indexed", one_of(checker, type));
    bool is_unsigned = index->type.scalar == SCALAR_UINT;
    index = check_convert(checker, index, type_vector(is_unsigned ? SCALAR_UINT : SCALAR_INT, 1));
    if (!type.kind || !index->type.kind)
        return expr_failed(checker, at);
    if (index->kind == EXPR_CONSTANT) {
        double value = index->values[0];
        if (value < 0 || value >= (double)type_part_count(object->type))
            return check_error(checker, index->at, ID_COMPILE, "the index %.0f is outside %s",
                               value, one_of(checker, type));
    } else if (object->kind == EXPR_SWIZZLE && object->operands[0]->type.kind == TYPE_VECTOR &&
               type.kind == TYPE_VECTOR) {
        return index_through_swizzle(checker, at, object, index);
    }
    return fold(checker, expr_create(checker, EXPR_INDEX, at, type_part(object->type, 0),
                                     (Expr *[]){object, index}, 2));
}

/* Why the expression is no place, or NULL. */
static const char *place_fault(const Expr *expr)
{
    if (type_is_storage(expr->type) ||
        (type_innermost(expr->type).kind == TYPE_TEXTURE && expr_uniform_texture(expr)))
        return "the engine binds it";
    for (; expr->kind >= EXPR_MEMBER && expr->kind <= EXPR_CONVERT; expr = expr->operands[0]) {
        const Expr *inner = expr->operands[0];
        unsigned seen = 0;
        for (size_t i = 0; expr->kind == EXPR_SWIZZLE && i < type_size(expr->type); i++) {
            if (seen >> expr->picks[i] & 1)
                return "its swizzle names a component twice";
            seen |= 1U << expr->picks[i];
        }
        bool keeps_components = type_is_number(expr->type) && type_is_number(inner->type) &&
                                expr->type.scalar == inner->type.scalar &&
                                type_size(expr->type) <= type_size(inner->type);
        if (expr->kind == EXPR_CONVERT && !keeps_components && !type_same(expr->type, inner->type))
            return "it is the result of a cast";
        if (expr->kind == EXPR_INDEX && expr->operands[1]->kind != EXPR_CONSTANT &&
            (inner->kind == EXPR_SWIZZLE || inner->kind == EXPR_CONVERT))
            return "it indexes a matrix swizzle or a cast by a variable";
    }
    expr = expr_is_texel(expr) ? expr->operands[0] : expr;
    if (expr->kind != EXPR_VARIABLE)
        return expr->kind == EXPR_CONSTANT ? "it is a constant" : "it is no variable";
    const Symbol *symbol = expr->symbol;
    if (type_is_storage(expr->type))
        return expr->type.object->writable ? NULL : "it is read-only";
    if (symbol->kind == SYMBOL_UNIFORM)
        return NULL;
    if (symbol->kind == SYMBOL_SWITCH)
        return "it is a keyword";
    return symbol->self.qualifiers & IS_CONST ? "it is const" : NULL;
}

bool check_written(Checker *checker, const Token *at, const Expr *place)
{
    if (!place->type.kind)
        return false;
    const char *fault = place_fault(place);
    if (fault) {
        check_error(checker, at, ID_COMPILE, "this cannot be assigned to: %s", fault);
        return false;
    }
    Symbol *root = expr_root(place);
    if (root->kind == SYMBOL_PARAMETER && !type_is_storage(root->self.type))
        root->is_written = true;
    else if (root->kind != SYMBOL_LOCAL && checker->owner)
        checker->owner->has_effects = true;
    return true;
}

static bool derives_from(Type type, Type base)
{
    return type.kind == TYPE_STRUCT && base.kind == TYPE_STRUCT && !type_same(type, base) &&
           type_conversion_cost(type, base) < COST_OF_CUTTING;
}

static Expr *converted(Checker *checker, const Token *at, Expr *value, Type to)
{
    while (derives_from(value->type, to))
        value = member_at(checker, at, value, 0);
    if (type_identical(value->type, to) || (to.kind && value->type.kind >= TYPE_TEXTURE))
        return value;
    return fold(checker, expr_create(checker, EXPR_CONVERT, at, to, &value, 1));
}

Expr *check_convert(Checker *checker, Expr *value, Type to)
{
    bool clears = value->kind == EXPR_CONSTANT && type_is_single(value->type) &&
                  value->values[0] == 0 && type_can_cast(value->type, to);
    if (type_conversion_cost(value->type, to) >= COST_IMPOSSIBLE && !clears)
        return check_error(checker, value->at, ID_COMPILE, "%s does not convert to %s",
                           one_of(checker, value->type), one_of(checker, to));
    return converted(checker, value->at, value, to);
}

Expr *check_cast(Checker *checker, const Token *at, Expr *value, Type to)
{
    if (!type_can_cast(value->type, to))
        return check_error(checker, at, ID_COMPILE, "%s cannot be cast to %s",
                           one_of(checker, value->type), one_of(checker, to));
    return converted(checker, at, value, to);
}

/* SIZE_MAX after an error. */
static size_t total_size(Checker *checker, Type type, Exprs items)
{
    size_t size = 0;
    VEC_EACH (item, items) {
        Type given = (*item)->type;
        if (given.kind == TYPE_VOID || (type_is_number(type) && given.kind >= TYPE_TEXTURE))
            *item = check_error(checker, (*item)->at, ID_COMPILE, "%s cannot be part of %s",
                                one_of(checker, given), one_of(checker, type));
        size += type_size(given);
    }
    return !type.kind || exprs_failed(items.items, items.count) ? SIZE_MAX : size;
}

Expr *check_construct(Checker *checker, const Token *at, Type type, Exprs arguments)
{
    if (!type_is_number(type))
        return check_list(checker, at, type, arguments);
    size_t size = total_size(checker, type, arguments), wanted = type_size(type);
    if (size == SIZE_MAX)
        return expr_failed(checker, at);
    if (arguments.count == 1 && type_can_cast(arguments.items[0]->type, type))
        return converted(checker, at, arguments.items[0], type);
    /* As in Cg, the last argument may run over. */
    if (size < wanted || size - type_size(arguments.items[arguments.count - 1]->type) >= wanted)
        return check_error(checker, at, ID_COMPILE, "this gives %zu components, and %s has %zu",
                           size, one_of(checker, type), wanted);
    return fold(checker,
                expr_create(checker, EXPR_CONSTRUCT, at, type, arguments.items, arguments.count));
}

Expr *check_list(Checker *checker, const Token *at, Type type, Exprs items)
{
    size_t size = total_size(checker, type, items);
    if (size == SIZE_MAX)
        return expr_failed(checker, at);
    if (type.kind == TYPE_ARRAY && !type.count) {
        size_t element = type_size(*type.element);
        if (!element || !size || size % element || size > TYPE_MAX_SIZE)
            return check_error(checker, at, ID_COMPILE,
                               "a list of %zu components does not fill an array of %s", size,
                               text_of(checker, *type.element));
        type.count = (uint32_t)(size / element);
    }
    if (type.kind == TYPE_VOID || type.kind >= TYPE_TEXTURE)
        return check_error(checker, at, ID_COMPILE, "%s cannot be made from a list",
                           one_of(checker, type));
    /* Direct3D wants the exact number. Cg also takes a value for each part, or any number. */
    bool by_parts = size != type_size(type) && items.count == type_part_count(type);
    for (size_t i = 0; by_parts && i < items.count; i++)
        items.items[i] = check_convert(checker, items.items[i], type_part(type, i));
    if (!by_parts && size > type_size(type))
        check_warning(checker, at, ID_COMPILE, "this list has %zu components, and %s takes %zu",
                      size, one_of(checker, type), type_size(type));
    if (!by_parts && size == 1 && items.count == 1 && type_is_number(type))
        return check_convert(checker, items.items[0], type);
    return fold(checker, expr_create(checker, EXPR_CONSTRUCT, at, type, items.items, items.count));
}

bool check_integer(Checker *checker, Expr *value, const char *what, int64_t *integer)
{
    value = check_convert(checker, value, type_vector(SCALAR_INT, 1));
    if (value->kind == EXPR_CONSTANT)
        *integer = (int64_t)value->values[0];
    else if (value->type.kind)
        check_error(checker, value->at, ID_COMPILE, "%s must be a constant", what);
    return value->kind == EXPR_CONSTANT;
}
