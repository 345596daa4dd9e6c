/* ShaderLab to the document that an equivalent .mat.yaml would give. */
#ifndef MATGEN_SCHEMA_UNITY_SHADERLAB_H
#define MATGEN_SCHEMA_UNITY_SHADERLAB_H

#include "schema/reader.h"

/* NULL after a diagnostic. When `skipped` is not NULL, a shader with no surface block sets it and
 * gives NULL with no error. */
const Node *shaderlab_read(Reader *reader, const Source *source, bool *skipped);
/* The same, and the comments that stand outside the code. */
const Node *shaderlab_read_commented(Reader *reader, const Source *source, bool *skipped,
                                     Nodes *comments);

#endif
