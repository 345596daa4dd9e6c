#include "language/type.h"

/* The first of each scalar and precision is its name in messages. */
static const struct {
    const char *name;
    ScalarKind scalar;
    Precision precision;
} SCALARS[] = {
    {"float", SCALAR_FLOAT, PRECISION_FULL},       {"half", SCALAR_FLOAT, PRECISION_HALF},
    {"fixed", SCALAR_FLOAT, PRECISION_FIXED},      {"int", SCALAR_INT, PRECISION_FULL},
    {"uint", SCALAR_UINT, PRECISION_FULL},         {"bool", SCALAR_BOOL, PRECISION_FULL},
    {"double", SCALAR_FLOAT, PRECISION_DOUBLE},    {"dword", SCALAR_UINT, PRECISION_FULL},
    {"min16float", SCALAR_FLOAT, PRECISION_MIN16}, {"min10float", SCALAR_FLOAT, PRECISION_FIXED},
    {"min16int", SCALAR_INT, PRECISION_MIN16},     {"min12int", SCALAR_INT, PRECISION_FIXED},
    {"min16uint", SCALAR_UINT, PRECISION_MIN16},
};

static const Type WORD = {TYPE_SCALAR, SCALAR_UINT, 1, 1, .count = 0},
                  FLOAT4 = {TYPE_VECTOR, SCALAR_FLOAT, 1, 4, .count = 0};

/* clang-format off */
#define TEXTURE(name, shape, glsl, axes, coordinates) \
    {name, TYPE_TEXTURE, shape, glsl, axes, coordinates, .writable = false}
#define IMAGE(name, shape, glsl, axes, coordinates) \
    {name, TYPE_IMAGE, shape, glsl, axes, coordinates, .writable = true}
#define BUFFER(name, shape, writes, holds) \
    {name, TYPE_BUFFER, shape, .writable = (writes), .element = &(holds)}
/* clang-format on */

static const ObjectType OBJECTS[] = {
    TEXTURE("Texture2D", SHAPE_2D, "sampler2D", 2, 2),
    TEXTURE("Texture3D", SHAPE_3D, "sampler3D", 3, 3),
    TEXTURE("TextureCube", SHAPE_CUBE, "samplerCube", 3, 3),
    TEXTURE("Texture2DArray", SHAPE_2D_ARRAY, "sampler2DArray", 2, 3),
    TEXTURE("TextureCubeArray", SHAPE_CUBE_ARRAY, "samplerCubeArray", 3, 4),
    TEXTURE("Texture2DMS", SHAPE_2D_MULTISAMPLED, "sampler2DMS", 2, 2),
    TEXTURE("sampler2DShadow", SHAPE_2D, "sampler2DShadow", 2, 2),
    TEXTURE("sampler2DArrayShadow", SHAPE_2D_ARRAY, "sampler2DArrayShadow", 2, 3),
    TEXTURE("samplerCubeShadow", SHAPE_CUBE, "samplerCubeShadow", 3, 3),
    TEXTURE("samplerCubeArrayShadow", SHAPE_CUBE_ARRAY, "samplerCubeArrayShadow", 3, 4),
    IMAGE("RWTexture2D", SHAPE_IMAGE_2D, "image2D", 2, 2),
    IMAGE("RWTexture3D", SHAPE_IMAGE_3D, "image3D", 3, 3),
    IMAGE("RWTexture2DArray", SHAPE_IMAGE_2D_ARRAY, "image2DArray", 2, 3),
    BUFFER("StructuredBuffer", SHAPE_STRUCTURED, false, FLOAT4),
    BUFFER("RWStructuredBuffer", SHAPE_STRUCTURED, true, FLOAT4),
    BUFFER("Buffer", SHAPE_TYPED, false, FLOAT4),
    BUFFER("RWBuffer", SHAPE_TYPED, true, FLOAT4),
    BUFFER("ByteAddressBuffer", SHAPE_BYTES, false, WORD),
    BUFFER("RWByteAddressBuffer", SHAPE_BYTES, true, WORD),
    BUFFER("AppendStructuredBuffer", SHAPE_APPEND, true, FLOAT4),
    BUFFER("ConsumeStructuredBuffer", SHAPE_CONSUME, true, FLOAT4),
    /* Cg's. A one-dimensional texture is the middle row of a two-dimensional one. */
    TEXTURE("sampler1D", SHAPE_2D, "sampler2D", 2, 2),
    TEXTURE("sampler2D", SHAPE_2D, "sampler2D", 2, 2),
    TEXTURE("texture2D", SHAPE_2D, "sampler2D", 2, 2),
    TEXTURE("sampler3D", SHAPE_3D, "sampler3D", 3, 3),
    TEXTURE("texture3D", SHAPE_3D, "sampler3D", 3, 3),
    TEXTURE("samplerCUBE", SHAPE_CUBE, "samplerCube", 3, 3),
    TEXTURE("textureCUBE", SHAPE_CUBE, "samplerCube", 3, 3),
    TEXTURE("TextureCUBE", SHAPE_CUBE, "samplerCube", 3, 3),
    {.name = "SamplerState", .kind = TYPE_SAMPLER},
    {.name = "SamplerComparisonState", .kind = TYPE_SAMPLER},
    {.name = "Texture1D", .kind = TYPE_OPAQUE},
    {.name = "Texture1DArray", .kind = TYPE_OPAQUE},
    {.name = "Texture2DMSArray", .kind = TYPE_OPAQUE},
    {.name = "RWTexture1D", .kind = TYPE_OPAQUE},
    {.name = "InputPatch", .kind = TYPE_OPAQUE},
    {.name = "OutputPatch", .kind = TYPE_OPAQUE},
    {.name = "PointStream", .kind = TYPE_OPAQUE},
    {.name = "LineStream", .kind = TYPE_OPAQUE},
    {.name = "TriangleStream", .kind = TYPE_OPAQUE},
};

