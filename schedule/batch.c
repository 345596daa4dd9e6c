#include "schedule/batch.h"

#include "base/system.h"
#include "compiler/jobs.h"
#include "schedule/shard.h"

#include <stdlib.h>

enum { MAX_VARIANTS = 1024, MAX_PAIRS = 24 };

typedef struct Pair Pair;

typedef struct {
    Pair *pair;
    Stage stage;
    StageSource source; /* without its tokens, which are made again if a message needs them */
    Str module;
    Hash hash;
    uint64_t constants;
} Compilation;

/* The two stages of one pass, for one unit. */
struct Pair {
    const Unit *unit;
    const Variant *example;
    Compilation stages[STAGE_COUNT];
};

typedef struct {
    const Variant *example;
    Stage stage;
    ShaderModule *module;
    uint64_t varyings;
    Str spirv;
} Specialisation;

typedef struct {
    Pair *pair; /* NULL once the variant has gone to another shard */
    Specialisation *stages[STAGE_COUNT];
} Progress;

typedef struct {
    const Specialisation *from;
    VEC(size_t) targets; /* indices of those that the cache lacks */
} Crossing;

/* What a task has to report. It waits for the step's end, since tasks finish in any order. */
typedef struct {
    size_t order, arrival;
    Diagnostic diagnostic;
} Finding;

struct Batch {
    Arena *arena;
    CompileRun *run;
    Tasks *tasks;
    MaterialJob *job;
    size_t index; /* among the job's */
    Diags *diags;
    Variant *variants;
    VEC(Progress) progress; /* for each of them */
    VEC(Pair *) pairs;
    VEC(Specialisation *) specialisations;
    size_t step, waiting;
    TaskList new_tasks;
    VEC(Finding) findings;
    /* The earliest task to fail with a message that names a variant. One such is enough, and the
     * tasks after it are dropped: each of them might take the whole time limit. */
    Finding failure;
    size_t variants_reported;
};

/* The generator reports to whichever batch is calling it. */
static void enter(Batch *batch)
{
    batch->job->code->diags = batch->diags;
}

static void note_errors(Batch *batch)
{
    if ((batch->diags->errors || batch->failure.diagnostic.id) &&
        batch->index < batch->job->first_failure)
        batch->job->first_failure = batch->index;
}

Batch *batch_create(CompileRun *run, Tasks *tasks, MaterialJob *job)
{
    Arena *arena = arena_create();
    Batch *batch = NEW(arena, Batch);
    *batch = (Batch){.arena = arena,
                     .run = run,
                     .tasks = tasks,
                     .job = job,
                     .index = job->batch_diags.count,
                     .diags = diags_create(job->arena, NULL),
                     .variants = job->variants.items + job->next_variant};
    VEC_PUSH(job->arena, job->batch_diags, batch->diags);
    enter(batch);
    Map pairs = {.arena = arena};
    for (; job->next_variant < job->variants.count && batch->progress.count < MAX_VARIANTS;
         job->next_variant++) {
        const Variant *variant = &job->variants.items[job->next_variant];
        const void *key[] = {code_unit(job->code, variant->pass, variant->keywords), variant->pass};
        Pair *pair = map_get(&pairs, KEY_OF(key));
        if (!key[0] || (!pair && batch->pairs.count == MAX_PAIRS))
            break;
        if (!pair) {
            pair = arena_copy(arena, &(Pair){.unit = key[0], .example = variant}, sizeof(Pair));
            map_put(&pairs, KEY_OF(key), pair);
            VEC_PUSH(arena, batch->pairs, pair);
        }
        VEC_PUSH(arena, batch->progress, (Progress){.pair = pair});
    }
    job->open_batches++;
    note_errors(batch);
    return batch;
}

MaterialJob *batch_destroy(Batch *batch)
{
    MaterialJob *job = batch->job;
    job->open_batches--;
    arena_destroy(batch->arena);
    return job;
}

