/* A run of one material's variants, taken through the steps of schedule/steps.h together.
 * Within a step, equal work is one task. */
#ifndef MATGEN_SCHEDULE_BATCH_H
#define MATGEN_SCHEDULE_BATCH_H

#include "schedule/run.h"

typedef struct Batch Batch;

/* Takes variants from `job->next_variant` on. */
Batch *batch_create(CompileRun *run, Tasks *tasks, MaterialJob *job);
bool batch_is_ready(const Batch *batch);  /* whether batch_advance has anything to do */
void batch_report_progress(Batch *batch); /* of one that is not */
/* Starts the next step whenever the last is complete. True when the batch is done, or has failed.
 */
bool batch_advance(Batch *batch);
MaterialJob *batch_destroy(Batch *batch);

#endif
