#include "language/glsl/piece.h"

#include "language/glsl/precision.h"

#include <math.h>

static const char *const DIGITS[] = {"0", "1", "2", "3"};

static const struct {
    const char *scalar, *prefix;
} SPELLINGS[] = {[SCALAR_FLOAT] = {"float", ""},
                 [SCALAR_INT] = {"int", "i"},
                 [SCALAR_UINT] = {"uint", "u"},
                 [SCALAR_BOOL] = {"bool", "b"}};

void writer_add_line(Writer *writer, Tokens *out, Pos pos, const char *text)
{
    VEC_PUSH(writer->arena, *out, (Token){.text = str_from(text), .pos = pos, .kind = TOKEN_LINE});
}

static void write_struct(Writer *writer, const Struct *structure)
{
    Buf text = {.arena = writer->arena};
    buf_format(&text, "struct %s {", naming_get(writer->naming, structure));
    for (size_t i = 0; i < structure->fields.count; i++)
        buf_format(&text, " %s %s;", glsl_declared_type(writer, structure->fields.items[i].type),
                   naming_member(writer->naming, structure, i));
    buf_add_text(&text, structure->fields.count ? " };" : " int mg_empty; };");
    writer_add_line(writer, writer->out, structure->pos, text.ptr);
}

static const char *number_type(Arena *arena, Type type)
{
    const char *prefix = SPELLINGS[type.scalar].prefix;
    if (type_is_single(type))
        return SPELLINGS[type.scalar].scalar;
    if (!type_is_grid(type))
        return text_format(arena, "%svec%zu", prefix, type_size(type));
    return type.scalar == SCALAR_FLOAT
               ? text_format(arena, "mat%dx%d", type.columns, type.rows)
               : text_format(arena, "%svec%d[%d]", prefix, type.rows, type.columns);
}

const char *glsl_type(Writer *writer, Type type)
{
    if (type.kind == TYPE_ARRAY) {
        const char *element = glsl_type(writer, *type.element);
        int stem = (int)strcspn(element, "[");
        return text_format(writer->arena, "%.*s[%u]%s", stem, element, type.count, element + stem);
    }
    if (type.kind == TYPE_STRUCT) {
        if (!type.structure->foreign && map_add(&writer->written, KEY_OF(type.structure)))
            write_struct(writer, type.structure);
        return naming_get(writer->naming, type.structure);
    }
    return type_is_number(type)     ? number_type(writer->arena, type)
           : type.kind == TYPE_VOID ? "void"
                                    : "int";
}

const char *glsl_declared_type(Writer *writer, Type type)
{
    const char *precision = precision_qualifier(writer->reach, type),
               *name = glsl_type(writer, type);
    return *precision ? text_format(writer->arena, "%s%s", precision, name) : name;
}

const char *glsl_texture_type(Arena *arena, Type texture, bool compared)
{
    const char *name = texture.object->glsl;
    return text_format(arena, "%s%s%s", SPELLINGS[texture.scalar].prefix, name,
                       compared && !text_ends_with(name, "Shadow") ? "Shadow" : "");
}

Piece piece_format(Writer *writer, Type type, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Piece piece = {text_vformat(writer->arena, format, args), type, false};
    va_end(args);
    return piece;
}

static Piece plain(Piece piece, bool is_plain)
{
    piece.is_plain = is_plain;
    return piece;
}

static Type scalar_of(Type type)
{
    return type_in_shape(type, type_vector(type.scalar, 1));
}

static const char *number_text(Arena *arena, ScalarKind scalar, double value)
{
    if (scalar == SCALAR_BOOL)
        return value != 0 ? "true" : "false";
    uint32_t bits = scalar == SCALAR_FLOAT ? 0 : (uint32_t)(int64_t)value;
    if (scalar != SCALAR_FLOAT)
        return text_format(arena,
                           scalar == SCALAR_UINT ? "%uu"
                           : bits >> 31          ? "int(%uu)"
                                                 : "%u",
                           bits);
    float narrow = (float)value;
    if (!isfinite(narrow))
        return isnan(narrow) ? "uintBitsToFloat(0x7FC00000u)"
               : narrow > 0  ? "uintBitsToFloat(0x7F800000u)"
                             : "uintBitsToFloat(0xFF800000u)";
    const char *digits = text_format(arena, "%.9g", narrow);
    return text_format(arena, signbit(narrow) ? "(%s%s)" : "%s%s", digits,
                       strpbrk(digits, ".e") ? "" : ".0");
}

Piece piece_constant(Writer *writer, Type type, const double *values)
{
    Piece scalars[NUMBER_MAX_SIZE] = {0};
    for (size_t i = 0; i < type_size(type); i++)
        scalars[i] =
            (Piece){number_text(writer->arena, type.scalar, values[i]), scalar_of(type), true};
    return plain(piece_from_scalars(writer, type, scalars), true);
}