static bool is_wanted(const Task *task)
{
    const Batch *batch = task->owner;
    return batch->index <= batch->job->first_failure &&
           (!batch->failure.diagnostic.id || task->order < batch->failure.order);
}

static void add_task(Batch *batch, Task task)
{
    task.owner = batch;
    task.order = batch->new_tasks.count;
    task.is_wanted = is_wanted;
    batch->waiting++;
    VEC_PUSH(batch->arena, batch->new_tasks, arena_copy(batch->arena, &task, sizeof task));
    if (task.stored)
        VEC_PUSH(batch->job->arena, batch->job->parts, task.key);
}

static void add_finding(const Task *task, Diagnostic diagnostic)
{
    Batch *batch = task->owner;
    VEC_PUSH(batch->arena, batch->findings,
             (Finding){task->order, batch->findings.count, diagnostic});
}

/* The message is `before`, the variant, then `after`. */
static void fail(const Task *task, const Variant *variant, DiagId id, const char *before,
                 const char *after)
{
    Batch *batch = task->owner;
    if (!is_wanted(task))
        return;
    const char *message =
        text_format(batch->arena, "%s%s%s", before, job_describe(batch->job, variant), after);
    batch->failure = (Finding){
        .order = task->order, .diagnostic = {DIAG_ERROR, variant->pass->program->pos, id, message}};
    note_errors(batch);
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static void report_findings(Batch *batch)
{
    const Finding *failure = batch->failure.diagnostic.id ? &batch->failure : NULL;
    if (batch->findings.count > 1)
        qsort(batch->findings.items, batch->findings.count, sizeof(Finding), compare_findings);
    VEC_EACH (finding, batch->findings)
        if (!failure || finding->order < failure->order)
            diag_add(batch->diags, finding->diagnostic);
    batch->findings.count = 0;
    if (failure)
        diag_fail(
            batch->diags, failure->diagnostic.id == ID_WORKER ? EXIT_ENVIRONMENT : EXIT_BAD_INPUT,
            failure->diagnostic.pos, failure->diagnostic.id, "%s", failure->diagnostic.message);
    note_errors(batch);
}

/* Every task ends here. False when the worker gave no reply. */
static bool arrived(const Task *task, const WorkResult *result, const Variant *variant)
{
    Batch *batch = task->owner;
    enter(batch);
    batch->waiting--;
    if (result->outcome == WORK_NOT_STARTED)
        fail(task, variant, ID_WORKER, "cannot start a worker process for ", "");
    if (result->outcome == WORK_CRASHED)
        fail(task, variant, ID_COMPILER_CRASH, "the compiler crashed on ", "");
    if (result->outcome == WORK_TIMED_OUT)
        fail(task, variant, ID_COMPILER_TIMEOUT,
             text_format(batch->arena, "the compiler passed the time limit of %.0f s on ",
                         batch->run->workspace->project->time_limit),
             "");
    if (result->outcome == WORK_OUT_OF_MEMORY)
        fail(task, variant, ID_COMPILER_MEMORY,
             text_format(batch->arena, "the compiler passed the memory limit of %d MB on ",
                         TASK_MEMORY_MB),
             "");
    return result->outcome == WORK_DONE;
}

static StageSource *make_source(Batch *batch, Arena *arena, const Pair *pair, JobKind kind,
                                Stage stage)
{
    return kind == JOB_PROBE ? stage_create_probe(arena, batch->job->code, pair->unit)
                             : job_stage_source(batch->job, arena, pair->example, stage);
}

static Compiled receive_compiled(const Task *task, const Pair *pair, JobKind kind, Stage stage,
                                 Str reply, bool fresh)
{
    Batch *batch = task->owner;
    Compiled compiled = reply_compiled(batch->arena, reply);
    batch->run->stats.shaderc_calls += fresh;
    const StageSource *source =
        compiled.messages.count ? make_source(batch, batch->arena, pair, kind, stage) : NULL;
    VEC_EACH (message, compiled.messages)
        if (source)
            add_finding(task, (Diagnostic){message->severity,
                                           stage_locate(source, message->line, message->word),
                                           ID_COMPILE, str_dup(batch->arena, message->text)});
    return compiled;
}

static void probe_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Pair *pair = task->subject;
    if (arrived(task, result, pair->example) &&
        receive_compiled(task, pair, JOB_PROBE, STAGE_FRAGMENT, result->reply, fresh).writes_normal)
        map_add(&batch->job->normal_space, KEY_OF(pair->unit));
}

