/* A skip only removes variants, so the keyword counts say what it saves. Any other change can also
 * switch a `require` off or merge lines of a usage file, so it is made on a copy of the material,
 * which is then planned and counted as a build would. */
#include "report/report.h"

#include <stdlib.h>

/* Trials of one material stop after this many diagram nodes: a few seconds' work. */
enum { NODE_ALLOWANCE = 4 * BDD_MAX_NODES };

typedef struct {
    Report *report;
    MaterialReport *material;
    const Plan *plan;
    Arena *scratch; /* reset after each trial */
    Map counts;     /* by space_hash: most changes leave most passes as they are */
    size_t nodes;
} Adviser;

typedef struct {
    AdviceKind kind;
    Option option;         /* to add to the surface, or to remove from it */
    const KeywordSet *set; /* to be of another kind */
} Change;

static bool same_place(Pos a, Pos b)
{
    return a.source == b.source && a.offset == b.offset;
}

static Program *change_program(Arena *arena, const Program *program, const Change *change,
                               bool is_surface)
{
    if (!program)
        return NULL;
    Program *copy = arena_copy(arena, program, sizeof *program);
    copy->keywords = (KeywordList){0};
    VEC_EACH (option, program->keywords.options)
        if (!is_surface || change->kind != ADVICE_REMOVE_OPTION ||
            !text_equal(option->name, change->option.name))
            VEC_PUSH(arena, copy->keywords.options, *option);
    if (is_surface && change->kind == ADVICE_OPTION)
        VEC_PUSH(arena, copy->keywords.options, change->option);
    VEC_EACH (entry, program->keywords.sets) {
        DeclaredSet declared = *entry;
        if (change->set && same_place(declared.set.pos, change->set->pos))
            declared.kind =
                change->kind == ADVICE_SHADER_FEATURE ? SET_SHADER_FEATURE : SET_DYNAMIC_BRANCH;
        VEC_PUSH(arena, copy->keywords.sets, declared);
    }
    return copy;
}

static const Material *change_material(Arena *arena, const Material *material, const Change *change)
{
    Material *copy = arena_copy(arena, material, sizeof *material);
    memset(&copy->layers, 0, sizeof copy->layers);
    memset(&copy->programs, 0, sizeof copy->programs);
    VEC_EACH (old, material->layers) {
        Layer layer = {.surface = change_program(arena, old->surface, change, !copy->layers.count)};
        if (layer.surface)
            VEC_PUSH(arena, copy->programs, layer.surface);
        VEC_EACH (pass, old->passes) {
            PassEntry entry = *pass;
            entry.hand_written = change_program(arena, pass->hand_written, change, false);
            if (entry.hand_written)
                VEC_PUSH(arena, copy->programs, entry.hand_written);
            VEC_PUSH(arena, layer.passes, entry);
        }
        VEC_PUSH(arena, copy->layers, layer);
    }
    return copy;
}

/* COUNT_OVERFLOW also stands for a pass that a build would refuse. */
static Count count_space(Adviser *adviser, const Space *space)
{
    Hash key = space_hash(space);
    const Count *known = map_get(&adviser->counts, hash_str(&key));
    if (known)
        return *known;
    Arena *solving = arena_create();
    const Solution *solution = space_solve(solving, space);
    Count count = solution && solution->after[STEP_RULES] ? solution_count(solution, STEP_USAGE)
                                                          : COUNT_OVERFLOW;
    adviser->nodes += solution ? solution->bdd->made : BDD_MAX_NODES;
    arena_destroy(solving);
    map_put(&adviser->counts, hash_str(&key),
            arena_copy(adviser->counts.arena, &count, sizeof count));
    return count;
}

static void add_advice(Adviser *adviser, AdviceKind kind, const char *subject, Count saves)
{
    Arena *arena = adviser->report->arena;
    VEC_EACH (advice, adviser->material->advice)
        if (advice->kind == kind && text_equal(advice->subject, subject))
            return;
    VEC_PUSH(
        arena, adviser->material->advice,
        (Advice){kind, str_dup(arena, str_from(subject)), saves, adviser->material->item->name, 1});
}

static void try_change(Adviser *adviser, const Change *change, const char *subject)
{
    const Workspace *workspace = adviser->report->workspace;
    Arena *arena = adviser->scratch;
    if (adviser->nodes > NODE_ALLOWANCE) {
        diag_note(workspace->reader.diags, adviser->plan->material->name.pos, ID_ADVICE,
                  "the rules of '%s' take long to count, so not every change was tried",
                  adviser->material->item->name);
        return;
    }
    Reader quiet = {arena, diags_create(arena, NULL), workspace->reader.sources};
    Plan *plan =
        plan_create(&quiet, workspace->project,
                    change_material(arena, adviser->plan->material, change), adviser->plan->lender);
    Count before = adviser->material->item->variants, after = 0;
    if (plan && plan->passes.count) {
        usage_limit(arena, workspace->usage, plan);
        VEC_EACH (pass, plan->passes)
            after = count_add(after, count_space(adviser, &pass->space));
        if (after < before)
            add_advice(adviser, change->kind, subject, before - after);
    }
    arena_reset(arena);
}

/* Asks the loader, which knows the options that contradict each other. */
static bool can_add(Arena *arena, const Program *surface, const char *name)
{
    Node *list = node_create(arena, NODE_LIST, (Pos){0});
    VEC_EACH (option, surface->keywords.options)
        if (!option->value && !option->implied_by)
            node_append(arena, list, node_scalar(arena, option->name, (Pos){0}));
    node_append(arena, list, node_scalar(arena, name, (Pos){0}));
    Reader quiet = {arena, diags_create(arena, NULL), NULL};
    keyword_list_read(&quiet, list);
    return !quiet.diags->errors && !program_option(surface, name);
}

