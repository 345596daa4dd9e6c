/* Why a keyword cannot be late, in words. */
#ifndef MATGEN_SCHEDULE_LATE_REASONS_H
#define MATGEN_SCHEDULE_LATE_REASONS_H

#include "compiler/job_late.h"
#include "schedule/step.h"

/* These two give NULL when there is no such reason. */
const char *late_signature_change(Arena *arena, Signature change);
/* `uses` has NULL for a stage that the pass lacks. */
const char *late_misfit(Batch *batch, const ModuleUse *const uses[STAGE_COUNT]);

/* It has no id when `why` is NULL, or when the project does not name the keyword. */
Diagnostic late_warning(Batch *batch, const PlannedPass *pass, int keyword, const char *why);
/* For each named keyword among `varying` that the unit tests with #if. */
void late_warn_of_tests(Batch *batch, const Unit *unit, Mask varying);

#endif
