#include "project/lint.h"

enum { NAMES_SHOWN = 5 };

/* "a, b, c, d, e and 12 more" */
static const char *first_few(Arena *arena, Names names)
{
    size_t more = names.count > NAMES_SHOWN ? names.count - NAMES_SHOWN : 0;
    names.count -= more;
    return text_format(arena, "%s%s", names_join(arena, &names, ", "),
                       more ? text_format(arena, " and %zu more", more) : "");
}

/* Why the line's variant is not built, or NULL. */
static const char *line_fault(Arena *arena, const UsageLine *line, const Space *space, Mask active)
{
    Mask variant = usage_variant(line, space, active);
    const KeywordSet *set = space_broken_set(space, variant);
    if (set)
        return text_format(arena, "a variant has %s one of %s",
                           set->optional ? "at most" : "exactly",
                           names_join(arena, &set->keywords, ", "));
    /* The last limit is that of the usage files, which keeps every line. */
    Space before = *space;
    before.limits.count--;
    const Limit *limit = space_removed_by(&before, variant);
    return limit ? text_format(arena, "it is removed by %s", limit->label) : NULL;
}

/* Returns whether any line names the pass. */
static bool check_pass(Arena *arena, Diags *diags, const UsedMaterial *used, const Space *space)
{
    Mask active = space_active(space);
    const char *first_fault = NULL;
    Pos first = {0};
    size_t lines = 0, faults = 0;
    VEC_EACH (line, used->lines) {
        if (!text_equal_fold(line->pass, space->pass))
            continue;
        lines++;
        const char *fault = line_fault(arena, line, space, active);
        if (fault && !faults++) {
            first_fault = fault;
            first = line->pos;
        }
    }
    if (faults)
        diag_warning(diags, first, ID_USAGE_NOT_BUILT, "this variant is not built: %s%s",
                     first_fault,
                     faults > 1 ? text_format(arena, "; %zu more of this pass are not built either",
                                              faults - 1)
                                : "");
    return lines > 0;
}

/* A pass that the project's `passes` leaves out is left out on purpose. */
static void check_pass_names(Arena *arena, const Workspace *workspace, const Plan *plan,
                             const UsedMaterial *used)
{
    Names built = {0}, known = pass_table_names(arena, &workspace->project->table);
    VEC_EACH (pass, plan->passes)
        VEC_PUSH(arena, built, pass->name);
    VEC_EACH (layer, plan->material->layers)
        VEC_EACH (entry, layer->passes)
            VEC_PUSH(arena, known, entry->name.name);
    Map seen = {.arena = arena};
    VEC_EACH (line, used->lines) {
        bool settled = !map_add(&seen, str_from(line->pass));
        VEC_EACH (name, built)
            settled = settled || text_equal_fold(*name, line->pass);
        VEC_EACH (name, known)
            settled =
                settled || (workspace->project->passes.count && text_equal_fold(*name, line->pass));
        if (!settled)
            diag_warning(workspace->reader.diags, line->pos, ID_USAGE_NOT_BUILT,
                         "'%s' has no pass '%s'%s", used->name, line->pass,
                         names_suggest(arena, &built, line->pass));
    }
}

/* Without a project file, lines for materials other than the given ones are to be expected. */
static void check_material_names(Arena *arena, Workspace *workspace)
{
    Names unknown = {0}, known = {0};
    const UsedMaterial *first = NULL;
    if (!workspace->whole && (!workspace->partial || workspace->failed))
        return;
    VEC_EACH (used, workspace->usage->materials) {
        if (workspace_find(workspace, (*used)->name) ||
            workspace_find(workspace_entire(workspace), (*used)->name))
            continue;
        first = first ? first : *used;
        VEC_PUSH(arena, unknown, text_format(arena, "'%s'", (*used)->name));
    }
    if (!first || workspace_entire(workspace)->failed)
        return;
    VEC_EACH (item, workspace_entire(workspace)->items)
        VEC_PUSH(arena, known, item->name);
    diag_warning(workspace->reader.diags, first->lines.items[0].pos, ID_USAGE_NOT_BUILT,
                 "the project has no material %s%s", first_few(arena, unknown),
                 unknown.count == 1 ? names_suggest(arena, &known, first->name) : "");
}

void lint_usage(Workspace *workspace)
{
    const Usage *usage = workspace->usage;
    if (!usage)
        return;
    Arena *scratch = arena_create();
    Diags *diags = workspace->reader.diags;
    Names materials = {0}, passes = {0};
    VEC_EACH (item, workspace->items) {
        const UsedMaterial *used = map_get(&usage->by_name, str_from(item->name));
        if (!used) {
            VEC_PUSH(scratch, materials, text_format(scratch, "'%s'", item->name));
            continue;
        }
        check_pass_names(scratch, workspace, item->plan, used);
        VEC_EACH (pass, item->plan->passes)
            if (!check_pass(scratch, diags, used, &pass->space))
                VEC_PUSH(scratch, passes,
                         text_format(scratch, "%s of '%s'", pass->name, item->name));
    }
    check_material_names(scratch, workspace);
    if (materials.count)
        diag_warning(diags, usage->pos, ID_USAGE_UNLISTED,
                     "materials that no usage file lists are built in full: %s",
                     first_few(scratch, materials));
    if (passes.count)
        diag_note(diags, usage->pos, ID_USAGE_UNLISTED,
                  "passes that no usage file lists get no variants: %s",
                  first_few(scratch, passes));
    arena_destroy(scratch);
}
