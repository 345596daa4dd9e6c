/* What buffers and images hold. A buffer's elements are laid out once, here, and every target's
 * shaders read them so. */
#ifndef MATGEN_INTERFACE_STORAGE_H
#define MATGEN_INTERFACE_STORAGE_H

#include "interface/types.h"

/* HLSL's structured buffers have no padding. The others are GLSL's. */
typedef enum { PACKING_TIGHT, PACKING_STD430, PACKING_STD140 } Packing;

enum { ELEMENT_MAX_MEMBERS = 1024, ELEMENT_MAX_SIZE = 65536 };
#define UNSIZED UINT32_MAX

/* A struct is followed by its own members, which are named `outer.inner` and are placed as in the
 * first element of every array around them. A matrix is stored by column. */
typedef struct {
    const char *name;      /* "" for an element that is no struct */
    const ValueType *type; /* NULL for a struct */
    uint32_t offset, size;
    uint32_t count, stride; /* of an array; one that runs to the buffer's end has only a stride */
} ElementMember;

typedef struct {
    uint32_t stride; /* 0 when the buffer is these members once, and no array of them */
    VEC(ElementMember) members;
} Element;

/* A type as far as its layout goes. */
typedef struct Outline {
    const char *name;
    const ValueType *type; /* NULL for a struct */
    uint32_t count;        /* 0 unless it is an array; may be UNSIZED */
    VEC(struct Outline) members;
} Outline;

/* The layout of an array of `outline`, or without `repeats` of one. NULL when it passes 2 GB. */
const Element *element_create(Arena *arena, const Outline *outline, Packing packing, bool repeats);
/* Whether the same bytes mean the same numbers, whatever the names. */
bool element_same(const Element *a, const Element *b);
const char *element_describe(Arena *arena, const Element *element); /* for a message */

static inline const char *element_member_type(const ElementMember *member)
{
    return member->type ? member->type->name : "struct";
}

typedef struct {
    const char *name; /* as in GLSL */
    ScalarKind scalar;
    uint8_t channels;
    unsigned needs; /* the features of targets that have it */
} TexelFormat;

extern const TexelFormat TEXEL_FORMATS[];        /* ends with a NULL name */
const TexelFormat *texel_format_named(Str name); /* or NULL */

#endif
