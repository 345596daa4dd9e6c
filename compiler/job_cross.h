/* The job JOB_CROSS. The body of its reply is each target's text in turn, or the error when the
 * job failed. */
#ifndef MATGEN_COMPILER_JOB_CROSS_H
#define MATGEN_COMPILER_JOB_CROSS_H

#include "compiler/jobs.h"
#include "interface/target.h"

/* The body is SPIR-V. No target may be binary. */
Str job_cross(Arena *arena, const Targets *targets);
void job_run_cross(Wire *request, Buf *reply);

#endif
