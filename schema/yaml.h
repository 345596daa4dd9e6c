/* YAML text to nodes, with anchors and merge keys resolved. */
#ifndef MATGEN_SCHEMA_YAML_H
#define MATGEN_SCHEMA_YAML_H

#include "base/node.h"

enum { YAML_MAX_DEPTH = 64, YAML_MAX_NODES = 1000000 /* with aliases expanded */ };

/* The file's one document, or NULL after a diagnostic. An empty file gives an empty mapping.
 * `wanted_at` is where to report a file that cannot be read. */
const Node *yaml_read(Arena *arena, Diags *diags, const Source *source, Pos wanted_at);

#endif