static void compile_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    Compilation *compilation = task->subject;
    if (!arrived(task, result, compilation->pair->example))
        return;
    Compiled compiled = receive_compiled(task, compilation->pair, JOB_COMPILE, compilation->stage,
                                         result->reply, fresh);
    compilation->module = (Str){arena_copy(batch->arena, compiled.module.ptr, compiled.module.len),
                                compiled.module.len};
    compilation->hash = hash_of(compiled.module);
    compilation->constants = compiled.constants;
}

static StageSource add_compile_task(Batch *batch, Pair *pair, JobKind kind, Stage stage)
{
    Arena *scratch = arena_create();
    const StageSource *source = make_source(batch, scratch, pair, kind, stage);
    StageSource kept = {0};
    if (source) {
        Str head = job_compile(batch->arena, kind, source->language, stage);
        Str text = stage_compiler_text(batch->arena, source, batch->job->item->plan->keywords);
        bool probe = kind == JOB_PROBE;
        add_task(batch, (Task){cache_key("source", hash_mix(hash_of(text), head)), head, text, true,
                               probe ? "probe" : "compile", probe ? probe_done : compile_done,
                               .subject = probe ? (void *)pair : &pair->stages[stage]});
        kept.constants = source->constants;
    }
    arena_destroy(scratch);
    return kept;
}

static void start_probes(Batch *batch)
{
    Map probed = {.arena = batch->arena};
    VEC_EACH (pair, batch->pairs)
        if ((*pair)->unit->program->surface.name && map_add(&probed, KEY_OF((*pair)->unit)))
            add_compile_task(batch, *pair, JOB_PROBE, STAGE_FRAGMENT);
}

static void start_compiles(Batch *batch)
{
    VEC_EACH (pair, batch->pairs)
        for (int stage = STAGE_FRAGMENT; stage >= 0; stage--)
            (*pair)->stages[stage] = (Compilation){
                *pair, stage, .source = add_compile_task(batch, *pair, JOB_COMPILE, stage)};
}

/* Two textures of different passes can share a slot, and the user's code may name both. */
static void check_limits(const Task *task, const Variant *variant, const Reflection *reflection)
{
    enum { MAX_VARYINGS = 15 };
    const Batch *batch = task->owner;
    uint64_t textures = reflection->bindings >> TEXTURE_FIRST_BINDING;
    int varyings = __builtin_popcountll(reflection->varyings);
    if (textures & textures >> TEXTURE_SLOTS)
        fail(task, variant, ID_SLOTS, "",
             " reads built-in textures of two passes that share a slot");
    if (varyings > MAX_VARYINGS)
        fail(
            task, variant, ID_LIMIT, "",
            text_format(batch->arena,
                        " needs %d varyings, and every device has only %d; pack some into a float4",
                        varyings, MAX_VARYINGS));
}