static const struct {
    const char *words[LANGUAGE_COUNT];
    unsigned qualifiers;
} QUALIFIERS[] = {
    {{"static", ""}, IS_STATIC},
    {{"groupshared", "shared"}, IS_STATIC | IS_SHARED},
    {{"globallycoherent", "coherent volatile"}, IS_COHERENT},
    {{"", "readonly"}, IS_READONLY},
    {{"", "buffer"}, IS_BUFFER},
    {{"unorm", ""}, IS_UNORM},
    {{"snorm", ""}, IS_SNORM},
    {{"row_major", ""}, IS_ROW_MAJOR},
    {{"const", "const"}, IS_CONST},
    {{"uniform", "uniform"}, IS_UNIFORM},
    {{"in", "in"}, IS_IN},
    {{"out", "out"}, IS_OUT},
    {{"inout", "inout"}, IS_IN | IS_OUT},
    {{"precise", "precise"}, IS_PRECISE},
    {{"nointerpolation", "flat"}, IS_FLAT},
    {{"noperspective", "noperspective"}, IS_NOPERSPECTIVE},
    {{"centroid", "centroid"}, IS_CENTROID},
    {{"sample", "sample"}, IS_SAMPLE},
    {{"inline extern volatile shared linear column_major "
      "point line triangle lineadj triangleadj",
      "smooth highp mediump lowp writeonly restrict"},
     0},
};

static bool is_size(char c)
{
    return c >= '1' && c <= '4';
}

/* What follows a scalar's name: nothing, "3" or "3x4". */
static bool read_shape(Str rest, Type *type)
{
    bool matrix = rest.len == 3 && rest.ptr[1] == 'x' && is_size(rest.ptr[2]);
    if (rest.len && !(is_size(rest.ptr[0]) && (rest.len == 1 || matrix)))
        return false;
    type->kind = matrix ? TYPE_MATRIX : rest.len ? TYPE_VECTOR : TYPE_SCALAR;
    type->rows = matrix ? rest.ptr[0] - '0' : 1;
    type->columns = rest.len ? rest.ptr[rest.len - 1] - '0' : 1;
    return true;
}

static Str after(Str word, size_t length)
{
    return (Str){word.ptr + length, word.len - length};
}

static bool glsl_number(Str word, Type *type)
{
    static const char *const VECTORS[] = {[SCALAR_FLOAT] = "vec",
                                          [SCALAR_INT] = "ivec",
                                          [SCALAR_UINT] = "uvec",
                                          [SCALAR_BOOL] = "bvec"};
    for (size_t i = 0; i < COUNT_OF(VECTORS); i++) {
        *type = (Type){.scalar = i};
        if (str_starts_with(word, VECTORS[i]))
            return read_shape(after(word, strlen(VECTORS[i])), type) && type->kind == TYPE_VECTOR;
    }
    *type = (Type){.scalar = SCALAR_FLOAT};
    if (!str_starts_with(word, "mat") || word.len == 3 || !read_shape(after(word, 3), type))
        return false;
    *type = (Type){TYPE_MATRIX, SCALAR_FLOAT, type->columns, word.ptr[3] - '0', .count = 0};
    return true;
}

