/* Reads properties and their values. */
#ifndef MATGEN_SCHEMA_PROPERTY_H
#define MATGEN_SCHEMA_PROPERTY_H

#include "interface/property.h"
#include "schema/reader.h"

enum { PROPERTY_MAX_COUNT = 4096, PROPERTY_LIMIT = 4096 };

/* `globals` take `scope` in place of `instanced` and `keyword`. */
Properties properties_read(Reader *reader, const Node *node, bool globals);
Value property_read_value(Reader *reader, const Property *property, const Node *node);

#endif