static void specialise_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    MaterialJob *job = batch->job;
    Specialisation *specialisation = task->subject;
    if (!arrived(task, result, specialisation->example))
        return;
    Specialised specialised = reply_specialised(result->reply);
    Hash hash = hash_of(specialised.spirv);
    check_limits(task, specialisation->example, &specialised.reflection);
    if (fresh)
        map_add(&batch->run->stats.specialised, hash_str(&hash));
    ShaderModule *module = map_get(&job->modules, hash_str(&hash));
    if (!module) {
        module = NEW(job->arena, ShaderModule);
        *module = (ShaderModule){
            hash,
            specialisation->stage,
            specialised.reflection,
            NEW_ARRAY(job->arena, ModuleFile, batch->run->workspace->project->targets.count),
            -1,
            false};
        map_put(&job->modules, hash_str(&hash), module);
    }
    specialisation->module = module;
    specialisation->varyings = specialised.reflection.varyings;
    if (!module->crossed)
        specialisation->spirv =
            (Str){arena_copy(batch->arena, specialised.spirv.ptr, specialised.spirv.len),
                  specialised.spirv.len};
    module->crossed = true;
}

typedef struct {
    Hash module;
    uint64_t values, varyings;
} Request;

static Request request_for(const Batch *batch, size_t index, Stage stage)
{
    const Progress *progress = &batch->progress.items[index];
    const Variant *variant = &batch->variants[index];
    const Compilation *compilation = &progress->pair->stages[stage];
    Mask on = mask_or(variant->keywords, variant->pass->fixed);
    return (Request){compilation->hash,
                     stage_constant_values(&compilation->source, on) & compilation->constants,
                     stage == STAGE_VERTEX ? progress->stages[STAGE_FRAGMENT]->varyings : 0};
}

/* Only now is it known which variants share a fragment module. */
static void leave_to_other_shards(Batch *batch)
{
    Map ours = {.arena = batch->arena}, seen = {.arena = batch->arena};
    for (size_t i = 0; i < batch->progress.count && batch->variants[i].dealt_by_module; i++) {
        Request request = request_for(batch, i, STAGE_FRAGMENT);
        if (map_add(&seen, KEY_OF(request)) &&
            shard_takes(&batch->job->share, batch->index + seen.count - 1))
            map_add(&ours, KEY_OF(request));
        if (!map_get(&ours, KEY_OF(request)))
            batch->progress.items[i].pair = NULL;
    }
}

static void start_specialising(Batch *batch, Stage stage)
{
    Map known = {.arena = batch->arena};
    for (size_t i = 0; i < batch->progress.count; i++) {
        Progress *progress = &batch->progress.items[i];
        if (!progress->pair)
            continue;
        const Variant *variant = &batch->variants[i];
        const Compilation *compilation = &progress->pair->stages[stage];
        Request request = request_for(batch, i, stage);
        progress->stages[stage] = map_get(&known, KEY_OF(request));
        if (progress->stages[stage])
            continue;
        Specialisation *specialisation = progress->stages[stage] =
            NEW(batch->arena, Specialisation);
        *specialisation = (Specialisation){.example = variant, .stage = stage};
        map_put(&known, KEY_OF(request), specialisation);
        VEC_PUSH(batch->arena, batch->specialisations, specialisation);
        Str head = job_specialise(batch->arena, request.values, request.varyings);
        add_task(batch, (Task){cache_key("module", hash_mix(compilation->hash, head)), head,
                               compilation->module, true, "specialise", specialise_done,
                               .subject = specialisation});
    }
}

static void start_fragments(Batch *batch)
{
    leave_to_other_shards(batch);
    start_specialising(batch, STAGE_FRAGMENT);
}

static void start_vertices(Batch *batch)
{
    start_specialising(batch, STAGE_VERTEX);
}

static void set_file(Batch *batch, ShaderModule *module, size_t target, Str text, bool store)
{
    module->files[target] = (ModuleFile){hash_of(text), (uint32_t)text.len};
    if (store)
        cache_put_part(
            batch->run->cache,
            module_file_key(module->spirv, batch->run->workspace->project->targets.items[target]),
            text);
}

static void cross_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Crossing *crossing = task->subject;
    if (!arrived(task, result, crossing->from->example))
        return;
    Wire texts = reply_cross(result->reply);
    if (!reply_is_ok(result->reply)) {
        add_finding(task, (Diagnostic){DIAG_ERROR, crossing->from->example->pass->program->pos,
                                       ID_CROSS_COMPILE, str_dup(batch->arena, wire_str(&texts))});
        return;
    }
    VEC_EACH (target, crossing->targets)
        set_file(batch, crossing->from->module, *target, wire_str(&texts), fresh);
    batch->run->stats.cross_compiled += fresh ? crossing->targets.count : 0;
}

