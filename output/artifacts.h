/* What is made of a whole output: packs and the C header. */
#ifndef MATGEN_OUTPUT_ARTIFACTS_H
#define MATGEN_OUTPUT_ARTIFACTS_H

#include "output/output.h"

/* These cache a material's share of them while its reflection is at hand, so that its JSON, whose
 * hash is `json`, need not be read. The first may be a chore, and its result is for the second. */
const Str *artifacts_encode(Arena *arena, const Output *output, const MaterialReflection *material);
void artifacts_prepare(Output *output, Hash json, const MaterialReflection *material,
                       const Str *encoded);
/* Runs between output_settle and output_commit. Gives fields for the manifest, or NULL. */
json_t *artifacts_write(Output *output, int jobs);

#endif
