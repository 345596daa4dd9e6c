/* Gives variants modules in which the late keywords are still constants. A variant's own modules
 * are the measure: the open ones must have their attributes and render targets. The choice depends
 * on the plan and the variant alone, so batches, shards and `show` agree. */
#include "cache/key.h"
#include "schedule/late_reasons.h"
#include "schedule/steps.h"
#include "variants/varying.h"

/* A pipeline's stages, with some keywords open. */
typedef struct {
    Specialisation stages[STAGE_COUNT];
    const Pipeline *pipeline;
    bool arrived, checked;
    const char *misfit; /* once checked: which limit it passes, or NULL */
} Opening;

typedef struct {
    const Pipeline *pipeline;
    const Solution *solution;
    Str body;
    Hash hash;
    Mask read;   /* by its stages, or by its unit's #if tests */
    Mask wanted; /* to be late: less those that the survey rules out */
    Mask warned;
    Map groups;   /* by what is settled: an Opening, or the pipeline itself when nothing is open */
    Map openings; /* by what the worker is asked */
} LatePipeline;

enum { ALL_AT_ONCE = -1 };

/* A variant first tries all that is wanted. If that fails, it adds one keyword after another. */
typedef struct {
    int keyword; /* on trial */
    Mask kept;
    Opening *best; /* for `kept` */
    bool settled;
} Search;

struct LateStep {
    Map pipelines;
    Search *searches; /* for each variant */
};

static Constants constants_of(const Pipeline *pipeline, Mask keywords)
{
    Constants constants;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        constants.of[stage] = stage_constant_values(&pipeline->stages[stage].source, keywords) &
                              pipeline->stages[stage].constants;
    return constants;
}

/* With the keywords `open` off. */
static Constants values_of(const Pipeline *pipeline, const Variant *variant, Mask open)
{
    return constants_of(pipeline,
                        mask_or(mask_without(variant->keywords, open), variant->pass->fixed));
}

static int next_keyword(const Mask *mask, int after)
{
    while (++after < KEYWORD_LIMIT && !mask_has(mask, after))
        continue;
    return after;
}

static Mask with_keyword(Mask mask, int keyword)
{
    mask_set(&mask, keyword);
    return mask;
}

static void survey_done(Task *task, const WorkResult *result, bool fresh)
{
    (void)fresh;
    Batch *batch = task->owner;
    LatePipeline *late = task->subject;
    const Variant *example = late->pipeline->example;
    if (!step_arrived(task, result, example))
        return;
    size_t index = 0;
    for (int keyword = 0; keyword < KEYWORD_LIMIT; keyword++) {
        if (!mask_has(&late->wanted, keyword))
            continue;
        const char *why = late_signature_change(batch->arena, reply_survey(result->reply, index++));
        Diagnostic warning = late_warning(batch, example->pass, keyword, why);
        if (why)
            late->wanted = mask_without(late->wanted, with_keyword((Mask){{0}}, keyword));
        if (warning.id)
            step_add_finding(task, warning);
    }
}

static const Solution *solve(MaterialJob *job, const PlannedPass *pass)
{
    const Solution *solution = map_get(&job->solutions, KEY_OF(pass));
    if (!solution)
        map_put(&job->solutions, KEY_OF(pass), solution = space_solve(job->arena, &pass->space));
    return solution;
}

static Mask keywords_read(const Pipeline *pipeline)
{
    Mask read = pipeline->unit->tested;
    for (const Compilation *stage = pipeline->stages; stage < pipeline->stages + STAGE_COUNT;
         stage++)
        for (uint64_t rest = stage->constants; rest; rest &= rest - 1)
            mask_set(&read, stage->source.constants.items[__builtin_ctzll(rest)]);
    return read;
}

