#include "language/glsl/write_expression.h"

#include "interface/names.h"
#include "language/glsl/precision.h"

/* Where a value is. In GLSL that is one expression, or else one for each scalar. */
typedef struct Place {
    Piece whole; /* without text when it is scattered */
    Piece scalars[NUMBER_MAX_SIZE];
    Piece matrix; /* that it is a row of */
    const char *row;
    const char *store; /* the step that puts a texel back in its image, or NULL */
} Place;

static const char *variable_name(Writer *writer, const Symbol *symbol)
{
    const External *external = reach_external(writer->reach, symbol);
    for (size_t i = 0; writer->copy.function && i < writer->copy.function->parameters.count; i++)
        if (writer->copy.function->parameters.items[i] == symbol && writer->copy.given[i])
            return writer->copy.given[i];
    return external ? external->name : naming_get(writer->naming, symbol);
}

/* Whether GLSL has this texture itself, and not its number. */
static bool is_bound(const Expr *expr)
{
    return expr->type.kind == TYPE_TEXTURE &&
           (expr_uniform_texture(expr) ||
            (expr->kind == EXPR_VARIABLE && expr->symbol->kind == SYMBOL_PARAMETER &&
             !expr->symbol->loose_uses));
}

static Piece write_variable(Writer *writer, const Expr *expr)
{
    const External *external = reach_external(writer->reach, expr->symbol);
    Piece piece = {variable_name(writer, expr->symbol), expr->type, true};
    for (size_t i = 0; is_bound(expr) && i < writer->reach->externals.count; i++)
        if (writer->reach->externals.items[i] == external)
            piece.text = text_format(writer->arena, "%zu", i);
    return piece;
}

static Piece place_read(Writer *writer, const Place *place)
{
    return place->whole.text ? place->whole
                             : piece_from_scalars(writer, place->whole.type, place->scalars);
}

static void place_write(Writer *writer, Steps *steps, const Place *place, Piece value)
{
    if (place->whole.text) {
        steps_assign(steps, place->whole.text, value);
    } else {
        value = piece_copy(writer, steps, value);
        for (size_t i = 0; i < type_size(value.type); i++)
            steps_assign(steps, place->scalars[i].text, piece_scalar(writer, value, i));
    }
    if (place->store)
        buf_format(steps, "%s, ", place->store);
}

static Piece place_scalar(Writer *writer, const Place *place, size_t index)
{
    return place->whole.text ? piece_scalar(writer, place->whole, index) : place->scalars[index];
}

static void make_plain(Writer *writer, Steps *steps, Place *place)
{
    place->whole = piece_hold(writer, steps, place_read(writer, place));
}

static void pick(Writer *writer, Steps *steps, Place *place, Type type, const uint8_t *picks)
{
    Type from = place->whole.type;
    size_t count = type_size(type);
    place->row = NULL;
    if (place->whole.text && !type_is_grid(from) && !type_is_single(from)) {
        char letters[5] = {0};
        for (size_t i = 0; i < count; i++)
            letters[i] = "xyzw"[picks[i]];
        place->whole = (Piece){text_format(writer->arena, "%s.%s", place->whole.text, letters),
                               type, place->whole.is_plain};
        return;
    }
    if (place->whole.text)
        make_plain(writer, steps, place);
    Piece scalars[NUMBER_MAX_SIZE] = {0};
    for (size_t i = 0; i < count; i++)
        scalars[i] = place_scalar(writer, place, picks[i]);
    memcpy(place->scalars, scalars, sizeof scalars);
    place->whole = (Piece){count == 1 ? scalars[0].text : NULL, type, true};
}

