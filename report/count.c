#include "report/report.h"

#include <stdlib.h>

static void funnel_add(Funnel *sum, const Funnel *funnel)
{
    for (FunnelStep step = 0; step < STEP_COUNT; step++)
        sum->after[step] = count_add(sum->after[step], funnel->after[step]);
}

static Cut cut_between(Arena *arena, const Solution *solution, const Limit *limit, BddRef before,
                       BddRef after)
{
    Mask taken =
        mask_without(solution_keywords_in(solution, before), solution_keywords_in(solution, after));
    return (Cut){limit, bdd_count(solution->bdd, after),
                 keywords_names(arena, solution->space->keywords, taken)};
}

/* In the order written. Very many limits are one cut. */
static void count_cuts(Arena *arena, PassReport *pass, Solution *solution, FunnelStep step)
{
    enum { MOST_CUTS = 64 };
    size_t first = pass->cuts.count, limits = 0;
    VEC_EACH (limit, solution->space->limits)
        limits += limit->step == step;
    BddRef kept = solution->after[step - 1], last = solution->after[step];
    VEC_EACH (limit, solution->space->limits) {
        if (limit->step != step || kept == last || limits > MOST_CUTS)
            continue;
        BddRef after = bdd_and(solution->bdd, kept, solution_condition(solution, limit->keep));
        if (after != kept)
            VEC_PUSH(arena, pass->cuts, cut_between(arena, solution, limit, kept, after));
        kept = after;
    }
    if (kept == last && !solution->bdd->exhausted)
        return;
    Limit all = {.step = step, .label = text_format(arena, "%zu rules", limits)};
    pass->cuts.count = first;
    if (last != solution->after[step - 1])
        VEC_PUSH(arena, pass->cuts,
                 cut_between(arena, solution, arena_copy(arena, &all, sizeof all),
                             solution->after[step - 1], last));
}

static PassReport count_pass(Arena *arena, Solution *solution)
{
    const Keywords *keywords = solution->space->keywords;
    PassReport pass = {.name = solution->space->pass};
    for (FunnelStep step = 0; step < STEP_COUNT; step++)
        pass.funnel.after[step] = solution_count(solution, step);
    for (FunnelStep step = STEP_OPTIONS; step < STEP_COUNT; step++)
        count_cuts(arena, &pass, solution, step);
    Mask allowed = solution_keywords(solution, STEP_RULES);
    for (int keyword = 0; keyword < (int)keywords->names.count; keyword++) {
        if (!mask_has(&allowed, keyword))
            continue;
        Count with = solution_count_with(solution, STEP_RULES, keyword);
        if (with == pass.funnel.after[STEP_RULES])
            mask_set(&pass.vital, keyword);
        if (solution->after[STEP_USAGE] != solution->after[STEP_RULES])
            with = solution_count_with(solution, STEP_USAGE, keyword);
        if (with)
            VEC_PUSH(arena, pass.keywords, (KeywordCount){keywords->names.items[keyword], with});
    }
    return pass;
}

/* The declared limits come first, and the last one is what dropped the pass. */
static PassReport count_dropped(Arena *arena, Arena *scratch, const Space *space)
{
    Space declared = *space;
    declared.limits.count = 0;
    while (space->limits.items[declared.limits.count].step == STEP_DECLARED)
        declared.limits.count++;
    const Solution *solution = space_solve(scratch, &declared);
    PassReport pass = {.name = space->pass};
    pass.funnel.after[STEP_DECLARED] =
        solution ? solution_count(solution, STEP_DECLARED) : COUNT_OVERFLOW;
    VEC_PUSH(arena, pass.cuts, (Cut){.limit = &space->limits.items[space->limits.count - 1]});
    return pass;
}

static int compare_sets(const void *a, const void *b)
{
    const SetEffect *left = a, *right = b;
    if (left->factor != right->factor)
        return left->factor > right->factor ? -1 : 1;
    return strcmp(left->label, right->label);
}

/* Sums what sets multiply over parts: the passes of a material, or the materials of a report. A
 * part that lacks a set adds all of its variants to that set's `without`. */
typedef struct {
    Arena *arena;
    VEC(SetEffect) sets;
    VEC(size_t) last_part; /* for each set, the last part that had it */
    Map index;
    size_t part;
    Tally total; /* of the parts before this one */
} SetSum;

