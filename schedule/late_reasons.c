#include "schedule/late_reasons.h"

#include "interface/needs.h"

const char *late_signature_change(Arena *arena, Signature change)
{
    if (change.attributes)
        return text_format(arena, "it decides whether the vertex attribute %s is read",
                           ATTRIBUTES[__builtin_ctz(change.attributes)].name);
    if (change.targets)
        return text_format(arena, "it decides whether render target %d is written",
                           __builtin_ctz(change.targets));
    return change.writes_depth ? "it decides whether depth is written" : NULL;
}

const char *late_misfit(Batch *batch, const ModuleUse *const uses[STAGE_COUNT])
{
    Arena *arena = batch->arena;
    const Project *project = batch->run->workspace->project;
    const BoundResources *bound = job_bound(batch->job, project);
    const char *what = NULL;
    for (Stage stage = 0; stage < STAGE_COUNT && !what; stage++) {
        int varyings = uses[stage] ? __builtin_popcountll(uses[stage]->varyings) : 0;
        if (varyings > MAX_VARYINGS)
            what = text_format(arena, "needs %d varyings, and every device has only %d", varyings,
                               MAX_VARYINGS);
        else if (uses[stage])
            what = needs_check(arena, bound, &project->targets, stage, uses[stage]).message;
    }
    ModuleBinding modules[STAGE_COUNT];
    what = what ? what : bind_variant(arena, bound, &project->targets, uses, modules).message;
    return what ? text_format(arena, "a shader that serves it both on and off %s", what) : NULL;
}

static const Node *naming(const Batch *batch, int keyword)
{
    return late_naming(&batch->run->workspace->project->late,
                       batch->job->item->plan->keywords->names.items[keyword]);
}

Diagnostic late_warning(Batch *batch, const PlannedPass *pass, int keyword, const char *why)
{
    const Node *word = naming(batch, keyword);
    if (!why || !word)
        return (Diagnostic){0};
    const WorkItem *item = batch->job->item;
    return (Diagnostic){DIAG_WARNING, item->plan->material->name.pos, ID_NOT_LATE,
                        text_format(batch->arena, "%s cannot be late in pass %s of '%s': %s",
                                    word->text, pass->name, item->name, why)};
}

void late_warn_of_tests(Batch *batch, const Unit *unit, Mask varying)
{
    Mask seen = {{0}};
    VEC_EACH (test, unit->tests) {
        const Node *word = naming(batch, test->keyword);
        bool first = !mask_has(&seen, test->keyword);
        mask_set(&seen, test->keyword);
        if (word && first && mask_has(&varying, test->keyword))
            diag_warning(batch->diags, test->pos, ID_NOT_LATE,
                         "%s cannot be late in '%s': '#if' tests it; only 'if (%s)' can wait for "
                         "the engine",
                         word->text, batch->job->item->name, word->text);
    }
}