static void index_into(Writer *writer, Steps *steps, Place *place, const Expr *expr, bool fixed)
{
    const Expr *given = expr->operands[1];
    Type from = place->whole.type, type = expr->type;
    if (given->kind == EXPR_CONSTANT && type_is_number(from) && !type_is_grid(from)) {
        uint8_t picks[4] = {0};
        for (size_t i = 0; i < type_size(type); i++)
            picks[i] = (uint8_t)((size_t)given->values[0] * type_size(type) + i);
        pick(writer, steps, place, type, picks);
        return;
    }
    if (!place->row && !(place->whole.text && place->whole.is_plain))
        make_plain(writer, steps, place);
    Piece index = write_expression(writer, given);
    index = fixed && given->kind != EXPR_CONSTANT ? piece_copy(writer, steps, index)
                                                  : piece_hold(writer, steps, index);
    if (place->row) {
        place->whole = piece_element(writer, place->matrix, place->row, index.text);
        place->row = NULL;
    } else if (from.kind == TYPE_MATRIX) {
        *place = (Place){{NULL, type, true}, .matrix = place->whole, .row = index.text};
        for (size_t i = 0; i < type.columns; i++)
            place->scalars[i] = piece_element(writer, place->matrix, place->row,
                                              text_format(writer->arena, "%zu", i));
    } else if (!type_is_single(from)) {
        place->whole.text = text_format(writer->arena, "%s[%s]", place->whole.text, index.text);
    }
    place->whole.type = type;
}

/* The place is a copy of the texel; or without `loads`, what is to replace it. */
static void locate_texel(Writer *writer, Steps *steps, const Expr *texel, bool loads, Place *place)
{
    static const char *const PADDING[] = {", 0, 0, 1", ", 0, 1", ", 1", ""};
    const char *image = variable_name(writer, texel->operands[0]->symbol),
               *at = piece_copy(writer, steps, write_expression(writer, texel->operands[1])).text;
    Type type = texel->type;
    Piece old =
        piece_format(writer, type, "%s(imageLoad(%s, %s))", glsl_type(writer, type), image, at);
    place->whole = loads ? piece_copy(writer, steps, old) : piece_temporary(writer, type, false);
    place->store = text_format(writer->arena, "imageStore(%s, %s, %s(%s%s))", image, at,
                               glsl_type(writer, type_vector(type.scalar, 4)), place->whole.text,
                               PADDING[type.columns - 1]);
}

/* With `fixed` the expression is assigned to, and its indices keep the values that they have now.
 */
static void locate(Writer *writer, Steps *steps, const Expr *expr, bool fixed, Place *place)
{
    if (fixed && expr_is_texel(expr)) {
        locate_texel(writer, steps, expr, true, place);
        return;
    }
    if (expr->kind < EXPR_MEMBER || expr->kind > (fixed ? EXPR_CONVERT : EXPR_SWIZZLE)) {
        place->whole = write_expression(writer, expr);
        place->row = NULL;
        return;
    }
    locate(writer, steps, expr->operands[0], fixed, place);
    Type from = place->whole.type, type = expr->type;
    if (expr->kind == EXPR_MEMBER) {
        place->whole = piece_part(writer, place->whole, expr->member);
    } else if (expr->kind == EXPR_INDEX) {
        index_into(writer, steps, place, expr, fixed || expr->has_effects);
    } else if (expr->kind == EXPR_SWIZZLE) {
        pick(writer, steps, place, type, expr->picks);
    } else if (!type_same(from, type)) {
        uint8_t picks[NUMBER_MAX_SIZE] = {0};
        bool by_rows = from.kind == TYPE_MATRIX && type.kind == TYPE_MATRIX;
        for (size_t i = 0; i < type_size(type); i++)
            picks[i] = (uint8_t)(by_rows ? i / type.columns * from.columns + i % type.columns : i);
        if (type_is_grid(type) && !type_is_grid(from) && place->whole.text) {
            for (size_t i = 0; i < type_size(from); i++)
                place->scalars[i] = piece_scalar(writer, place->whole, i);
            place->whole.text = NULL;
        }
        pick(writer, steps, place, type, picks);
    }
}

static bool is_precise(const Expr *place)
{
    for (; place->kind != EXPR_VARIABLE; place = place->operands[0])
        if (place->kind == EXPR_MEMBER &&
            place->operands[0]->type.structure->fields.items[place->member].qualifiers & IS_PRECISE)
            return true;
    return place->symbol->self.qualifiers & IS_PRECISE;
}

