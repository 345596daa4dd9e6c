#include "report/gate.h"

#include "report/budget.h"

enum { SETS_NAMED = 5 };
/* Those that only a build can tell. */
enum { SIZE_MEASURES = 1 << MEASURE_BYTES | 1 << MEASURE_BYTE_GROWTH | 1 << MEASURE_MODULES };

static bool refuse(Workspace *workspace)
{
    Arena *arena = workspace->reader.arena;
    Diags *diags = workspace->reader.diags;
    const Report *report = report_count(workspace);
    const MaterialReport *largest = report_ranking(arena, report).items[0];
    diag_fail(diags, EXIT_OVER_BUDGET, largest->item->plan->material->name.pos, ID_VARIANT_LIMIT,
              "%s variants are over the limit of %s, and '%s' has %s%s%s; cut them ('matgen "
              "report' says how), or raise --max-variants",
              count_text(arena, funnel_built(&report->funnel)),
              count_text(arena, workspace->project->max_variants), largest->item->name,
              report->materials.count == 1 ? "them all"
                                           : count_text(arena, largest->item->variants),
              report->sets.count ? "; the sets that multiply most are " : "",
              sets_text(arena, &report->sets));
    size_t named = 0;
    VEC_EACH (effect, report->sets) {
        Pos pos = effect->set->pos;
        if (pos.source && !pos.source->builtin && named++ < SETS_NAMED)
            diag_note(diags, pos, ID_VARIANT_LIMIT, "%s multiplies the total by %.3g",
                      effect->label, effect->factor);
    }
    return false;
}

/* `built` says that the output is fresh, so that sizes can be measured. */
static bool check(Workspace *workspace, const char *path, unsigned measures, bool built)
{
    size_t errors = workspace->reader.diags->errors;
    path = path ? path : workspace->project->budgets.baseline;
    const Baseline *baseline = path ? baseline_read(workspace, path) : NULL;
    if (path && !baseline)
        return false;
    if (!measures)
        return true;
    Report *report = report_count(workspace_entire(workspace));
    if (built)
        report_measure_output(report);
    budgets_check(report, workspace, diff_create(report, baseline), measures);
    return errors == workspace->reader.diags->errors;
}

bool gate_before_build(Workspace *workspace, const char *baseline)
{
    if (workspace_variants(workspace) > workspace->project->max_variants)
        return refuse(workspace);
    unsigned measures = workspace->project->budgets.measures & ~SIZE_MEASURES;
    if (!baseline &&
        !workspace->project->budgets.baseline) /* no build would make this one measurable */
        measures |= workspace->project->budgets.measures & 1 << MEASURE_BYTE_GROWTH;
    return check(workspace, baseline, measures, false);
}

void gate_after_build(Workspace *workspace, const char *baseline)
{
    if (workspace->project->budgets.measures & SIZE_MEASURES)
        check(workspace, baseline, workspace->project->budgets.measures & SIZE_MEASURES, true);
}
