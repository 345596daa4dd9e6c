#include "project/lint.h"

#include "generator/unit.h"

static void lint_unread_keywords(const Workspace *workspace)
{
    VEC_EACH (item, workspace->items) {
        size_t sets = 0;
        VEC_EACH (program, item->plan->material->programs)
            sets += (*program)->keywords.sets.count;
        if (!sets)
            continue;
        Arena *scratch = arena_create();
        Diags *found = diags_create(scratch, NULL);
        code_open(scratch, found, workspace->generator, item->plan);
        VEC_EACH (diagnostic, found->all)
            if (diagnostic->id == ID_UNREAD_KEYWORD)
                diag_add(workspace->reader.diags, *diagnostic);
        arena_destroy(scratch);
    }
}

void lint_workspace(Workspace *workspace)
{
    LintScope scope = workspace_lint_scope(workspace);
    lint_idle_rules(&scope, !workspace->partial && !workspace->failed);
    lint_unread_keywords(workspace);
}
