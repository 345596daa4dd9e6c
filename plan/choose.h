/* From the names of a pass and of keywords to one variant of a material. */
#ifndef MATGEN_PLAN_CHOOSE_H
#define MATGEN_PLAN_CHOOSE_H

#include "plan/plan.h"

/* `name` is NULL for the first. Gives NULL after a diagnostic. */
const PlannedPass *choose_pass(Reader *reader, const Project *project, const Plan *plan,
                               const char *name);

typedef enum {
    CHOOSE_BUILT, /* exactly that variant, which builds must have */
    CHOOSE_ANY    /* what an engine's look-up asks for, even if rules or usage files remove it */
} Choosing;

/* `keywords` are separated by commas or spaces. False after a diagnostic. */
bool choose_variant(Reader *reader, const Plan *plan, const PlannedPass *pass, const char *keywords,
                    Choosing choosing, Mask *variant);

#endif
