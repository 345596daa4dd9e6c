/* The steps of a batch, in their order. Each adds its tasks, and sees to their results. */
#ifndef MATGEN_SCHEDULE_STEPS_H
#define MATGEN_SCHEDULE_STEPS_H

#include "schedule/step.h"

void start_probes(Batch *batch);
void start_compiles(Batch *batch);
/* One round, of the stages that wait for no other: what a stage reads prunes the one before it. */
void start_specialising(Batch *batch);
void start_binding(Batch *batch); /* has no tasks; gives each variant its modules */
void start_crossings(Batch *batch);

#endif
