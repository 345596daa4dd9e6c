/* The `targets` key. */
#ifndef MATGEN_SCHEMA_TARGETS_H
#define MATGEN_SCHEMA_TARGETS_H

#include "interface/target.h"
#include "schema/reader.h"

/* In the order given, without repeats. */
Targets targets_read(Reader *reader, const Node *node);

#endif
