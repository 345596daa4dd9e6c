/* The `state` key. */
#ifndef MATGEN_SCHEMA_STATE_H
#define MATGEN_SCHEMA_STATE_H

#include "interface/state.h"
#include "schema/property.h"

/* A value may name one of `properties`, plainly or as "[_Name]". */
State state_read(Reader *reader, const Node *node, const Properties *properties);

#endif