static void start_crossing(Batch *batch, Arena *scratch, const Specialisation *from)
{
    const Targets *targets = &batch->run->workspace->project->targets;
    Crossing *crossing = arena_copy(batch->arena, &(Crossing){.from = from}, sizeof(Crossing));
    Targets missing = {0};
    for (size_t i = 0; i < targets->count; i++) {
        Str text = from->spirv;
        bool cached = cache_get(batch->run->cache, scratch,
                                module_file_key(from->module->spirv, targets->items[i]), &text);
        if (cached || targets->items[i]->family == FAMILY_SPIRV) {
            set_file(batch, from->module, i, cached ? text : from->spirv, !cached);
        } else {
            VEC_PUSH(batch->arena, crossing->targets, i);
            VEC_PUSH(scratch, missing, targets->items[i]);
        }
    }
    Str head = job_cross(batch->arena, &missing);
    if (missing.count)
        add_task(batch, (Task){hash_mix(from->module->spirv, head), head, from->spirv, false,
                               "cross-compile", cross_done, .subject = crossing});
}

static void start_crossings(Batch *batch)
{
    MaterialJob *job = batch->job;
    size_t first = job->parts.count;
    VEC_EACH (from, batch->specialisations)
        VEC_EACH (target, batch->run->workspace->project->targets)
            if ((*from)->spirv.len)
                VEC_PUSH(job->arena, job->parts, module_file_key((*from)->module->spirv, *target));
    cache_prefetch(batch->run->cache, job->parts.items + first, job->parts.count - first);
    Arena *scratch = arena_create();
    VEC_EACH (from, batch->specialisations) {
        arena_reset(scratch);
        if ((*from)->spirv.len)
            start_crossing(batch, scratch, *from);
    }
    arena_destroy(scratch);
    for (size_t i = 0; i < batch->progress.count; i++)
        for (Stage stage = 0; stage < STAGE_COUNT && batch->progress.items[i].pair; stage++)
            batch->variants[i].modules[stage] = batch->progress.items[i].stages[stage]->module;
}

static const struct {
    const char *name;
    void (*start)(Batch *);
    size_t percent; /* of a batch's time, roughly, that has passed once the step is done */
} STEPS[] = {{"generate probes", start_probes, 2},
             {"generate stages", start_compiles, 15},
             {"look up modules", start_fragments, 25},
             {"look up modules", start_vertices, 30},
             {"look up targets", start_crossings, 100}};

static void report_progress(Batch *batch)
{
    size_t percent = 100;
    if (batch->waiting) {
        size_t from = batch->step > 1 ? STEPS[batch->step - 2].percent : 0,
               to = STEPS[batch->step - 1].percent;
        percent =
            from + (to - from) * (batch->new_tasks.count - batch->waiting) / batch->new_tasks.count;
    }
    size_t variants = batch->progress.count * percent / 100;
    if (batch->run->progress && variants > batch->variants_reported)
        batch->run->progress(batch->run->context, variants - batch->variants_reported);
    batch->variants_reported = variants;
}

bool batch_advance(Batch *batch)
{
    while (!batch->waiting) {
        report_findings(batch);
        if (batch->step == COUNT_OF(STEPS) || batch->index >= batch->job->first_failure)
            break;
        double start = system_seconds();
        enter(batch);
        batch->new_tasks.count = 0;
        STEPS[batch->step].start(batch);
        tasks_start(batch->tasks, &batch->new_tasks);
        trace_step(batch->run->trace, STEPS[batch->step++].name, batch->job->item->name, start);
    }
    report_progress(batch);
    return !batch->waiting;
}