Piece piece_temporary(Writer *writer, Type type, bool precise)
{
    const char *name = naming_add_local(
        writer->naming, NULL,
        str_from(text_format(writer->arena, "%s%zu",
                             writer->temporary_prefix ? writer->temporary_prefix : "mg_t",
                             writer->temporary_count++)));
    buf_format(&writer->temporaries, "%s%s %s; ", precise ? "precise " : "",
               glsl_declared_type(writer, type), name);
    return (Piece){name, type, true};
}

void steps_assign(Steps *steps, const char *place, Piece value)
{
    buf_format(steps, "%s = %s, ", place, value.text);
}

Piece piece_copy(Writer *writer, Steps *steps, Piece value)
{
    Piece copy = piece_temporary(writer, value.type, false);
    steps_assign(steps, copy.text, value);
    return copy;
}

Piece piece_hold(Writer *writer, Steps *steps, Piece value)
{
    return value.is_plain ? value : piece_copy(writer, steps, value);
}

Piece piece_after(Writer *writer, const Steps *steps, Piece result)
{
    return steps->len ? piece_format(writer, result.type, "(%s%s)", steps->ptr, result.text)
                      : result;
}

Piece piece_element(Writer *writer, Piece matrix, const char *row, const char *column)
{
    Type type = matrix.type;
    Piece element = {matrix.text, scalar_of(type), true};
    if (type.columns > 1)
        element.text = text_format(writer->arena, "%s[%s]", element.text, column);
    if (type.rows > 1)
        element.text = text_format(writer->arena, "%s[%s]", element.text, row);
    return element;
}

Piece piece_scalar(Writer *writer, Piece number, size_t index)
{
    return piece_element(writer, number, DIGITS[index / number.type.columns],
                         DIGITS[index % number.type.columns]);
}

Piece piece_part(Writer *writer, Piece whole, size_t index)
{
    Type type = type_part(whole.type, index);
    if (whole.type.kind == TYPE_STRUCT)
        return plain(piece_format(writer, type, "%s.%s", whole.text,
                                  naming_member(writer->naming, whole.type.structure, index)),
                     whole.is_plain);
    if (whole.type.kind == TYPE_ARRAY)
        return plain(piece_format(writer, type, "%s[%zu]", whole.text, index), whole.is_plain);
    Piece scalars[4] = {0};
    for (size_t i = 0; i < type.columns; i++)
        scalars[i] = piece_scalar(writer, whole, index * type.columns + i);
    return plain(piece_from_scalars(writer, type, scalars), true);
}

Piece piece_column(Writer *writer, Piece grid, size_t index)
{
    Type type = type_in_shape(grid.type, type_vector(grid.type.scalar, grid.type.rows));
    return plain(piece_format(writer, type, "%s[%zu]", grid.text, index), true);
}

Piece piece_join(Writer *writer, Type type, const Piece *pieces, size_t count)
{
    Buf text = {.arena = writer->arena};
    buf_add_text(&text, glsl_type(writer, type));
    buf_add_text(&text, count ? "(" : "(0");
    for (size_t i = 0; i < count; i++) {
        buf_add_text(&text, i ? ", " : "");
        buf_add_text(&text, pieces[i].text);
    }
    buf_add_text(&text, ")");
    return (Piece){text.ptr, type, false};
}

Piece piece_from_scalars(Writer *writer, Type type, const Piece *scalars)
{
    if (type_is_single(type) && scalars[0].type.scalar == type.scalar)
        return (Piece){scalars[0].text, type, scalars[0].is_plain};
    if (!type_is_grid(type))
        return piece_join(writer, type, scalars, type_size(type));
    Piece columns[4] = {0};
    for (size_t column = 0; column < type.columns; column++) {
        Piece down[4] = {0};
        for (size_t row = 0; row < type.rows; row++)
            down[row] = scalars[row * type.columns + column];
        columns[column] = piece_join(writer, type_vector(type.scalar, type.rows), down, type.rows);
    }
    return piece_join(writer, type, columns, type.columns);
}

static Piece from_parts(Writer *writer, Steps *steps, Type type, Piece *parts)
{
    if (!type_is_grid(type))
        return piece_join(writer, type, parts, type_part_count(type));
    if (type.scalar == SCALAR_FLOAT) {
        Type turned = {TYPE_MATRIX, SCALAR_FLOAT, type.columns, type.rows, .count = 0};
        return piece_format(writer, type, "transpose(%s)",
                            piece_join(writer, turned, parts, type.rows).text);
    }
    Piece scalars[NUMBER_MAX_SIZE] = {0};
    for (size_t row = 0; row < type.rows; row++) {
        Piece held = piece_hold(writer, steps, parts[row]);
        for (size_t column = 0; column < type.columns; column++)
            scalars[row * type.columns + column] = piece_scalar(writer, held, column);
    }
    return piece_from_scalars(writer, type, scalars);
}

