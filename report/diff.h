/* A report compared with an earlier one, read back from its JSON. */
#ifndef MATGEN_REPORT_DIFF_H
#define MATGEN_REPORT_DIFF_H

#include "report/report.h"

typedef struct {
    const char *name;
    Count variants;
    KeywordCounts keywords;
} BaselinePass;

typedef struct {
    const char *name; /* NULL for the whole project */
    Count variants;
    bool has_bytes; /* for each of today's targets */
    Count bytes[TARGET_COUNT];
    VEC(BaselinePass) passes;
} BaselineEntry;

typedef struct {
    BaselineEntry total;
    VEC(const BaselineEntry *) materials;
    Map by_name;
} Baseline;

/* NULL after a diagnostic. */
const Baseline *baseline_read(Workspace *workspace, const char *path);

typedef struct {
    const char *name;
    Count before, after;
} Delta;

typedef VEC(Delta) Deltas;

typedef struct {
    Delta variants;              /* named for the material */
    const BaselineEntry *before; /* NULL when it is new */
    const MaterialReport *after; /* NULL when it is gone */
    Deltas passes;               /* those that changed */
    Deltas keywords;             /* those that account for it, with the variants that have them */
    Names causes;                /* the same in words, the passes that came or went included */
} MaterialDiff;

typedef struct {
    const Baseline *baseline;
    Delta variants;
    VEC(MaterialDiff) materials; /* those that differ, by growth: largest first */
} Diff;

/* Of a part of a project, the project's other materials are left out. NULL without a baseline. */
const Diff *diff_create(const Report *report, const Baseline *baseline);
const char *delta_text(Arena *arena, Count before, Count after); /* "+1,056", "-3", "0" or "?" */

#endif
