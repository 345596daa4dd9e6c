/* Reads a material from a .mat.yaml, a .shader or a .compute file. */
#ifndef MATGEN_SCHEMA_MATERIAL_H
#define MATGEN_SCHEMA_MATERIAL_H

#include "schema/material_types.h"

bool material_is_file(const char *path);
bool material_is_kernels(const char *path); /* a .compute file */ /* by its ending */
const char *material_default_name(Arena *arena, const char *path);

/* The document in a .mat.yaml or .shader file, before `extends`. NULL after a diagnostic, and for
 * a .shader without a surface block, which sets `*skipped` when that is not NULL. */
const Node *material_parse(Reader *reader, const Source *source, Pos wanted_at, bool *skipped);
/* NULL after a diagnostic. */
Material *material_read(Reader *reader, const Project *project, const Source *source,
                        const Node *document);

#endif
