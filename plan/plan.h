/* Makes a plan, which reads no code and lists no variants. */
#ifndef MATGEN_PLAN_PLAN_H
#define MATGEN_PLAN_PLAN_H

#include "plan/plan_types.h"

/* `fallback` is the project's material of that name, or NULL. Gives NULL after a diagnostic. */
Plan *plan_create(Reader *reader, const Project *project, const Material *material,
                  const Material *fallback);

/* Whether the project's `passes` allows a pass of this name. `def` may be NULL. */
bool engine_draws(const Project *project, const char *name, const PassDef *def);
bool engine_runs(const Project *project, const PassEntry *hand_written);
bool pass_has_stage(const PlannedPass *pass, Stage stage);
Stage pass_last_stage(const PlannedPass *pass);

/* Whether Unity ships a shader of this name. */
bool fallback_is_unitys(const char *name);

#endif
