/* Holds a report against the project's budgets. */
#ifndef MATGEN_REPORT_BUDGET_H
#define MATGEN_REPORT_BUDGET_H

#include "report/diff.h"

typedef enum { VERDICT_WITHIN, VERDICT_OVER, VERDICT_UNMEASURED } VerdictKind;
#define VERDICT_KINDS "within over unmeasured"

typedef struct {
    VerdictKind kind;
    Measure measure;
    const Budget *budget;
    const char *material; /* NULL for the total */
    const char *figure;   /* what was measured, or why nothing was; has none of the user's text */
    const char *cause;    /* of an excess; else NULL */
    double share;         /* of the budget that is used */
} Verdict;

typedef VEC(Verdict) Verdicts;

/* Checks the budgets whose bits are in `measures`, and reports each failure with status 3. Gives
 * the failures, and for each budget that has none its closest case. `report` is of the entire
 * project, `chosen` has the materials that the command is about, and `diff` may be NULL. */
Verdicts budgets_check(const Report *report, const Workspace *chosen, const Diff *diff,
                       unsigned measures);

const char *bytes_text(Arena *arena, Count bytes); /* "812 B", "1.24 MB" */
/* "[_, A, B] x3, [_, C] x2": the first few. */
const char *sets_text(Arena *arena, const SetEffects *sets);

#endif
