/* Describes the variants of one planned pass: keyword sets, then limits for each funnel step. */
#ifndef MATGEN_PLAN_PASS_SPACE_H
#define MATGEN_PLAN_PASS_SPACE_H

#include "plan/plan_types.h"

/* `options` is the program whose options apply: the pass's own, or for a borrowed or plain shadow
 * caster the material's. `plan->keywords` must hold every keyword already. */
void pass_space_describe(Reader *reader, const Project *project, const Plan *plan,
                         const Program *options, PlannedPass *pass);

#endif
