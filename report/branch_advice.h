/* Where `#if K` could be `if (K)`, which would let K be late. */
#ifndef MATGEN_REPORT_BRANCH_ADVICE_H
#define MATGEN_REPORT_BRANCH_ADVICE_H

#include "interface/reflection.h"
#include "report/report.h"

/* Fills each material's `branches`, if the project has `late`. */
void report_advise_branches(Report *report);
/* Works out their savings from what was built, and drops those that have none. */
void branches_measure(Arena *scratch, MaterialReport *material, const MaterialReflection *built);

#endif
