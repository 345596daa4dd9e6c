/* What the engine supplies: interface/interface.yaml, and the project's globals. */
#ifndef MATGEN_SCHEMA_INTERFACE_H
#define MATGEN_SCHEMA_INTERFACE_H

#include "interface/resources.h"
#include "schema/project.h"

/* NULL after a diagnostic. */
Resources *interface_read(Reader *reader, const Project *project);
void interface_add_global(Reader *reader, Resources *resources, const Property *global);

#endif
