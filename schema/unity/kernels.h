/* A Unity .compute file as a material's document: a compute pass for each `#pragma kernel`. */
#ifndef MATGEN_SCHEMA_UNITY_KERNELS_H
#define MATGEN_SCHEMA_UNITY_KERNELS_H

#include "schema/reader.h"

const Node *kernels_read(Reader *reader, const Source *source); /* NULL after a diagnostic */

#endif