static bool reads_target(const Expr *expr)
{
    bool reads = expr->kind == EXPR_TARGET;
    for (size_t i = 0; i < expr->count && !reads; i++)
        reads = reads_target(expr->operands[i]);
    return reads;
}

static Piece write_assign(Writer *writer, Steps *steps, const Expr *expr)
{
    Place *place = NEW(writer->arena, Place);
    if (expr_is_texel(expr->operands[0]))
        locate_texel(writer, steps, expr->operands[0], reads_target(expr), place);
    else
        locate(writer, steps, expr->operands[0], true, place);
    Piece old = expr->gives_old ? piece_copy(writer, steps, place_read(writer, place)) : (Piece){0};
    const Place *outer = writer->target;
    writer->target = place;
    Piece value = write_value(writer, expr->operands[1], is_precise(expr->operands[0]));
    writer->target = outer;
    if (place->whole.text && !old.text && !place->store)
        return piece_format(writer, expr->type, "(%s = %s)", place->whole.text, value.text);
    place_write(writer, steps, place, value);
    return old.text ? old : place_read(writer, place);
}

/* A compound assignment reads its target after the right side has run. */
static bool is_target(const Expr *expr)
{
    return expr->kind == EXPR_TARGET ||
           (expr->kind == EXPR_CONVERT && is_target(expr->operands[0]));
}

static Piece write_out(Writer *writer, Steps *steps, Steps *afterwards, const Expr *out,
                       bool direct)
{
    Place *place = NEW(writer->arena, Place);
    locate(writer, steps, out->operands[0], true, place);
    Type type = place->whole.type;
    if (direct && place->whole.text && !place->store && type_same(type, out->type))
        return place->whole;
    Piece passed = piece_temporary(writer, out->type, false);
    if (out->copies_in)
        steps_assign(steps, passed.text,
                     piece_convert(writer, steps, place_read(writer, place), out->type));
    place_write(writer, afterwards, place, piece_convert(writer, afterwards, passed, type));
    return passed;
}

static Piece write_resource(Writer *writer, Steps *steps, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return (Piece){variable_name(writer, expr->symbol), expr->type, true};
    Piece index = piece_copy(writer, steps, write_expression(writer, expr->operands[1]));
    return (Piece){text_format(writer->arena, "%s[%s]",
                               variable_name(writer, expr->operands[0]->symbol), index.text),
                   expr->type, true};
}

static Piece write_place(Writer *writer, Steps *steps, const Expr *expr)
{
    Place *place = NEW(writer->arena, Place);
    locate(writer, steps, expr, true, place);
    return place->whole;
}

/* When one operand has effects, each is evaluated in its turn and kept. `afterwards` takes the
 * steps that copy `out` arguments back. */
static Piece *write_operands(Writer *writer, Steps *steps, Steps *afterwards, const Expr *expr)
{
    bool in_turn = false;
    for (size_t i = 0; i < expr->count; i++)
        in_turn |= expr->operands[i]->has_effects && expr->count > 1;
    Piece *pieces = NEW_ARRAY(writer->arena, Piece, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        const Expr *operand = expr->operands[i];
        if ((expr_takes_texture(expr, i) && is_bound(operand)) || type_is_storage(operand->type))
            pieces[i] = write_resource(writer, steps, operand);
        else if (!i && expr->kind == EXPR_OPERATION && expr->operation->flags & OP_ATOMIC)
            pieces[i] = write_place(writer, steps, operand);
        else if (operand->kind == EXPR_OUT)
            pieces[i] =
                write_out(writer, steps, afterwards, operand, !in_turn && expr->kind == EXPR_CALL);
        else if (in_turn && operand->kind != EXPR_CONSTANT && !is_target(operand))
            pieces[i] = piece_copy(writer, steps, write_expression(writer, operand));
        else
            pieces[i] = write_expression(writer, operand);
    }
    return pieces;
}

