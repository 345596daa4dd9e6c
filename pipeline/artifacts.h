/* What is made of a whole output: packs and the C header. */
#ifndef MATGEN_PIPELINE_ARTIFACTS_H
#define MATGEN_PIPELINE_ARTIFACTS_H

#include "pipeline/output.h"

/* Runs between output_settle and output_commit. Gives fields for the manifest, or NULL. */
json_t *artifacts_write(Output *output, int jobs);

#endif
