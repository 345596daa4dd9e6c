/* Warnings for rules and usage files that do not do what their author meant. */
#ifndef MATGEN_PLAN_LINT_H
#define MATGEN_PLAN_LINT_H

#include "plan/usage.h"

typedef VEC(const Plan *) Plans;

typedef struct {
    Diags *diags;
    const Project *project;
    Plans plans; /* of the chosen materials */
    /* Those of all the project's materials, or NULL when one is broken: it may be the one that has
     * a name. It can be slow, so it is asked only about a name that the chosen ones lack. */
    const Plans *(*all_plans)(void *context);
    void *context;
} LintScope;

/* Keywords and passes that rules or `late` name and no material has. */
void lint_rule_names(const LintScope *scope);
/* Rules that remove nothing. The project's own are judged only when the scope `is_complete`. */
void lint_idle_rules(const LintScope *scope, bool is_complete);
/* Lines that match no variant, and materials and passes that no line names. With `all_known`, also
 * lines for materials that do not exist. */
void lint_usage(const LintScope *scope, const Usage *usage, bool all_known);

#endif