static void start_survey(Batch *batch, const Pipeline *pipeline, Mask asked)
{
    Arena *arena = batch->arena;
    const Variant *example = pipeline->example;
    Str modules[STAGE_COUNT];
    LatePipeline *late = NEW(arena, LatePipeline);
    *late =
        (LatePipeline){pipeline, solve(batch->job, example->pass), .read = keywords_read(pipeline),
                       .groups = {.arena = arena}, .openings = {.arena = arena}};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        modules[stage] = pipeline->stages[stage].module;
        late->hash = hash_mix(late->hash, hash_str(&pipeline->stages[stage].hash));
    }
    late->body = late_body(arena, modules);
    map_put(&batch->late->pipelines, KEY_OF(pipeline), late);
    late_warn_of_tests(batch, pipeline->unit,
                       solution_varying(late->solution, (Mask){{0}}, (Mask){{0}}));
    Mask varying = solution_varying(late->solution, pipeline->unit->tested, example->keywords);
    late->wanted = mask_and(mask_and(varying, late->read), asked);
    VEC(Constants) keywords = {0};
    for (int keyword = 0; keyword < KEYWORD_LIMIT; keyword++)
        if (mask_has(&late->wanted, keyword))
            VEC_PUSH(arena, keywords, constants_of(pipeline, with_keyword((Mask){{0}}, keyword)));
    if (!keywords.count)
        return;
    Str head = job_survey(arena, values_of(pipeline, example, varying),
                          constants_of(pipeline, varying), keywords.items, keywords.count);
    step_add_task(batch, (Task){STEP_KEY(job_run_survey, "survey", hash_mix(late->hash, head)),
                                head, late->body, true, "survey", survey_done, .subject = late});
}

static void open_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    Opening *opening = task->subject;
    if (!step_arrived(task, result, opening->pipeline->example))
        return;
    opening->arrived = true;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!opening->stages[stage].example)
            continue;
        Opened opened = reply_opened(batch->arena, result->reply, stage);
        specialisation_take(batch, &opening->stages[stage], &opened.made, fresh);
        opening->stages[stage].constants = opened.constants;
    }
}

static Opening *start_opening(Batch *batch, LatePipeline *late, const Variant *variant, Mask open)
{
    const Pipeline *pipeline = late->pipeline;
    Constants key[] = {values_of(pipeline, variant, open), constants_of(pipeline, open)};
    Opening *opening = map_get(&late->openings, KEY_OF(key));
    if (opening)
        return opening;
    opening = NEW(batch->arena, Opening);
    opening->pipeline = pipeline;
    map_put(&late->openings, KEY_OF(key), opening);
    const Names *names = &batch->job->item->plan->keywords->names;
    OpenKeywords keywords = {0};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (pass_has_stage(variant->pass, stage))
            opening->stages[stage] = (Specialisation){.example = variant, .stage = stage};
        for (uint64_t rest = key[1].of[stage]; rest; rest &= rest - 1) {
            int id = __builtin_ctzll(rest);
            keywords.of[stage][id] =
                names->items[pipeline->stages[stage].source.constants.items[id]];
        }
    }
    Str head = job_open(batch->arena, key[0], &keywords);
    step_add_task(batch, (Task){STEP_KEY(job_run_open, "open", hash_mix(late->hash, head)), head,
                                late->body, true, "specialise", open_done, .subject = opening});
    return opening;
}

/* Of the keywords `allowed`, those stay open that differ among the variants which share the rest.
 * NULL when there are none. */
static Opening *find_opening(Batch *batch, LatePipeline *late, const Variant *variant, Mask allowed)
{
    Mask settled = mask_without(late->read, allowed),
         key[] = {settled, mask_and(variant->keywords, settled)};
    void *known = map_get(&late->groups, KEY_OF(key));
    if (!known) {
        Mask open = mask_and(allowed, solution_varying(late->solution, settled, variant->keywords));
        known = mask_is_empty(open) ? (void *)late : start_opening(batch, late, variant, open);
        map_put(&late->groups, KEY_OF(key), known);
    }
    return known == late ? NULL : known;
}

