/* Between the buffers and images that code declares, and the properties that describe them. */
#ifndef MATGEN_GENERATOR_STORAGE_H
#define MATGEN_GENERATOR_STORAGE_H

#include "interface/property.h"
#include "language/symbols.h"

/* The layout of a buffer of this type. NULL when it has none, and then `*fault` follows its name.
 */
const Element *storage_element(Arena *arena, Type buffer, const char **fault);
/* The type that a buffer or an image has in code that does not declare it. */
Type storage_type(Part *part, const Property *property);
/* The buffer of one uint in which `Append` and `IncrementCounter` count. */
Property storage_counter(Arena *arena, const char *buffer, Pos pos);

#endif