static Piece fill_in(Writer *writer, const char *form, Type type, const Piece *operands)
{
    Buf text = {.arena = writer->arena};
    for (size_t length; *form; form += length) {
        length = *form == '$' ? 2 : strcspn(form, "$");
        if (*form != '$')
            buf_add(&text, form, length);
        else
            buf_add_text(&text,
                         form[1] == 'T' ? glsl_type(writer, type) : operands[form[1] - '0'].text);
    }
    return (Piece){text.ptr, type, false};
}

/* The operands are plain wherever the operation goes by parts. */
static Piece apply(Writer *writer, const Operation *operation, Type type, const Piece *operands,
                   size_t count)
{
    bool by_column = operation->flags & OP_BY_COLUMN && type_is_grid(type);
    if (!by_column && !(operation->flags & OP_BY_SCALAR && !type_is_single(type))) {
        bool is_vector = operation->vector_glsl && !type_is_single(operands[0].type);
        return fill_in(writer, is_vector ? operation->vector_glsl : operation->glsl, type,
                       operands);
    }
    size_t parts = by_column ? type.columns : type_size(type);
    Piece results[4] = {0}, each[3] = {0};
    for (size_t part = 0; part < parts; part++) {
        for (size_t i = 0; i < count; i++)
            each[i] = (by_column ? piece_column : piece_scalar)(writer, operands[i], part);
        results[part] = apply(writer, operation,
                              type_vector(type.scalar, by_column ? type.rows : 1), each, count);
    }
    return piece_join(writer, type, results, parts);
}

static bool repeats_operand(const Operation *operation, Type type, size_t index)
{
    const char mark[] = {'$', (char)('0' + index), 0}, *first = strstr(operation->glsl, mark);
    return operation->flags & OP_EAGER || (operation->flags & OP_BY_COLUMN && type_is_grid(type)) ||
           (operation->flags & OP_BY_SCALAR && !type_is_single(type)) ||
           (first && strstr(first + 1, mark));
}

bool function_takes_storage(const Symbol *function)
{
    VEC_EACH (parameter, function->parameters)
        if (type_is_storage((*parameter)->self.type))
            return !symbol_is_foreign(function);
    return false;
}

const char *write_signature(Writer *writer, const Symbol *function, const char *name, bool named)
{
    Buf text = {.arena = writer->arena};
    buf_format(&text, "%s %s(", glsl_declared_type(writer, function->self.type), name);
    VEC_EACH (entry, function->parameters) {
        const Symbol *parameter = *entry;
        unsigned qualifiers = parameter->self.qualifiers;
        Type type = parameter->self.type;
        bool bound = type.kind == TYPE_TEXTURE && !parameter->loose_uses;
        /* A const parameter is passed as a value, which is less for the optimiser to undo. */
        const char *direction = bound                   ? ""
                                : qualifiers & IS_OUT   ? (qualifiers & IS_IN ? "inout " : "out ")
                                : parameter->is_written ? ""
                                                        : "const ";
        buf_format(&text, "%s%s%s %s", entry == function->parameters.items ? "" : ", ", direction,
                   bound ? glsl_texture_type(writer->arena, type, parameter->is_compared)
                         : glsl_declared_type(writer, type),
                   named ? naming_add_local(writer->naming, parameter, parameter->self.name) : "");
    }
    buf_add_text(&text, ")");
    return text.ptr;
}

/* The name of the function, or of its copy for these operands. It is declared on first use. */
static const char *callee(Writer *writer, const Symbol *function, const Piece *operands)
{
    FunctionCopy copy = {function, naming_get(writer->naming, function), NULL};
    size_t count = function->parameters.count;
    if (function_takes_storage(function)) {
        copy.given = NEW_ARRAY(writer->arena, const char *, count);
        for (size_t i = 0; i < count; i++)
            copy.given[i] = type_is_storage(operands[i].type) ? operands[i].text : NULL;
        VEC_EACH (other, writer->copies) {
            bool same = other->function == function;
            for (size_t i = 0; same && i < count; i++)
                same = other->given[i] == copy.given[i];
            if (same)
                return other->name;
        }
        copy.name = text_format(writer->arena, "mg_%zu%s", writer->copies.count, copy.name);
        VEC_PUSH(writer->arena, writer->copies, copy);
    }
    if (function->source.count && (copy.given || map_add(&writer->written, KEY_OF(function))))
        writer_add_line(
            writer, writer->out, function->self.pos,
            text_format(writer->arena, "%s;", write_signature(writer, function, copy.name, false)));
    return copy.name;
}

