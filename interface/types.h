/* The types that a property, a uniform or a varying can have. */
#ifndef MATGEN_INTERFACE_TYPES_H
#define MATGEN_INTERFACE_TYPES_H

#include "base/str.h"

typedef enum { LANGUAGE_HLSL, LANGUAGE_GLSL, LANGUAGE_COUNT } Language;
typedef enum { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT, SCALAR_BOOL, SCALAR_TEXTURE } ScalarKind;

typedef enum { STORAGE_NONE, STORAGE_IMAGE, STORAGE_BUFFER } Storage;

/* All that takes a slot of its own has SCALAR_TEXTURE: images and buffers too. */
typedef struct {
    const char *name; /* in materials and in reflection */
    const char *spelling[LANGUAGE_COUNT];
    ScalarKind scalar;
    uint8_t rows, columns; /* a vector is one column; a texture has neither */
    bool internal;         /* only code and the library can declare it */
    Storage storage;
    unsigned needs; /* the features of targets that have it */
} ValueType;

extern const ValueType VALUE_TYPES[]; /* ends with a NULL name */

/* All three give NULL when there is no such type. */
const ValueType *type_named(const char *name);
const ValueType *type_spelt(Language language, Str spelling);
const ValueType *type_shaped(ScalarKind scalar, int rows, int columns);
/* The shadow texture of that shape, if there is one; else the type itself. */
const ValueType *type_compared(const ValueType *texture);

static inline bool type_is_texture(const ValueType *type)
{
    return type->scalar == SCALAR_TEXTURE;
}

static inline bool type_is_sampled(const ValueType *type)
{
    return type_is_texture(type) && !type->storage;
}

static inline bool type_is_shadow(const ValueType *type)
{
    return text_ends_with(type->spelling[LANGUAGE_GLSL], "Shadow");
}

/* HLSL has no type for a shadow texture. */
static inline bool type_stands_for(const ValueType *declared, const ValueType *type)
{
    return declared == type || type_compared(declared) == type;
}

#endif