static void sum_set(SetSum *sum, const SetEffect *effect)
{
    const size_t *index = map_get(&sum->index, str_from(effect->label));
    if (!index) {
        index = arena_copy(sum->arena, &sum->sets.count, sizeof *index);
        map_put(&sum->index, str_from(effect->label), index);
        VEC_PUSH(sum->arena, sum->sets,
                 (SetEffect){effect->set, effect->label, sum->total.count, sum->total.estimate, 0,
                             effect->material, 0});
        VEC_PUSH(sum->arena, sum->last_part, SIZE_MAX);
    }
    /* A set that is declared twice counts once. */
    if (*index >= sum->sets.count || *index >= sum->last_part.count ||
        sum->last_part.items[*index] == sum->part)
        return;
    SetEffect *summed = &sum->sets.items[*index];
    summed->without = count_add(summed->without, effect->without);
    summed->without_estimate += effect->without_estimate;
    summed->materials++;
    sum->last_part.items[*index] = sum->part;
}

static void end_part(SetSum *sum, Tally part)
{
    for (size_t i = 0; i < sum->sets.count && i < sum->last_part.count; i++) {
        if (sum->last_part.items[i] == sum->part)
            continue;
        sum->sets.items[i].without = count_add(sum->sets.items[i].without, part.count);
        sum->sets.items[i].without_estimate += part.estimate;
    }
    sum->total =
        (Tally){count_add(sum->total.count, part.count), sum->total.estimate + part.estimate};
    sum->part++;
}

/* The sets that multiply anything, ranked, in `arena`. */
static SetEffects rank_sets(Arena *arena, const SetSum *sum)
{
    SetEffects sets = {0};
    VEC_EACH (summed, sum->sets) {
        SetEffect effect = *summed;
        effect.factor = effect.without ? sum->total.estimate / effect.without_estimate : 1;
        effect.label = str_dup(arena, str_from(effect.label));
        if (effect.without > COUNT_MAX ? effect.factor > 1 : effect.without < sum->total.count)
            VEC_PUSH(arena, sets, effect);
    }
    if (sets.count > 1)
        qsort(sets.items, sets.count, sizeof(SetEffect), compare_sets);
    return sets;
}

const char *set_label(Arena *arena, const KeywordSet *set)
{
    return text_format(arena, "[%s%s]", set->optional ? "_, " : "",
                       names_join(arena, &set->keywords, ", "));
}

static MaterialReport count_material(Arena *arena, const WorkItem *item)
{
    MaterialReport material = {.item = item};
    Arena *scratch = arena_create(), *solving = arena_create();
    SetSum sum = {.arena = scratch, .index = {.arena = scratch}};
    VEC_EACH (pass, item->plan->passes) {
        Solution *solution = space_solve(solving, &pass->space);
        VEC_PUSH(arena, material.passes, count_pass(arena, solution));
        VEC_EACH (set, pass->space.sets) {
            Tally without = solution_tally_without(solution, set);
            sum_set(&sum, &(SetEffect){set, set_label(scratch, set), without.count,
                                       without.estimate, 0, item->name, 0});
        }
        end_part(&sum, solution_tally(solution));
        arena_reset(solving);
    }
    VEC_EACH (pass, item->plan->dropped) {
        PassReport dropped = count_dropped(arena, solving, &pass->space);
        VEC_PUSH(arena, material.dropped, dropped);
        funnel_add(&material.funnel, &dropped.funnel);
    }
    VEC_EACH (pass, material.passes)
        funnel_add(&material.funnel, &pass->funnel);
    material.estimate = sum.total.estimate;
    material.sets = rank_sets(arena, &sum);
    arena_destroy(solving);
    arena_destroy(scratch);
    return material;
}

Report *report_count(Workspace *workspace)
{
    Arena *arena = workspace->reader.arena, *scratch = arena_create();
    Report *report = NEW(arena, Report);
    *report = (Report){.arena = arena, .workspace = workspace};
    SetSum sum = {.arena = scratch, .index = {.arena = scratch}};
    VEC_EACH (item, workspace->items) {
        MaterialReport material = count_material(arena, item);
        material.absent = plan_absent_passes(arena, workspace->project, item->plan);
        VEC_PUSH(arena, report->materials, material);
        funnel_add(&report->funnel, &material.funnel);
        VEC_EACH (effect, material.sets)
            sum_set(&sum, effect);
        end_part(&sum, (Tally){item->variants, material.estimate});
    }
    report->estimate = sum.total.estimate;
    report->sets = rank_sets(arena, &sum);
    arena_destroy(scratch);
    return report;
}

static int compare_materials(const void *a, const void *b)
{
    const MaterialReport *left = *(const MaterialReport *const *)a,
                         *right = *(const MaterialReport *const *)b;
    if (left->estimate != right->estimate)
        return left->estimate > right->estimate ? -1 : 1;
    return strcmp(left->item->name, right->item->name);
}

MaterialRanking report_ranking(Arena *arena, const Report *report)
{
    MaterialRanking ranking = {0};
    VEC_EACH (material, report->materials)
        VEC_PUSH(arena, ranking, material);
    if (ranking.count > 1)
        qsort(ranking.items, ranking.count, sizeof *ranking.items, compare_materials);
    return ranking;
}
