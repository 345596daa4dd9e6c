/* What the output takes from a job that has compiled. */
#ifndef MATGEN_SCHEDULE_RESULT_H
#define MATGEN_SCHEDULE_RESULT_H

#include "output/output.h"
#include "schedule/job.h"

/* In the job's arena. Modules are in order of first use. */
MaterialReflection *job_reflect(MaterialJob *job, const Workspace *workspace);
/* Each variant's stages, for `emit: source`. */
void job_write_sources(MaterialJob *job, Output *output);

#endif