static Piece invoke(Writer *writer, const Expr *expr, const Piece *operands)
{
    if (expr->kind == EXPR_OPERATION)
        return expr->operation->flags & OP_PIXEL && !writer->reach->has_pixels
                   ? piece_zero(writer, expr->type)
                   : apply(writer, expr->operation, expr->type, operands, expr->count);
    Buf text = {.arena = writer->arena};
    buf_format(&text, "%s(", callee(writer, expr->symbol, operands));
    for (size_t i = 0; i < expr->count; i++) {
        buf_add_text(&text, i ? ", " : "");
        buf_add_text(&text, type_is_storage(operands[i].type) ? "0" : operands[i].text);
    }
    buf_add_text(&text, ")");
    return (Piece){text.ptr, expr->type, false};
}

static bool is_numbered_texture(const Expr *expr, size_t index)
{
    return expr_takes_texture(expr, index) && !is_bound(expr->operands[index]);
}

/* Tries each texture that an operand's number could stand for. Once the number is known, which it
 * nearly always is after inlining, only one is left. */
static Piece dispatch(Writer *writer, const Expr *expr, Piece *operands, size_t from)
{
    while (from < expr->count && !is_numbered_texture(expr, from))
        from++;
    if (from == expr->count)
        return invoke(writer, expr, operands);
    Piece number = operands[from], result = {0};
    for (size_t i = 0; i < writer->reach->externals.count; i++) {
        const External *texture = writer->reach->externals.items[i];
        if (!texture->is_loose || !type_same(texture->symbol->self.type, number.type))
            continue;
        operands[from].text = texture->name;
        Piece one = dispatch(writer, expr, operands, from + 1);
        result = !result.text ? one
                              : piece_format(writer, expr->type, "(%s == %zu ? %s : %s)",
                                             number.text, i, one.text, result.text);
    }
    operands[from] = number;
    return result.text
               ? result
               : piece_zero(writer, expr->type.kind == TYPE_VOID ? number.type : expr->type);
}

static Piece write_call(Writer *writer, Steps *steps, const Expr *expr)
{
    Steps afterwards = {.arena = writer->arena};
    Piece *operands = write_operands(writer, steps, &afterwards, expr);
    bool marks = writer->reach->samplers.count && expr_may_borrow_sampler(expr), dispatches = marks;
    for (size_t i = 0; i < expr->count; i++)
        dispatches |= is_numbered_texture(expr, i);
    for (size_t i = 0; i < expr->count; i++)
        if (dispatches ||
            (expr->kind == EXPR_OPERATION && repeats_operand(expr->operation, expr->type, i)))
            operands[i] = piece_hold(writer, steps, operands[i]);
    if (marks) {
        buf_format(steps, SAMPLER_MARK " = %s, ", operands[1].text);
        buf_add_text(&afterwards, SAMPLER_MARK " = 0, ");
    }
    Piece result = dispatch(writer, expr, operands, 0);
    if (!afterwards.len)
        return result;
    if (expr->type.kind == TYPE_VOID) {
        buf_format(steps, "%s, ", result.text);
        result.text = "0";
    } else {
        result = piece_copy(writer, steps, result);
    }
    buf_add_text(steps, afterwards.ptr);
    return result;
}

