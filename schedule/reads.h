/* What a variant with late keywords reads, of all that its modules declare. */
#ifndef MATGEN_SCHEDULE_READS_H
#define MATGEN_SCHEDULE_READS_H

#include "schedule/step.h"

/* Variants that agree share one. */
VariantReads *reads_find(MaterialJob *job, const Progress *progress);

#endif
