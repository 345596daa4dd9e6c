/* The passes that a material lacks because nothing asked for them. Those that an option took are
 * the plan's `dropped`. */
#ifndef MATGEN_PLAN_ABSENT_H
#define MATGEN_PLAN_ABSENT_H

#include "plan/plan_types.h"

typedef struct {
    const char *name;
    const char *label; /* as in "left out by <label>" */
    Pos pos;
} AbsentPass;

typedef VEC(AbsentPass) AbsentPasses;

AbsentPasses plan_absent_passes(Arena *arena, const Project *project, const Plan *plan);

#endif