bool type_builtin(Language language, Str word, Type *type)
{
    bool glsl = language == LANGUAGE_GLSL;
    *type = (Type){.kind = TYPE_VOID};
    if (str_is(word, "void") || (glsl && glsl_number(word, type)))
        return true;
    for (size_t i = 0; i < COUNT_OF(SCALARS) && (!glsl || str_in(word, "float int uint bool"));
         i++) {
        if (word.ptr[0] != SCALARS[i].name[0] || !str_starts_with(word, SCALARS[i].name))
            continue;
        *type = (Type){.scalar = SCALARS[i].scalar, .precision = SCALARS[i].precision};
        if (read_shape(after(word, strlen(SCALARS[i].name)), type))
            return true;
    }
    ScalarKind texel = SCALAR_FLOAT;
    if (glsl && strchr("iu", word.ptr[0]) && !str_starts_with(word, "image")) {
        texel = word.ptr[0] == 'i' ? SCALAR_INT : SCALAR_UINT;
        word = after(word, 1);
    }
    for (const ObjectType *object = OBJECTS; object < OBJECTS + COUNT_OF(OBJECTS); object++) {
        const char *name = glsl ? object->glsl : object->name;
        if (name && name[0] == word.ptr[0] && str_is(word, name)) {
            *type = (Type){object->kind, texel, 1, 4, .object = object};
            return true;
        }
    }
    *type = (Type){0};
    return false;
}

bool qualifier_named(Language language, Str word, unsigned *qualifiers)
{
    for (size_t i = 0; i < COUNT_OF(QUALIFIERS) && word.ptr[0] >= 'a'; i++) {
        if (str_in(word, QUALIFIERS[i].words[language])) {
            *qualifiers |= QUALIFIERS[i].qualifiers;
            return true;
        }
    }
    return false;
}

void type_builtin_names(Arena *arena, Names *names)
{
    static const char *const SHAPES[] = {"", "2", "3", "4", "2x2", "3x3", "4x4"};
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        for (size_t k = 0; k < COUNT_OF(SHAPES); k++)
            VEC_PUSH(arena, *names, text_format(arena, "%s%s", SCALARS[i].name, SHAPES[k]));
    for (size_t i = 0; i < COUNT_OF(OBJECTS); i++)
        VEC_PUSH(arena, *names, OBJECTS[i].name);
}

Type type_vector(ScalarKind scalar, int size)
{
    return (Type){size == 1 ? TYPE_SCALAR : TYPE_VECTOR, scalar, 1, size, .count = 0};
}

Type type_array(Arena *arena, Type element, uint32_t count)
{
    if (!element.kind)
        return element;
    return (Type){TYPE_ARRAY, .count = count,
                  .element = arena_copy(arena, &element, sizeof element)};
}

ObjectType *type_own_object(Arena *arena, Type *type)
{
    ObjectType *own = arena_copy(arena, type->object, sizeof *own);
    type->object = own;
    return own;
}

Type type_with_scalar(Type type, ScalarKind scalar)
{
    if (type.scalar != scalar && (type.precision != PRECISION_LITERAL || scalar == SCALAR_BOOL))
        type.precision = PRECISION_FULL;
    type.scalar = scalar;
    return type;
}

Type type_in_shape(Type type, Type shape)
{
    return (Type){shape.kind, type.scalar, shape.rows, shape.columns, .precision = type.precision};
}

Type type_innermost(Type type)
{
    while (type.kind == TYPE_ARRAY)
        type = *type.element;
    return type;
}

size_t type_size(Type type)
{
    if (type.kind == TYPE_ARRAY)
        return type.count * type_size(*type.element);
    if (type.kind == TYPE_STRUCT)
        return type.structure->size;
    return type_is_number(type) ? (size_t)type.rows * type.columns : type.kind != TYPE_VOID;
}

int type_depth(Type type)
{
    if (type.kind == TYPE_ARRAY)
        return 1 + type_depth(*type.element);
    return type.kind == TYPE_STRUCT ? type.structure->depth : 0;
}

