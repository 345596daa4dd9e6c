/* A material's properties, a project's globals and the built-in uniforms. */
#ifndef MATGEN_INTERFACE_PROPERTY_H
#define MATGEN_INTERFACE_PROPERTY_H

#include "base/node.h"
#include "interface/storage.h"

typedef struct {
    VEC(double) numbers; /* element after element, matrices by column; the rest are zero */
    const char *texture; /* "white", "bump", or a name that the engine knows */
} Value;

typedef enum { SCOPE_MATERIAL, SCOPE_FRAME, SCOPE_OBJECT } Scope;

enum { TEXTURE_ARRAY_LIMIT = 64 };

typedef struct Property {
    const char *name;
    Pos pos;
    const ValueType *type;
    uint32_t count; /* 0 unless it is an array */
    Value value;
    bool has_range, instanced;
    double range[2];
    const char *label;
    Names keywords; /* the value picks one by its index; "_" is none */
    Scope scope;
    const Node *editor; /* hints, passed on as they are */

    const char *sampler;       /* the state that a texture is given, or NULL */
    bool writable;             /* a buffer or an image */
    const Element *element;    /* of a buffer; NULL until the code gives it */
    const Outline *outline;    /* of that element, unless the code gave it */
    const TexelFormat *format; /* of an image; NULL until the code gives it */
    /* An array of textures is as many textures, each of which has this and its index. */
    const struct Property *array;
    uint32_t index;
} Property;

typedef VEC(Property) Properties;

const Property *properties_find(const Properties *properties, const char *name);
/* The keyword that `value` turns on, or NULL. */
const char *property_keyword(const Property *property, const Value *value);

/* Adds the property, or for an array of textures each of them. */
void properties_add(Arena *arena, Properties *properties, const Property *property);
const char *property_part_name(Arena *arena, const char *array, uint32_t index);

#endif
