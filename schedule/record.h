/* The cache's first level: all that a material built to, keyed by its raw files and the settings,
 * and valid while every #include still finds the same text. A hit reads no code. */
#ifndef MATGEN_SCHEDULE_RECORD_H
#define MATGEN_SCHEDULE_RECORD_H

#include "cache/cache.h"
#include "output/built.h"
#include "schedule/job.h"

/* What a material's result depends on, in parts, so that a miss can be explained. */
typedef enum {
    INPUT_TOOLCHAIN,
    INPUT_FILES,
    INPUT_TARGETS,
    INPUT_SETTINGS,
    INPUT_VARIANTS,
    INPUT_COUNT
} InputPart;

typedef struct {
    Hash parts[INPUT_COUNT];
} Inputs;

Inputs record_inputs(const Workspace *workspace, const MaterialJob *job);
Hash record_key(const Inputs *inputs);

/* Sets the job's reflection, and gives its JSON. It changes only the job, so it may be a chore. */
Str record_describe(const Workspace *workspace, MaterialJob *job);
/* Stores the result of a job that is described, and gives it in the job's arena. */
Built *record_store(const Workspace *workspace, Cache *cache, MaterialJob *job,
                    const Inputs *inputs, Str json);

typedef struct {
    bool found, current;
    Hash includes; /* of what its #includes find now */
} RecordState;

RecordState record_state(const Workspace *workspace, Cache *cache, const Plan *plan,
                         const Inputs *inputs);
/* NULL on a miss. A hit adds the warnings of that build to the job's. */
Built *record_load(const Workspace *workspace, Cache *cache, MaterialJob *job,
                   const Inputs *inputs);
/* Why the load missed, compared with the material's last build through this cache. */
const char *record_explain(const Workspace *workspace, Cache *cache, MaterialJob *job,
                           const Inputs *inputs);

#endif
