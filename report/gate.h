/* The checks that can fail a build with status 3: the variant limit and the budgets. */
#ifndef MATGEN_REPORT_GATE_H
#define MATGEN_REPORT_GATE_H

#include "project/workspace.h"

/* `baseline` is a report's JSON file, or NULL. False, after a diagnostic, refuses the build. */
bool gate_before_build(Workspace *workspace, const char *baseline);
/* Checks what can be measured only in the output. */
void gate_after_build(Workspace *workspace, const char *baseline);

#endif