size_t type_part_count(Type type)
{
    switch (type.kind) {
    case TYPE_ARRAY:
        return type.count;
    case TYPE_STRUCT:
        return type.structure->fields.count;
    case TYPE_MATRIX:
        return type.rows;
    default:
        return type.kind == TYPE_VECTOR ? type.columns : 0;
    }
}

Type type_part(Type type, size_t index)
{
    if (type.kind == TYPE_ARRAY)
        return *type.element;
    if (type.kind == TYPE_STRUCT)
        return type.structure->fields.items[index].type;
    Type row = {TYPE_VECTOR, .rows = 1, .columns = type.columns};
    return type_in_shape(type, type.kind == TYPE_MATRIX ? row : type_vector(type.scalar, 1));
}

const Struct *struct_base(const Struct *structure)
{
    return structure->has_base ? structure->fields.items[0].type.structure : NULL;
}

const Field *struct_field(const Struct *structure, Str name)
{
    for (; structure; structure = struct_base(structure))
        VEC_EACH (field, structure->fields)
            if (str_equal(field->name, name))
                return field;
    return NULL;
}

bool type_same(Type a, Type b)
{
    if (a.kind != b.kind)
        return false;
    switch (a.kind) {
    case TYPE_ARRAY:
        return a.count == b.count && type_same(*a.element, *b.element);
    case TYPE_STRUCT:
        return a.structure == b.structure;
    case TYPE_BUFFER:
        return a.object->shape == b.object->shape && a.object->writable == b.object->writable &&
               type_same(*a.object->element, *b.object->element);
    case TYPE_IMAGE:
    case TYPE_TEXTURE:
        return a.object->shape == b.object->shape && a.scalar == b.scalar;
    case TYPE_SAMPLER:
    case TYPE_OPAQUE:
        return a.object == b.object;
    default:
        return a.scalar == b.scalar && a.rows == b.rows && a.columns == b.columns;
    }
}

bool type_identical(Type a, Type b)
{
    Type left = type_innermost(a), right = type_innermost(b);
    return type_same(a, b) && left.precision == right.precision && left.columns == right.columns;
}

static const char *number_text(Arena *arena, Type type)
{
    Precision precision = type.precision == PRECISION_LITERAL ? PRECISION_FULL : type.precision;
    size_t row = 0;
    while (row + 1 < COUNT_OF(SCALARS) &&
           (SCALARS[row].scalar != type.scalar || SCALARS[row].precision != precision))
        row++;
    if (type.kind == TYPE_MATRIX)
        return text_format(arena, "%s%dx%d", SCALARS[row].name, type.rows, type.columns);
    return type.kind == TYPE_VECTOR ? text_format(arena, "%s%d", SCALARS[row].name, type.columns)
                                    : SCALARS[row].name;
}

const char *type_text(Arena *arena, Type type)
{
    if (type.kind == TYPE_ARRAY) {
        Buf text = {.arena = arena};
        buf_add_text(&text, type_text(arena, type_innermost(type)));
        for (; type.kind == TYPE_ARRAY; type = *type.element)
            buf_format(&text, "[%.0u]", type.count);
        return text.ptr;
    }
    if (type.kind == TYPE_STRUCT)
        return str_dup(arena, type.structure->name);
    if (type.kind == TYPE_BUFFER && type.object->shape != SHAPE_BYTES)
        return text_format(arena, "%s<%s>", type.object->name,
                           type_text(arena, *type.object->element));
    if (type.kind >= TYPE_TEXTURE)
        return type.object->name;
    return type_is_number(type) ? number_text(arena, type) : type.kind ? "void" : "?";
}

static int rank_of(Type type)
{
    static const int RANKS[] = {
        [SCALAR_BOOL] = 0, [SCALAR_INT] = 1, [SCALAR_UINT] = 2, [SCALAR_FLOAT] = 3};
    return RANKS[type.scalar];
}

static Type common_shape(Type a, Type b)
{
    if (type_is_single(a) || type_is_single(b))
        return type_is_single(b) && (!type_is_single(a) || a.kind > b.kind) ? a : b;
    if (a.kind == b.kind) {
        a.rows = a.rows < b.rows ? a.rows : b.rows;
        a.columns = a.columns < b.columns ? a.columns : b.columns;
        return a;
    }
    if (type_size(a) != type_size(b) && (type_is_grid(a) || type_is_grid(b)))
        return (Type){0};
    return type_size(a) <= type_size(b) ? a : b;
}