static void try_options(Adviser *adviser, Arena *arena, const Program *surface)
{
    VEC_EACH (effect, adviser->report->workspace->project->table.effects)
        if (can_add(arena, surface, effect->option))
            try_change(adviser, &(Change){ADVICE_OPTION, {.name = effect->option}, NULL},
                       effect->option);
    Names paths = {0}, adding = {0};
    VEC_EACH (pass, adviser->plan->passes) {
        if (pass->def && pass->def->path)
            names_add(arena, &paths, pass->def->path);
        VEC_EACH (option, surface->keywords.options)
            if (pass->def && node_get(pass->def->with, option->name))
                names_add(arena, &adding, option->name);
    }
    VEC_EACH (path, paths)
        if (paths.count > 1 && choice_index(option_info("exclude_path")->choices, *path) >= 0)
            try_change(adviser,
                       &(Change){ADVICE_OPTION, {.name = "exclude_path", .value = *path}, NULL},
                       text_format(arena, "exclude_path: %s", *path));
    VEC_EACH (name, adding)
        try_change(adviser, &(Change){ADVICE_REMOVE_OPTION, {.name = *name}, NULL}, *name);
}

static void try_set(Adviser *adviser, Arena *arena, const DeclaredSet *declared)
{
    const Plan *plan = adviser->plan;
    const KeywordSet *set = &declared->set;
    if (declared->kind == SET_DYNAMIC_BRANCH || (set->keywords.count == 1 && !set->optional))
        return;
    VEC_EACH (keyword, set->keywords)
        if (keywords_find(plan->keywords, str_from(*keyword)) < plan->builtin_count)
            return;
    const char *label = set_label(arena, set);
    if (declared->kind == SET_MULTI_COMPILE && plan->material->instances.count)
        try_change(adviser, &(Change){.kind = ADVICE_SHADER_FEATURE, .set = set}, label);
    try_change(adviser, &(Change){.kind = ADVICE_DYNAMIC_BRANCH, .set = set}, label);
}

static void add_skips(Adviser *adviser)
{
    const Keywords *keywords = adviser->plan->keywords;
    Count saves[KEYWORD_LIMIT] = {0};
    Mask vital = {{0}};
    VEC_EACH (pass, adviser->material->passes) {
        vital = mask_or(vital, pass->vital);
        VEC_EACH (keyword, pass->keywords)
            saves[keywords_find(keywords, str_from(keyword->name))] += keyword->variants;
    }
    for (int keyword = 0; keyword < (int)keywords->names.count; keyword++)
        if (saves[keyword] && !mask_has(&vital, keyword))
            add_advice(adviser, ADVICE_SKIP, keywords->names.items[keyword], saves[keyword]);
}

static int compare_advice(const void *a, const void *b)
{
    const Advice *left = a, *right = b;
    if (left->saves != right->saves)
        return left->saves > right->saves ? -1 : 1;
    return left->kind != right->kind ? (int)left->kind - (int)right->kind
                                     : strcmp(left->subject, right->subject);
}

static void rank(AdviceList *advice)
{
    if (advice->count > 1)
        qsort(advice->items, advice->count, sizeof(Advice), compare_advice);
}

static void advise_material(Adviser *adviser)
{
    const Material *material = adviser->plan->material;
    Arena *arena = arena_create();
    if (material->layers.items[0].surface)
        try_options(adviser, arena, material->layers.items[0].surface);
    VEC_EACH (program, material->programs)
        VEC_EACH (declared, (*program)->keywords.sets)
            try_set(adviser, arena, declared);
    add_skips(adviser);
    rank(&adviser->material->advice);
    arena_destroy(arena);
}

static void sum_advice(Report *report, Arena *scratch)
{
    Map index = {.arena = scratch};
    VEC_EACH (material, report->materials) {
        VEC_EACH (advice, material->advice) {
            Str key = str_from(text_format(scratch, "%d %s", (int)advice->kind, advice->subject));
            const size_t *at = map_get(&index, key);
            if (at) {
                Advice *sum = &report->advice.items[*at];
                sum->saves = count_add(sum->saves, advice->saves);
                sum->materials++;
            } else {
                map_put(&index, key, arena_copy(scratch, &report->advice.count, sizeof *at));
                VEC_PUSH(report->arena, report->advice, *advice);
            }
        }
    }
    rank(&report->advice);
}

void report_advise(Report *report)
{
    Adviser adviser = {
        .report = report, .scratch = arena_create(), .counts = {.arena = arena_create()}};
    VEC_EACH (material, report->materials) {
        adviser.material = material;
        adviser.plan = material->item->plan;
        adviser.nodes = 0;
        if (material->item->variants <= COUNT_MAX)
            advise_material(&adviser);
    }
    sum_advice(report, adviser.scratch);
    arena_destroy(adviser.counts.arena);
    arena_destroy(adviser.scratch);
}

const char *advice_text(Arena *arena, const Advice *advice)
{
    static const char *const WORDS[][2] = {
        [ADVICE_OPTION] = {"add `", "`"},
        [ADVICE_REMOVE_OPTION] = {"remove `", "`"},
        [ADVICE_SHADER_FEATURE] = {"make `", "` a `shader_feature`"},
        [ADVICE_DYNAMIC_BRANCH] = {"make `", "` a `dynamic_branch`"},
        [ADVICE_SKIP] = {"add `skip: ", "`"},
    };
    return text_format(arena, "%s%s%s", WORDS[advice->kind][0], advice->subject,
                       WORDS[advice->kind][1]);
}
