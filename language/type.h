/* The types of shader code, and HLSL's rules for converting between them. A Type is passed by
 * value. Zero is the type of an expression that has an error, and it converts to anything. */
#ifndef MATGEN_LANGUAGE_TYPE_H
#define MATGEN_LANGUAGE_TYPE_H

#include "base/source.h"
#include "interface/storage.h"

enum { TYPE_MAX_SIZE = 65536, TYPE_MAX_DEPTH = 32, NUMBER_MAX_SIZE = 16 };

typedef enum {
    TYPE_ERROR,
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_VECTOR, /* one row */
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_TEXTURE, /* its scalar and columns are those of a texel */
    TYPE_SAMPLER,
    TYPE_IMAGE, /* as a texture */
    TYPE_BUFFER,
    TYPE_OPAQUE, /* can be declared, and nothing more */
} TypeKind;

/* From the weakest: an operation has the strongest precision among its operands. */
typedef enum {
    PRECISION_LITERAL = -4,
    PRECISION_FIXED,
    PRECISION_MIN16,
    PRECISION_HALF,
    PRECISION_FULL,
    PRECISION_DOUBLE,
} Precision;

typedef enum {
    SHAPE_2D = 1,
    SHAPE_3D = 2,
    SHAPE_CUBE = 4,
    SHAPE_2D_ARRAY = 8,
    SHAPE_CUBE_ARRAY = 16,
    SHAPE_2D_MULTISAMPLED = 32,
    SHAPE_IMAGE_2D = 64,
    SHAPE_IMAGE_3D = 128,
    SHAPE_IMAGE_2D_ARRAY = 256,
    SHAPE_STRUCTURED = 512,
    SHAPE_TYPED = 1024, /* HLSL's Buffer, which is a structured one here */
    SHAPE_BYTES = 2048,
    SHAPE_APPEND = 4096,
    SHAPE_CONSUME = 8192,
} TextureShape;

/* A texture, a sampler, an image or a buffer. The last two get a copy for their declaration. */
typedef struct {
    const char *name;
    TypeKind kind;
    TextureShape shape;
    const char *glsl;
    uint8_t axes, coordinates; /* an array has one more coordinate than axes */
    bool writable;
    const TexelFormat *format; /* that GLSL states, or that HLSL's texel suggests; or NULL */
    const struct Type *element;
    Packing packing;
    bool is_single; /* a buffer that holds its element once */
} ObjectType;

typedef struct Struct Struct;

typedef struct Type {
    uint8_t kind, scalar, rows, columns; /* a TypeKind and a ScalarKind */
    int8_t precision;
    uint32_t count; /* of an array; 0 until its initialiser tells */
    union {
        const struct Type *element;
        const Struct *structure;
        const ObjectType *object;
    };
} Type;

typedef enum {
    IS_STATIC = 1 << 0,
    IS_CONST = 1 << 1,
    IS_UNIFORM = 1 << 2,
    IS_IN = 1 << 3,
    IS_OUT = 1 << 4,
    IS_PRECISE = 1 << 5,
    IS_FLAT = 1 << 6,
    IS_NOPERSPECTIVE = 1 << 7,
    IS_CENTROID = 1 << 8,
    IS_SAMPLE = 1 << 9,
    IS_ALIASED = 1 << 10, /* its type was given by a typedef */
    IS_SHARED = 1 << 11,  /* by the threads of a group */
    IS_COHERENT = 1 << 12,
    IS_READONLY = 1 << 13,
    IS_UNORM = 1 << 14,
    IS_SNORM = 1 << 15,
    IS_ROW_MAJOR = 1 << 16,
    IS_BUFFER = 1 << 17,
} Qualifier;

/* A member, a parameter, a variable, or a function's name and result. */
typedef struct {
    Str name, semantic;
    Pos pos;
    Type type;
    unsigned qualifiers;
} Field;

struct Struct {
    Str name;
    Pos pos;
    VEC(Field) fields; /* a base struct is the first */
    bool has_base;
    size_t size;
    int depth;
    struct Symbol *foreign;    /* its declaration, when that is GLSL */
    struct SymbolTable *table; /* what its methods see */
};

/* The type that `word` names in the language without being declared. */
bool type_builtin(Language language, Str word, Type *type);
/* Whether `word` is a qualifier, and which. Many mean nothing here, and add no bit. */
bool qualifier_named(Language language, Str word, unsigned *qualifiers);
void type_builtin_names(Arena *arena, Names *names);

Type type_vector(ScalarKind scalar, int size); /* a scalar when `size` is 1 */
Type type_array(Arena *arena, Type element, uint32_t count);
/* Gives the type an ObjectType of its own, to be filled in. */
ObjectType *type_own_object(Arena *arena, Type *type);
Type type_with_scalar(Type type, ScalarKind scalar);
/* The scalar and precision of `type`, in the shape of `shape`. */
Type type_in_shape(Type type, Type shape);
Type type_innermost(Type type); /* what is left without the array dimensions */

static inline bool type_is_number(Type type)
{
    return type.kind >= TYPE_SCALAR && type.kind <= TYPE_MATRIX;
}

static inline bool type_is_storage(Type type)
{
    return type.kind == TYPE_IMAGE || type.kind == TYPE_BUFFER;
}

static inline bool type_is_single(Type type)
{
    return type_is_number(type) && type.rows == 1 && type.columns == 1;
}

/* A matrix that is not just one row or one column. */
static inline bool type_is_grid(Type type)
{
    return type.kind == TYPE_MATRIX && type.rows > 1 && type.columns > 1;
}

size_t type_size(Type type); /* scalars and objects in it */
int type_depth(Type type);   /* of arrays and structs within each other */
/* Elements, members, rows or components, in the order in which a list fills them. */
size_t type_part_count(Type type);
Type type_part(Type type, size_t index);
const Struct *struct_base(const Struct *structure); /* or NULL */
/* The member of that name, in the struct or its bases; or NULL. */
const Field *struct_field(const Struct *structure, Str name);

bool type_same(Type a, Type b); /* but for precision */
bool type_identical(Type a, Type b);
const char *type_text(Arena *arena, Type type); /* in HLSL */

/* What two operands are converted to. It has the error type when they do not go together. */
Type type_common(Type a, Type b);

enum { COST_OF_SHAPE = 1 << 8, COST_OF_CUTTING = 1 << 14, COST_IMPOSSIBLE = 1 << 24 };
/* How much an implicit conversion changes. Under COST_OF_SHAPE, every component is kept. */
int type_conversion_cost(Type from, Type to);
bool type_can_cast(Type from, Type to);

#endif
