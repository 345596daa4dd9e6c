#include "plan/choose.h"

static bool report_removed(Reader *reader, const char *what, const Limit *limit)
{
    if (limit->step == STEP_DECLARED)
        return diag_error(
            reader->diags, limit->pos.source && !limit->pos.source->builtin ? limit->pos : (Pos){0},
            ID_NOT_BUILT, "%s does not exist: the pass has the %s", what, limit->label);
    return diag_error(reader->diags, limit->pos, ID_NOT_BUILT, "%s is removed by %s", what,
                      limit->label);
}

const PlannedPass *choose_pass(Reader *reader, const Project *project, const Plan *plan,
                               const char *name)
{
    if (!name && !plan->passes.count) {
        diag_error(reader->diags, plan->material->name.pos, ID_NOT_BUILT,
                   "the project's 'passes' leave '%s' no pass", plan->material->name.name);
        return NULL;
    }
    Names built = {0};
    VEC_EACH (pass, plan->passes) {
        if (!name || text_equal_fold(pass->name, name))
            return pass;
        VEC_PUSH(reader->arena, built, pass->name);
    }
    VEC_EACH (pass, plan->dropped) {
        if (text_equal_fold(pass->name, name)) {
            report_removed(reader, text_format(reader->arena, "pass %s", pass->name),
                           &pass->space.limits.items[pass->space.limits.count - 1]);
            return NULL;
        }
    }
    const char *hint = names_suggest(reader->arena, &built, name);
    const PassDef *def = pass_table_find(&project->table, name);
    if (def && (!engine_draws(project, name, def) || (!def->by_default && !project->passes.count)))
        diag_error(reader->diags, (Pos){0}, ID_NOT_BUILT, "the project's 'passes' leave out %s",
                   name);
    else if (def)
        diag_error(reader->diags, plan->material->name.pos, ID_NOT_BUILT,
                   "the 'passes' of '%s' leave out %s", plan->material->name.name, name);
    else
        diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE, "unknown pass '%s'%s", name,
                  *hint ? hint
                        : text_format(reader->arena, "; the material has %s",
                                      names_join(reader->arena, &built, ", ")));
    return NULL;
}

static bool is_dynamic(const Material *material, const char *keyword)
{
    VEC_EACH (program, material->programs)
        VEC_EACH (declared, (*program)->keywords.sets)
            if (declared->kind == SET_DYNAMIC_BRANCH &&
                names_find(&declared->set.keywords, keyword) >= 0)
                return true;
    return false;
}

/* A keyword that the pass never had makes no variant, and is masked as in an engine's look-up. */
static bool read_keywords(Reader *reader, const Plan *plan, const Space *space, const char *given,
                          Choosing choosing, Mask *variant)
{
    Arena *arena = reader->arena;
    Mask declared = choosing == CHOOSE_ANY ? space_active(space) : space_keywords(space);
    Names names = names_split(arena, given, ", ");
    *variant = mask_and(declared, space_always_on(space));
    VEC_EACH (name, names) {
        int index = keywords_find(plan->keywords, str_from(*name));
        if (mask_has(&declared, index))
            mask_set(variant, index);
        else if (is_dynamic(plan->material, *name))
            diag_note(reader->diags, (Pos){0}, ID_MASKED,
                      "%s is a dynamic_branch keyword: one shader serves it on and off", *name);
        else if (index >= 0)
            diag_note(reader->diags, (Pos){0}, ID_MASKED,
                      "pass %s has no keyword %s, so a look-up masks it", space->pass, *name);
        else if (text_equal(*name, "_"))
            continue;
        else if (choosing == CHOOSE_ANY) /* it may be another material's */
            diag_note(reader->diags, (Pos){0}, ID_MASKED, "'%s' has no keyword %s%s",
                      plan->material->name.name, *name,
                      names_suggest(arena, &plan->keywords->names, *name));
        else
            return diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE,
                             "unknown keyword '%s'%s", *name,
                             names_suggest(arena, &plan->keywords->names, *name));
    }
    return true;
}

/* Takes the first keyword of each set that needs one and was given none, as an instance does. It
 * passes over a keyword that is removed, where the next is not. */
static bool complete_sets(Reader *reader, const Space *space, Mask *variant)
{
    Arena *arena = reader->arena;
    Solution *solution = space_solve(arena, space);
    Condition *chosen = condition_create(arena, COND_AND, NULL);
    Names names = keywords_names(arena, space->keywords, *variant);
    VEC_EACH (name, names)
        condition_add_keyword(arena, chosen, *name, true);
    VEC_EACH (set, space->sets) {
        Names given = {0};
        VEC_EACH (keyword, set->keywords)
            if (mask_has(variant, keywords_find(space->keywords, str_from(*keyword))))
                VEC_PUSH(arena, given, *keyword);
        if (given.count > 1)
            return diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE,
                             "%s are of one set; a variant has one of them",
                             names_join(arena, &given, " and "));
        if (given.count || set->optional)
            continue;
        const char *pick = set->keywords.items[0];
        for (size_t i = set->keywords.count; i-- > 0; chosen->operands.count--) {
            condition_add_keyword(arena, chosen, set->keywords.items[i], true);
            if (bdd_and(solution->bdd, solution->after[STEP_USAGE],
                        solution_condition(solution, chosen)))
                pick = set->keywords.items[i];
        }
        condition_add_keyword(arena, chosen, pick, true);
        mask_set(variant, keywords_find(space->keywords, str_from(pick)));
        diag_note(reader->diags, (Pos){0}, ID_ASSUMED, "a variant has one of %s; taking %s",
                  names_join(arena, &set->keywords, ", "), pick);
    }
    return true;
}

static bool check_built(Reader *reader, const Space *space, Mask variant, Choosing choosing)
{
    Arena *arena = reader->arena;
    const Limit *limit = space_removed_by(space, variant);
    if (!limit)
        return true;
    Names names = keywords_names(arena, space->keywords, variant);
    const char *what =
        text_format(arena, "variant [%s] of pass %s", names_join(arena, &names, " "), space->pass);
    if (choosing == CHOOSE_ANY && limit->step >= STEP_RULES) {
        diag_warning(reader->diags, limit->pos, ID_NOT_BUILT, "builds lack %s: it is removed by %s",
                     what, limit->label);
        return true;
    }
    report_removed(reader, what, limit);
    Mask masked = mask_and(variant, space_active(space));
    names = keywords_names(arena, space->keywords, masked);
    if (limit->step == STEP_OPTIONS && !space_broken_set(space, masked) &&
        !space_removed_by(space, masked))
        diag_note(reader->diags, (Pos){0}, ID_MASKED,
                  "an engine's look-up masks what options removed, and gets [%s]",
                  names_join(arena, &names, " "));
    return false;
}

bool choose_variant(Reader *reader, const Plan *plan, const PlannedPass *pass, const char *keywords,
                    Choosing choosing, Mask *variant)
{
    return read_keywords(reader, plan, &pass->space, keywords, choosing, variant) &&
           complete_sets(reader, &pass->space, variant) &&
           check_built(reader, &pass->space, *variant, choosing);
}
