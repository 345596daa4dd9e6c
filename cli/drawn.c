#include "cli/drawn.h"

bool drawn_keep(Workspace *workspace)
{
    Arena *arena = workspace->reader.arena;
    size_t kept = 0, count = workspace->items.count;
    VEC_EACH (item, workspace->items) {
        Plan *plan = arena_copy(arena, item->plan, sizeof *plan);
        plan->passes.count = plan->passes.capacity = 0;
        VEC_EACH (pass, item->plan->passes)
            if (!program_computes(pass->program))
                VEC_PUSH(arena, plan->passes, *pass);
        bool only_computes = item->plan->passes.count && !plan->passes.count;
        item->plan = plan;
        if (only_computes)
            diag_note(workspace->reader.diags, (Pos){0}, ID_SKIPPED,
                      "skipping '%s': it has only compute passes", item->name);
        else
            workspace->items.items[kept++] = *item;
    }
    workspace->items.count = kept;
    return kept || !count ||
           diag_error(workspace->reader.diags, (Pos){0}, ID_NO_PASSES, "there is nothing to draw");
}
