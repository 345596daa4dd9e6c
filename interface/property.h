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

typedef struct {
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

    bool writable;             /* a buffer or an image */
    const Element *element;    /* of a buffer; NULL until the code gives it */
    const TexelFormat *format; /* of an image; likewise */
    /* An array of textures is as many textures, named by property_part_name. */
    const char *array;
    uint32_t index, length;
} Property;

typedef VEC(Property) Properties;

const Property *properties_find(const Properties *properties, const char *name);
/* The keyword that `value` turns on, or NULL. */
const char *property_keyword(const Property *property, const Value *value);

const char *property_part_name(Arena *arena, const char *array, uint32_t index);

#endif
