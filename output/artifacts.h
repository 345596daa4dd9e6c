/* What is made of a whole output: packs and the C header. */
#ifndef MATGEN_OUTPUT_ARTIFACTS_H
#define MATGEN_OUTPUT_ARTIFACTS_H

#include "output/output.h"

/* Runs between output_settle and output_commit. Gives fields for the manifest, or NULL. */
json_t *artifacts_write(Output *output, int jobs);

#endif
