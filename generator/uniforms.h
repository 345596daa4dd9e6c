/* Between the uniforms that code declares or names, and the resources that hold them. */
#ifndef MATGEN_GENERATOR_UNIFORMS_H
#define MATGEN_GENERATOR_UNIFORMS_H

#include "interface/resources.h"
#include "language/symbols.h"

typedef VEC(Field) Fields;

const Property *uniform_property(const Resources *resources, Str name); /* or NULL */
/* A symbol for the uniform or texture of that name, or NULL. */
Symbol *uniform_symbol(Part *part, const Resources *resources, Str name);
Symbol *switch_symbol(Part *part, Str name);

/* What a block holds a number as, or the kind of a texture, an image or a buffer; else NULL. */
const ValueType *uniform_stored_type(Type type);
/* Whether it is one property: any of those, or an array of one dimension of numbers or textures. */
bool uniform_is_one_property(Type type);
/* The properties of any other: a struct's members are `name_member`, and under arrays each is one
 * array. Empty when something in it cannot be a property. */
Fields uniform_properties(Arena *arena, const Field *uniform);

/* Once the layout is known: makes each uniform that the part declares the library's variable of
 * that name, a variable filled from its properties, or an error to use, unless it is a resource. */
void uniforms_settle(Part *part, const Resources *resources, bool of_engine);

/* An expression of type `to`, from one of a scalar or vector: extra components are cut, and missing
 * ones are those of (0, 0, 0, 1). */
const char *value_converted(Arena *arena, Language language, const char *expression,
                            const ValueType *from, const ValueType *to);

#endif
