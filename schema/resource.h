/* The keys that only a texture, an image or a buffer has, as a property or a global. */
#ifndef MATGEN_SCHEMA_RESOURCE_H
#define MATGEN_SCHEMA_RESOURCE_H

#include "interface/property.h"
#include "schema/reader.h"

/* `property` has its name, type and count. A global must say all that code could. */
bool resource_read(Reader *reader, const Node *node, bool global, Property *property);

#endif
