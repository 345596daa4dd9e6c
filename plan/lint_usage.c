#include "plan/lint.h"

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
static void check_pass_names(Arena *arena, const LintScope *scope, const Plan *plan,
                             const UsedMaterial *used)
{
    Names built = {0}, known = pass_table_names(arena, &scope->project->table);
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
                settled || (scope->project->passes.count && text_equal_fold(*name, line->pass));
        if (!settled)
            diag_warning(scope->diags, line->pos, ID_USAGE_NOT_BUILT, "'%s' has no pass '%s'%s",
                         used->name, line->pass, names_suggest(arena, &built, line->pass));
    }
}

static Names material_names(Arena *arena, const Plans *plans)
{
    Names names = {0};
    VEC_EACH (plan, *plans)
        VEC_PUSH(arena, names, (*plan)->material->name.name);
    return names;
}

/* Gives the first of those that are in the usage files and not in `known`, or NULL. */
static const UsedMaterial *find_unknown(Arena *arena, const Usage *usage, const Names *known,
                                        Names *unknown)
{
    Map seen = {.arena = arena};
    VEC_EACH (name, *known)
        map_add(&seen, str_from(*name));
    const UsedMaterial *first = NULL;
    *unknown = (Names){0};
    VEC_EACH (used, usage->materials) {
        if (map_get(&seen, str_from((*used)->name)))
            continue;
        first = first ? first : *used;
        VEC_PUSH(arena, *unknown, text_format(arena, "'%s'", (*used)->name));
    }
    return first;
}

static void check_material_names(Arena *arena, const LintScope *scope, const Usage *usage)
{
    Names unknown, known = material_names(arena, &scope->plans);
    const Plans *all =
        find_unknown(arena, usage, &known, &unknown) ? scope->all_plans(scope->context) : NULL;
    if (!all)
        return;
    known = material_names(arena, all);
    const UsedMaterial *first = find_unknown(arena, usage, &known, &unknown);
    if (first)
        diag_warning(scope->diags, first->lines.items[0].pos, ID_USAGE_NOT_BUILT,
                     "the project has no material %s%s", first_few(arena, unknown),
                     unknown.count == 1 ? names_suggest(arena, &known, first->name) : "");
}

void lint_usage(const LintScope *scope, const Usage *usage, bool all_known)
{
    Arena *scratch = arena_create();
    Diags *diags = scope->diags;
    Names materials = {0}, passes = {0};
    VEC_EACH (plan, scope->plans) {
        const char *name = (*plan)->material->name.name;
        const UsedMaterial *used = map_get(&usage->by_name, str_from(name));
        if (!used) {
            VEC_PUSH(scratch, materials, text_format(scratch, "'%s'", name));
            continue;
        }
        check_pass_names(scratch, scope, *plan, used);
        VEC_EACH (pass, (*plan)->passes)
            if (!check_pass(scratch, diags, used, &pass->space))
                VEC_PUSH(scratch, passes, text_format(scratch, "%s of '%s'", pass->name, name));
    }
    if (all_known)
        check_material_names(scratch, scope, usage);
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
