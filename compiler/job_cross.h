/* The job JOB_CROSS. The body of its reply is each target's text in turn, or the error when the
 * job failed. */
#ifndef MATGEN_COMPILER_JOB_CROSS_H
#define MATGEN_COMPILER_JOB_CROSS_H

#include "compiler/declarations.h"
#include "compiler/jobs.h"
#include "interface/target.h"

/* The body is specialised SPIR-V, which the job binds by the saved recipe. */
Str job_cross(Arena *arena, const Targets *targets, Str recipe);
void job_run_cross(Declarations *known, Wire *request, Buf *reply);

#endif
