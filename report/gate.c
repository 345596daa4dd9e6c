#include "report/gate.h"

bool gate_before_build(Workspace *workspace, const char *baseline)
{
    (void)baseline;
    return workspace_variants(workspace) <= workspace->project->max_variants ||
           diag_fail(workspace->reader.diags, EXIT_OVER_BUDGET, (Pos){0}, "variant-limit",
                     "too many variants");
}

void gate_after_build(Workspace *workspace, const char *baseline)
{
    (void)workspace, (void)baseline;
}
