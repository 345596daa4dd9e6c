/* Keywords that `late` asks for and that only #if tests keep from being late. */
#include "report/branch_advice.h"

#include "generator/unit.h"
#include "language/branchable.h"

typedef struct {
    Mask tested, stuck; /* the second: by a directive that must stay one */
    Pos first[KEYWORD_LIMIT];
} Survey;

static Survey survey_tests(Arena *scratch, const Workspace *workspace, const Plan *plan)
{
    Survey survey = {0};
    Map seen = {.arena = scratch};
    const MaterialCode *code =
        code_open(scratch, diags_create(scratch, NULL), workspace->generator, plan);
    for (size_t i = 0; code && i < code->surveyed.count; i++) {
        VEC_EACH (test, code->surveyed.items[i]->tests) {
            uintptr_t key[] = {(uintptr_t)(test->file.items + test->at), (uintptr_t)test->keyword};
            if (test->keyword >= 0 && !mask_has(&survey.tested, test->keyword))
                survey.first[test->keyword] = test->pos;
            mask_set(&survey.tested, test->keyword);
            if (map_add(&seen, KEY_OF(key)) &&
                (!pos_is_users(test->pos) || !directive_is_branchable(test)))
                mask_set(&survey.stuck, test->keyword);
        }
    }
    return survey;
}

static void advise_set(const Report *report, MaterialReport *material, const Survey *survey,
                       const KeywordSet *set)
{
    const LateSetting *late = &report->workspace->project->late;
    BranchAdvice advice = {.set = set};
    VEC_EACH (name, set->keywords) {
        int keyword = keywords_find(material->item->plan->keywords, str_from(*name));
        if (!mask_has(&survey->tested, keyword))
            continue;
        if (mask_has(&survey->stuck, keyword) || !(late->all || late_naming(late, *name)))
            return;
        advice.pos = advice.keywords.count ? advice.pos : survey->first[keyword];
        VEC_PUSH(report->arena, advice.keywords, *name);
    }
    if (advice.keywords.count)
        VEC_PUSH(report->arena, material->branches, advice);
}

void report_advise_branches(Report *report)
{
    if (!late_is_on(&report->workspace->project->late))
        return;
    Arena *scratch = arena_create();
    VEC_EACH (material, report->materials) {
        Survey survey = survey_tests(scratch, report->workspace, material->item->plan);
        VEC_EACH (effect, material->sets)
            advise_set(report, material, &survey, effect->set);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}

/* Modules that would be one. Each has the index of another of its group, or its own. */
typedef struct {
    size_t *leaders;
    Hash *groups; /* by leader: of the members */
} Merger;

static size_t leader_of(const Merger *merger, size_t module)
{
    while (merger->leaders[module] != module)
        module = merger->leaders[module] = merger->leaders[merger->leaders[module]];
    return module;
}

/* Equal for variants that differ only in the set, and agree on what no late keyword may change. */
static Hash twin_key(const MaterialReflection *built, const ReflectedVariant *variant,
                     const KeywordSet *set)
{
    Hash key = {{0}};
    VEC_EACH (keyword, variant->keywords)
        if (names_find(&set->keywords, *keyword) < 0)
            key = hash_mix(key, str_from(*keyword));
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (variant->modules[stage] == NO_MODULE)
            continue;
        const ReflectedModule *module = &built->modules.items[variant->modules[stage]];
        key = hash_mix_number(key, (uint64_t)module->attributes << 32 |
                                       module->render_targets << 1 | module->writes_depth);
    }
    return key;
}

/* Adds the pass's modules to `now`, and what they would be merged to to `then`. */
static void merge_pass(const MaterialReflection *built, const ReflectedPass *pass,
                       const KeywordSet *set, Map *now, Map *then)
{
    Arena *arena = now->arena;
    size_t count = built->modules.count;
    Merger merger = {NEW_ARRAY(arena, size_t, count), NEW_ARRAY(arena, Hash, count)};
    bool *used = NEW_ARRAY(arena, bool, count);
    Map twins = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        merger.leaders[i] = i;
    VEC_EACH (variant, pass->variants) {
        Hash key = twin_key(built, variant, set);
        const ReflectedVariant *twin = map_get(&twins, hash_str(&key));
        if (!twin)
            map_put(&twins, hash_str(&key), twin = variant);
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (variant->modules[stage] == NO_MODULE || twin->modules[stage] == NO_MODULE)
                continue;
            size_t own = leader_of(&merger, (size_t)variant->modules[stage]);
            used[variant->modules[stage]] = true;
            merger.leaders[own] = leader_of(&merger, (size_t)twin->modules[stage]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        Hash *group = &merger.groups[leader_of(&merger, i)];
        *group = hash_mix_number(*group, i);
    }
    for (size_t i = 0; i < count; i++) {
        if (used[i]) {
            map_add(now, KEY_OF(i));
            map_add(then, hash_str(&merger.groups[leader_of(&merger, i)]));
        }
    }
}

void branches_measure(Arena *scratch, MaterialReport *material, const MaterialReflection *built)
{
    size_t kept = 0;
    VEC_EACH (advice, material->branches) {
        Map now = {.arena = scratch}, then = now;
        VEC_EACH (pass, built->passes)
            merge_pass(built, pass, advice->set, &now, &then);
        advice->saves = now.count > then.count ? now.count - then.count : 0;
        if (advice->saves)
            material->branches.items[kept++] = *advice;
    }
    material->branches.count = kept;
}