/* GLSL multiplies a vector by a scalar in one instruction. */
static const Expr *without_spread(Writer *writer, const Expr *expr)
{
    if (expr->operation->name[0] != '*' || expr->type.kind != TYPE_VECTOR ||
        expr->type.scalar != SCALAR_FLOAT)
        return expr;
    for (size_t i = 0; i < 2; i++) {
        const Expr *spread = expr->operands[i];
        if (spread->kind != EXPR_CONVERT || !type_is_single(spread->operands[0]->type) ||
            spread->operands[0]->type.scalar != SCALAR_FLOAT)
            continue;
        Expr *product = arena_copy(writer->arena, expr, sizeof *expr);
        product->operands = arena_copy(writer->arena, expr->operands, 2 * sizeof(Expr *));
        product->operands[i] = arena_copy(writer->arena, spread, sizeof *spread);
        product->operands[i]->type = type_in_shape(spread->type, spread->operands[0]->type);
        return product;
    }
    return expr;
}

static Piece write_product(Writer *writer, Steps *steps, const Expr *expr)
{
    Piece *sides = write_operands(writer, steps, NULL, expr), a = sides[0], b = sides[1];
    size_t inner = a.type.columns, columns = type_size(b.type) / inner;
    if (expr->type.scalar == SCALAR_FLOAT && inner > 1)
        return piece_format(writer, expr->type,
                            type_is_single(expr->type) ? "dot(%s, %s)" : "(%s * %s)", a.text,
                            b.text);
    a = piece_hold(writer, steps, a);
    b = piece_hold(writer, steps, b);
    Piece scalars[NUMBER_MAX_SIZE] = {0};
    for (size_t i = 0; i < type_size(expr->type); i++) {
        Buf sum = {.arena = writer->arena};
        for (size_t k = 0; k < inner; k++)
            buf_format(&sum, "%s%s * %s", k ? " + " : "",
                       piece_scalar(writer, a, i / columns * inner + k).text,
                       piece_scalar(writer, b, k * columns + i % columns).text);
        scalars[i] = piece_format(writer, type_vector(expr->type.scalar, 1), "(%s)", sum.ptr);
    }
    return piece_from_scalars(writer, expr->type, scalars);
}

static Piece write_result(Writer *writer, Steps *steps, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return piece_constant(writer, expr->type, expr->values);
    case EXPR_VARIABLE:
        return write_variable(writer, expr);
    case EXPR_CONVERT:
        return piece_convert(writer, steps, write_expression(writer, expr->operands[0]),
                             expr->type);
    case EXPR_CONSTRUCT:
        return piece_construct(writer, steps, expr->type, write_operands(writer, steps, NULL, expr),
                               expr->count);
    case EXPR_OPERATION:
        return write_call(writer, steps, without_spread(writer, expr));
    case EXPR_CALL:
        return write_call(writer, steps, expr);
    case EXPR_PRODUCT:
        return write_product(writer, steps, expr);
    case EXPR_ASSIGN:
        return write_assign(writer, steps, expr);
    case EXPR_TARGET:
        return place_read(writer, writer->target);
    case EXPR_COMMA:
        buf_format(steps, "%s, ", write_expression(writer, expr->operands[0]).text);
        return write_expression(writer, expr->operands[1]);
    default: {
        Place *place = NEW(writer->arena, Place);
        locate(writer, steps, expr, false, place);
        return place_read(writer, place);
    }
    }
}

Piece write_expression(Writer *writer, const Expr *expr)
{
    Steps steps = {.arena = writer->arena};
    bool keeps_halves = writer->reach->keeps_halves;
    expr = keeps_halves ? precision_lower(writer->arena, expr) : expr;
    Piece result = write_result(writer, &steps, expr);
    result.type = expr->type;
    if (keeps_halves && precision_needs_temporary(expr))
        result = piece_copy(writer, &steps, result);
    return piece_after(writer, &steps, result);
}

Piece write_value(Writer *writer, const Expr *expr, bool precise)
{
    Piece value = write_expression(writer, expr);
    return precise ? piece_format(writer, value.type, "(%s = %s)",
                                  piece_temporary(writer, value.type, true).text, value.text)
                   : value;
}