Type type_common(Type a, Type b)
{
    if (!type_is_number(a) || !type_is_number(b))
        return (Type){0};
    Type strong = rank_of(a) >= rank_of(b) ? a : b, weak = rank_of(a) >= rank_of(b) ? b : a;
    bool both_count = (strong.scalar == SCALAR_FLOAT) == (weak.scalar == SCALAR_FLOAT) &&
                      (weak.scalar != SCALAR_BOOL || strong.scalar == SCALAR_BOOL);
    if (both_count && weak.precision > strong.precision && weak.scalar == strong.scalar)
        strong.precision = weak.precision;
    else if (weak.precision != PRECISION_LITERAL &&
             (strong.precision == PRECISION_LITERAL ||
              (both_count && weak.precision > strong.precision)))
        strong.precision = PRECISION_FULL;
    return type_in_shape(strong, common_shape(a, b));
}

static int scalar_cost(Type from, Type to)
{
    enum { WIDER = 1, NARROWER = 4, SIGN = 8, FROM_BOOL = 10, TO_FLOAT = 16, LOSSY = 24 };
    bool same_family = from.scalar == to.scalar && from.precision != PRECISION_LITERAL;
    int gap = to.precision - (same_family ? from.precision : PRECISION_FULL);
    int cost = gap >= 0 ? WIDER * gap : NARROWER - gap - 1;
    if (from.scalar == to.scalar)
        return cost;
    if (from.scalar == SCALAR_FLOAT || to.scalar == SCALAR_BOOL)
        return cost + LOSSY;
    return cost + (to.scalar == SCALAR_FLOAT    ? TO_FLOAT
                   : from.scalar == SCALAR_BOOL ? FROM_BOOL
                                                : SIGN);
}

static int shape_cost(Type from, Type to)
{
    enum { RESHAPE = 2, SPLAT = COST_OF_SHAPE };
    int lost = (int)type_size(from) - (int)type_size(to);
    bool both_matrices = from.kind == TYPE_MATRIX && to.kind == TYPE_MATRIX;
    if (type_is_single(from) && lost)
        return SPLAT * -lost;
    if (lost < 0 || (both_matrices && (to.rows > from.rows || to.columns > from.columns)))
        return COST_IMPOSSIBLE;
    if (!lost)
        return from.kind == to.kind ? 0 : type_is_grid(from) || type_is_grid(to) ? SPLAT : RESHAPE;
    bool fits = both_matrices || type_is_single(to) || !(type_is_grid(from) || type_is_grid(to));
    return fits ? COST_OF_CUTTING + SPLAT * lost : COST_IMPOSSIBLE;
}

int type_conversion_cost(Type from, Type to)
{
    if (!from.kind || !to.kind)
        return 0;
    if (type_is_number(from) && type_is_number(to))
        return shape_cost(from, to) + scalar_cost(from, to);
    if (from.kind == TYPE_ARRAY && to.kind == TYPE_ARRAY && from.count == to.count &&
        type_size(from) == type_size(to))
        return type_conversion_cost(*from.element, *to.element);
    if (type_same(from, to))
        return from.columns != to.columns;
    int as_base = from.kind == TYPE_STRUCT && from.structure->has_base
                      ? 1 + type_conversion_cost(type_part(from, 0), to)
                      : COST_IMPOSSIBLE;
    if (from.kind == TYPE_STRUCT && to.kind == TYPE_STRUCT)
        return as_base >= COST_IMPOSSIBLE && type_size(from) == type_size(to) ? COST_OF_CUTTING
                                                                              : as_base;
    return from.kind == TYPE_SAMPLER && to.kind == TYPE_SAMPLER ? 1 : COST_IMPOSSIBLE;
}

bool type_can_cast(Type from, Type to)
{
    if (type_conversion_cost(from, to) < COST_IMPOSSIBLE)
        return true;
    bool aggregate = from.kind == TYPE_ARRAY || from.kind == TYPE_STRUCT || to.kind == TYPE_ARRAY ||
                     to.kind == TYPE_STRUCT;
    if (type_is_grid(from) && to.kind == TYPE_VECTOR)
        return type_size(from) >= type_size(to);
    return aggregate && from.kind >= TYPE_SCALAR && from.kind <= TYPE_STRUCT &&
           to.kind >= TYPE_SCALAR && to.kind <= TYPE_STRUCT &&
           (type_is_single(from) || type_size(from) >= type_size(to));
}
