#include "report/budget.h"

enum { CAUSES_SHOWN = 3 };

typedef struct {
    Arena *arena;
    const Report *report;
    const Diff *diff;
    Verdicts verdicts;
} Judge;

/* A material, or with `material` NULL the project. */
typedef struct {
    const MaterialReport *material;
    Count variants;
    const Sizes *sizes;
    const BaselineEntry *before;
} Subject;

const char *bytes_text(Arena *arena, Count bytes)
{
    static const char *const UNITS[] = {"B", "kB", "MB", "GB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < COUNT_OF(UNITS); unit++)
        amount /= 1000;
    int decimals = !unit || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    return text_format(arena, "%.*f %s", decimals, amount, UNITS[unit]);
}

const char *sets_text(Arena *arena, const SetEffects *sets)
{
    Names parts = {0};
    for (size_t i = 0; i < sets->count && i < CAUSES_SHOWN; i++)
        VEC_PUSH(arena, parts,
                 text_format(arena, "%s x%.3g", sets->items[i].label, sets->items[i].factor));
    return names_join(arena, &parts, ", ");
}

static const char *growth_cause(const Judge *judge, const MaterialReport *material)
{
    Arena *arena = judge->arena;
    Names parts = {0};
    VEC_EACH (entry, judge->diff->materials) {
        const Delta *delta = &entry->variants;
        if (delta->after <= delta->before || parts.count == CAUSES_SHOWN ||
            (material && entry->after != material))
            continue;
        const char *causes = names_join(arena, &entry->causes, ", ");
        VEC_PUSH(arena, parts,
                 material ? causes
                          : text_format(arena, "'%s' %s (%s)", delta->name,
                                        delta_text(arena, delta->before, delta->after), causes));
    }
    return names_join(arena, &parts, ", ");
}

static const char *variants_cause(const Judge *judge, const MaterialReport *material)
{
    Arena *arena = judge->arena;
    const SetEffects *sets = material ? &material->sets : &judge->report->sets;
    Names parts = {0};
    if (!material) {
        MaterialRanking ranking = report_ranking(arena, judge->report);
        for (size_t i = 0; i < ranking.count && i < CAUSES_SHOWN; i++)
            VEC_PUSH(arena, parts,
                     text_format(arena, "%s'%s' (%s)", i ? "" : "most are in ",
                                 ranking.items[i]->item->name,
                                 count_text(arena, ranking.items[i]->item->variants)));
    }
    if (!sets->count)
        return names_join(arena, &parts, ", ");
    return text_format(arena, "%s%sthe sets that multiply most are %s",
                       names_join(arena, &parts, ", "), parts.count ? "; " : "",
                       sets_text(arena, sets));
}

static Count bytes_before(const Judge *judge, const MaterialReport *material, size_t target)
{
    const BaselineEntry *before =
        map_get(&judge->diff->baseline->by_name, str_from(material->item->name));
    return before ? before->bytes[target] : 0;
}

/* The pass or material that is largest, or that grew most. */
static const char *bytes_cause(const Judge *judge, const MaterialReport *material, size_t target,
                               bool growth)
{
    const char *name = NULL;
    Count most = 0;
    if (material && growth) {
        const char *cause = growth_cause(judge, material);
        return *cause ? cause : "it has no more variants, so its code grew";
    }
    if (material) {
        VEC_EACH (pass, material->passes) {
            name = pass->sizes.bytes[target] > most ? pass->name : name;
            most = pass->name == name ? pass->sizes.bytes[target] : most;
        }
    } else {
        VEC_EACH (other, judge->report->materials) {
            Count before = growth ? bytes_before(judge, other, target) : 0;
            if (other->sizes.bytes[target] > before + most) {
                name = other->item->name;
                most = other->sizes.bytes[target] - before;
            }
        }
    }
    return name ? text_format(judge->arena, "%s '%s' (%s)",
                              growth ? "most of it in" : "the largest is", name,
                              bytes_text(judge->arena, most))
                : "";
}

/* The pass or material that has most. */
static const char *modules_cause(const Judge *judge, const MaterialReport *material)
{
    const char *name = "";
    Count most = 0;
    for (size_t i = 0; i < (material ? material->passes.count : judge->report->materials.count);
         i++) {
        const MaterialReport *other = material ? material : &judge->report->materials.items[i];
        Count modules = material ? other->passes.items[i].sizes.modules : other->sizes.modules;
        if (modules > most) {
            name = material ? other->passes.items[i].name : other->item->name;
            most = modules;
        }
    }
    return text_format(judge->arena, "most are in '%s' (%s)", name, count_text(judge->arena, most));
}

static const char *why_unmeasured(const Judge *judge, const Subject *subject, Measure measure)
{
    if (!subject->material && judge->report->workspace->failed)
        return "the count is incomplete, since a material has errors";
    if (measure_is_growth(measure) && !judge->diff)
        return "there is no baseline; give one with --baseline";
    if ((measure_is_bytes(measure) || measure == MEASURE_MODULES) && !subject->sizes->known)
        return "the present inputs have not been built; run 'matgen build' with the same settings "
               "and cache";
    if (measure == MEASURE_BYTE_GROWTH && !subject->before->has_bytes)
        return "the baseline has no bytes for these targets; make it after a build";
    if (measure == MEASURE_VARIANT_GROWTH &&
        (subject->variants > COUNT_MAX || subject->before->variants > COUNT_MAX))
        return "there are more than 2^63 variants";
    return NULL;
}

static Count allowance(const Budget *budget, Count before)
{
    if (!budget->relative)
        return budget->amount;
    unsigned __int128 allowed = (unsigned __int128)before * budget->amount / 10000;
    return allowed > COUNT_MAX ? COUNT_MAX : (Count)allowed;
}

/* Bytes are held against the budget target by target, since a game ships one. */
static void weigh(const Judge *judge, const Subject *subject, size_t target, Verdict *verdict)
{
    Arena *arena = judge->arena;
    bool bytes = measure_is_bytes(verdict->measure), growth = measure_is_growth(verdict->measure);
    bool modules = verdict->measure == MEASURE_MODULES;
    Count now = bytes     ? subject->sizes->bytes[target]
                : modules ? subject->sizes->modules
                          : subject->variants;
    Count before = !growth ? 0 : bytes ? subject->before->bytes[target] : subject->before->variants;
    Count used = now > before ? now - before : 0, allowed = allowance(verdict->budget, before);
    double share = (double)used / ((double)allowed + 0.5);
    if (verdict->figure && share <= verdict->share)
        return;
    verdict->share = share;
    verdict->kind = used > allowed ? VERDICT_OVER : VERDICT_WITHIN;
    verdict->figure = text_format(
        arena, "%s %s%s%s", growth ? delta_text(arena, before, now) : count_text(arena, now),
        bytes     ? "bytes of "
        : modules ? "modules"
                  : "variants",
        bytes ? judge->report->workspace->project->targets.items[target]->name : "",
        growth ? text_format(arena, " (from %s to %s)", count_text(arena, before),
                             count_text(arena, now))
               : "");
    if (verdict->kind == VERDICT_OVER)
        verdict->cause = bytes     ? bytes_cause(judge, subject->material, target, growth)
                         : growth  ? growth_cause(judge, subject->material)
                         : modules ? modules_cause(judge, subject->material)
                                   : variants_cause(judge, subject->material);
}

/* Failures to measure have one reason for many materials, so one of them stands for all. */
static void record(Judge *judge, Verdict verdict)
{
    VEC_EACH (other, judge->verdicts) {
        if (other->budget != verdict.budget)
            continue;
        if (other->kind == VERDICT_WITHIN &&
            (verdict.kind != VERDICT_WITHIN || verdict.share > other->share)) {
            *other = verdict;
            return;
        }
        if (verdict.kind == VERDICT_WITHIN ||
            (verdict.kind == VERDICT_UNMEASURED && other->kind == VERDICT_UNMEASURED))
            return;
    }
    VEC_PUSH(judge->arena, judge->verdicts, verdict);
}

static void judge_subject(Judge *judge, const Subject *subject, const Budget *budget,
                          Measure measure)
{
    /* A new material has no growth of its own; it counts towards the total's. */
    if (!budget->node || (measure_is_growth(measure) && judge->diff && !subject->before))
        return;
    Verdict verdict = {.kind = VERDICT_UNMEASURED,
                       .measure = measure,
                       .budget = budget,
                       .material = subject->material ? subject->material->item->name : NULL,
                       .figure = why_unmeasured(judge, subject, measure)};
    size_t targets =
        measure_is_bytes(measure) ? judge->report->workspace->project->targets.count : 1;
    for (size_t target = verdict.figure ? targets : 0; target < targets; target++)
        weigh(judge, subject, target, &verdict);
    record(judge, verdict);
}

static void announce(Arena *arena, Diags *diags, const Verdict *verdict)
{
    const Node *node = verdict->budget->node;
    const char *who =
        verdict->material ? text_format(arena, "'%s'", verdict->material) : "the project";
    const char *budget = text_format(
        arena, "%.*s: %s", STR_ARG(choice_at(MEASURE_KEYS, (int)verdict->measure)), node->text);
    if (verdict->kind == VERDICT_UNMEASURED)
        diag_fail(diags, EXIT_OVER_BUDGET, node->pos, ID_BUDGET_UNMEASURED,
                  "budget '%s' cannot be measured for %s: %s", budget, who, verdict->figure);
    if (verdict->kind == VERDICT_OVER)
        diag_fail(diags, EXIT_OVER_BUDGET, node->pos, ID_BUDGET,
                  "%s has %s, over its budget '%s'%s%s", who, verdict->figure, budget,
                  *verdict->cause ? "; " : "", verdict->cause);
}

/* A budget for a name that is misspelt, or has changed, guards nothing. */
static void check_patterns(Judge *judge, unsigned measures)
{
    const Workspace *workspace = judge->report->workspace;
    VEC_EACH (scope, workspace->project->budgets.materials) {
        bool matched = workspace->failed;
        VEC_EACH (item, workspace->items)
            matched = matched || budget_scope_matches(scope, item->name);
        for (Measure measure = 0; measure < MEASURE_COUNT && !matched; measure++)
            if (scope->of[measure].node && measures >> measure & 1)
                record(judge,
                       (Verdict){VERDICT_UNMEASURED, measure, &scope->of[measure],
                                 scope->pattern->text, "no material has such a name", NULL, 0});
    }
}

Verdicts budgets_check(const Report *report, const Workspace *chosen, const Diff *diff,
                       unsigned measures)
{
    const Budgets *budgets = &report->workspace->project->budgets;
    Judge judge = {.arena = report->arena, .report = report, .diff = diff};
    Subject project = {NULL, funnel_built(&report->funnel), &report->sizes,
                       diff ? &diff->baseline->total : NULL};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (!(measures >> measure & 1))
            continue;
        judge_subject(&judge, &project, &budgets->total.of[measure], measure);
        VEC_EACH (material, report->materials) {
            const char *name = material->item->name;
            Subject subject = {material, material->item->variants, &material->sizes,
                               diff ? map_get(&diff->baseline->by_name, str_from(name)) : NULL};
            if (workspace_find(chosen, name))
                judge_subject(&judge, &subject, budgets_for_material(budgets, name, measure),
                              measure);
        }
    }
    check_patterns(&judge, measures);
    /* With a broken material the command fails anyway, and the others are still to be built. */
    VEC_EACH (verdict, judge.verdicts)
        if (verdict->material || !chosen->failed)
            announce(judge.arena, chosen->reader.diags, verdict);
    return judge.verdicts;
}