/* Every scalar of `type` is `value`, which is plain unless there is just one place for it. */
static Piece spread(Writer *writer, Piece value, Type type)
{
    if (type.kind >= TYPE_TEXTURE)
        return (Piece){"0", type, true};
    if (type_is_number(type) && !type_is_grid(type))
        return piece_join(writer, type, &value, 1);
    size_t count = type.kind == TYPE_MATRIX ? type.columns : type_part_count(type);
    Piece *parts = NEW_ARRAY(writer->arena, Piece, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = i && type.kind != TYPE_STRUCT ? parts[0]
                   : type.kind == TYPE_MATRIX
                       ? spread(writer, value, type_vector(type.scalar, type.rows))
                       : spread(writer, value, type_part(type, i));
    return piece_join(writer, type, parts, count);
}

Piece piece_zero(Writer *writer, Type type)
{
    return spread(writer, (Piece){"0", type_vector(SCALAR_INT, 1), true}, type);
}

/* What a list has left, with the next piece last. */
typedef VEC(Piece) Rest;

static bool is_line(Type type)
{
    return type_is_number(type) && !type_is_grid(type);
}

static void split_next(Writer *writer, Steps *steps, Rest *rest)
{
    Piece whole = piece_hold(writer, steps, rest->items[--rest->count]);
    if (whole.type.kind >= TYPE_TEXTURE)
        VEC_PUSH(writer->arena, *rest, (Piece){whole.text, type_vector(SCALAR_INT, 1), true});
    for (size_t i = type_part_count(whole.type); i-- > 0;)
        VEC_PUSH(writer->arena, *rest, piece_part(writer, whole, i));
}

static Piece take_line(Writer *writer, Steps *steps, Rest *rest, Type type)
{
    Piece pieces[4] = {0};
    size_t count = 0;
    for (size_t room = type_size(type); room;) {
        Piece next = rest->count ? rest->items[rest->count - 1]
                                 : (Piece){"0", type_vector(SCALAR_INT, 1), true};
        if (is_line(next.type) && type_size(next.type) <= room) {
            pieces[count++] = next;
            room -= type_size(next.type);
            rest->count -= rest->count > 0;
        } else {
            split_next(writer, steps, rest);
        }
    }
    return piece_join(writer, type, pieces, count);
}

static Piece take(Writer *writer, Steps *steps, Rest *rest, Type type)
{
    while (rest->count && type.kind >= TYPE_TEXTURE &&
           type_part_count(rest->items[rest->count - 1].type))
        split_next(writer, steps, rest);
    if (!rest->count)
        return piece_zero(writer, type);
    if (type_same(rest->items[rest->count - 1].type, type))
        return rest->items[--rest->count];
    if (is_line(type))
        return take_line(writer, steps, rest, type);
    if (type.kind >= TYPE_TEXTURE) {
        rest->count--;
        return piece_zero(writer, type);
    }
    Piece *parts = NEW_ARRAY(writer->arena, Piece, type_part_count(type));
    for (size_t i = 0; i < type_part_count(type); i++)
        parts[i] = take(writer, steps, rest, type_part(type, i));
    return from_parts(writer, steps, type, parts);
}

Piece piece_construct(Writer *writer, Steps *steps, Type type, const Piece *pieces, size_t count)
{
    Rest rest = {0};
    while (count--)
        VEC_PUSH(writer->arena, rest, pieces[count]);
    return take(writer, steps, &rest, type);
}

Piece piece_convert(Writer *writer, Steps *steps, Piece value, Type to)
{
    Type from = value.type;
    bool lines = is_line(from) && is_line(to);
    if (type_same(from, to) || from.kind >= TYPE_TEXTURE ||
        (lines && from.scalar == to.scalar && type_size(from) == type_size(to)))
        return (Piece){value.text, to, value.is_plain};
    bool floats = from.scalar == SCALAR_FLOAT && to.scalar == SCALAR_FLOAT;
    if (lines || (type_is_grid(from) && type_is_grid(to) && floats))
        return piece_join(writer, to, &value, 1);
    value = piece_hold(writer, steps, value);
    if (type_is_single(from))
        return spread(writer, value, to);
    if (from.kind != TYPE_MATRIX || to.kind != TYPE_MATRIX)
        return piece_construct(writer, steps, to, &value, 1);
    Piece scalars[NUMBER_MAX_SIZE] = {0};
    for (size_t i = 0; i < type_size(to); i++)
        scalars[i] = piece_scalar(writer, value, i / to.columns * from.columns + i % to.columns);
    return piece_from_scalars(writer, to, scalars);
}