/* Why the opening cannot serve the variant, or NULL. */
static const char *find_fault(Batch *batch, Opening *opening, const Progress *own)
{
    Signature open = {0}, closed = {0};
    const ModuleUse *uses[STAGE_COUNT] = {NULL};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!own->stages[stage])
            continue;
        signature_add(&open, uses[stage] = &opening->stages[stage].use);
        signature_add(&closed, &own->stages[stage]->use);
    }
    if (!opening->checked)
        opening->misfit = late_misfit(batch, uses);
    opening->checked = true;
    const char *change = late_signature_change(batch->arena, signature_difference(open, closed));
    return change ? change : opening->misfit;
}

/* The bind step reports a variant that does not fit even by itself. */
static bool fits_alone(Batch *batch, const Progress *progress)
{
    const ModuleUse *uses[STAGE_COUNT];
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        uses[stage] = progress->stages[stage] ? &progress->stages[stage]->use : NULL;
    return !late_misfit(batch, uses);
}

/* Goes as far as the workers' replies allow. */
static void search_on(Batch *batch, LatePipeline *late, size_t index)
{
    Search *search = &batch->late->searches[index];
    const Variant *variant = &batch->variants[index];
    const Progress *progress = &batch->progress.items[index];
    while (!search->settled) {
        bool first = search->keyword == ALL_AT_ONCE;
        Mask allowed = first ? late->wanted : with_keyword(search->kept, search->keyword);
        Opening *opening = find_opening(batch, late, variant, allowed);
        if (opening && !opening->arrived)
            return;
        const char *fault = opening ? find_fault(batch, opening, progress) : NULL;
        if (!fault) {
            search->kept = allowed;
            search->best = opening;
        } else if (!first && !mask_has(&late->warned, search->keyword)) {
            Diagnostic warning = late_warning(batch, variant->pass, search->keyword, fault);
            mask_set(&late->warned, search->keyword);
            if (warning.id)
                diag_add(batch->diags, warning);
        }
        search->keyword = next_keyword(&late->wanted, search->keyword);
        search->settled =
            search->keyword == KEYWORD_LIMIT || (first && (!fault || !fits_alone(batch, progress)));
    }
}

static void start_surveys(Batch *batch)
{
    const LateSetting *setting = &batch->run->workspace->project->late;
    const Names *names = &batch->job->item->plan->keywords->names;
    Mask asked = {{0}};
    for (size_t i = 0; i < names->count; i++)
        mask_set(&asked, setting->all || late_naming(setting, names->items[i]) ? (int)i : -1);
    batch->late = NEW(batch->arena, LateStep);
    *batch->late =
        (LateStep){{.arena = batch->arena}, NEW_ARRAY(batch->arena, Search, batch->progress.count)};
    for (size_t i = 0; i < batch->progress.count; i++)
        batch->late->searches[i].keyword = ALL_AT_ONCE;
    VEC_EACH (pipeline, batch->pipelines)
        start_survey(batch, *pipeline, asked);
    batch->step_again = true;
}

void start_opening_late(Batch *batch)
{
    if (!late_is_on(&batch->run->workspace->project->late))
        return;
    if (!batch->late) {
        start_surveys(batch);
        return;
    }
    for (size_t i = 0; i < batch->progress.count; i++) {
        Progress *progress = &batch->progress.items[i];
        const Search *search = &batch->late->searches[i];
        if (!progress->pipeline || search->settled)
            continue;
        search_on(batch, map_get(&batch->late->pipelines, KEY_OF(progress->pipeline)), i);
        batch->step_again |= !search->settled;
        for (Stage stage = 0; search->settled && stage < STAGE_COUNT; stage++)
            progress->late[stage] = search->best && progress->stages[stage]
                                        ? &search->best->stages[stage]
                                        : progress->stages[stage];
    }
}
