/* A job of one variant as a pack, as JSON and as shaders. */
#ifndef MATGEN_API_VARIANT_PACK_H
#define MATGEN_API_VARIANT_PACK_H

#include "api/answer.h"
#include "schedule/run.h"

/* For the project's only target. The answer's parts are in the workspace's arena; after a
 * diagnostic it has none. */
void variant_pack(const CompileRun *run, MaterialJob *job, Answer *answer);

#endif
