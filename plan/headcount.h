/* How many variants a plan has. Most passes are like some other, so `known` keeps what each space
 * came to. */
#ifndef MATGEN_PLAN_HEADCOUNT_H
#define MATGEN_PLAN_HEADCOUNT_H

#include "plan/plan_types.h"

typedef struct {
    Count variants;
    Hash hash; /* stands for them, and for the order of the keywords */
} Headcount;

const Hash *headcount_keys(Arena *arena, const Plan *plan); /* of its passes; any thread may ask */
/* False, after an error, when a pass has no variants or they cannot be counted. */
bool headcount_check(Map *known, Diags *diags, const Plan *plan, const Hash *keys);
Headcount headcount_take(Map *known, const Plan *plan, const Hash *keys);

#endif
