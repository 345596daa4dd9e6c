/* The steps of a batch, in their order. Each adds its tasks, and sees to their results. */
#ifndef MATGEN_SCHEDULE_STEPS_H
#define MATGEN_SCHEDULE_STEPS_H

#include "compiler/job_specialise.h"
#include "schedule/step.h"

void start_probes(Batch *batch);
void start_compiles(Batch *batch);
void continue_compiles(Batch *batch); /* either of those, while the batch has `drafts` */
/* One round, of the stages that wait for no other: what a stage reads prunes the one before it. */
void start_specialising(Batch *batch);
void start_opening_late(Batch *batch); /* in as many rounds as it needs */
void start_binding(Batch *batch);      /* has no tasks; gives each variant its modules */
void start_crossings(Batch *batch);

/* Keeps a copy of a worker's reply. */
void specialisation_take(Batch *batch, Specialisation *into, const Specialised *made, bool fresh);

#endif
