#include "pipeline/batch.h"

#include "base/system.h"
#include "compiler/jobs.h"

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
    Pair *pair;
    Specialisation *stages[STAGE_COUNT];
} Progress;

typedef struct {
    const Specialisation *from;
    VEC(size_t) targets; /* indices of those that the cache lacks */
} Crossing;

struct Batch {
    Arena *arena;
    CompileRun *run;
    Tasks *tasks;
    MaterialJob *job;
    Variant *variants;
    VEC(Progress) progress; /* for each of them */
    VEC(Pair *) pairs;
    VEC(Specialisation *) specialisations;
    size_t step, waiting;
    TaskList new_tasks;
};

Batch *batch_create(CompileRun *run, Tasks *tasks, MaterialJob *job)
{
    Arena *arena = arena_create();
    Batch *batch = NEW(arena, Batch);
    *batch = (Batch){.arena = arena,
                     .run = run,
                     .tasks = tasks,
                     .job = job,
                     .variants = job->variants.items + job->next_variant};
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
    return batch;
}

MaterialJob *batch_destroy(Batch *batch)
{
    MaterialJob *job = batch->job;
    job->open_batches--;
    arena_destroy(batch->arena);
    return job;
}

static void add_task(Batch *batch, Task task)
{
    task.owner = batch;
    batch->waiting++;
    VEC_PUSH(batch->arena, batch->new_tasks, arena_copy(batch->arena, &task, sizeof task));
}

/* Every task ends here. False when the worker gave no reply. */
static bool arrived(Batch *batch, const WorkResult *result, const Variant *variant)
{
    MaterialJob *job = batch->job;
    batch->waiting--;
    if (result->outcome == WORK_DONE || job->diags->errors)
        return result->outcome == WORK_DONE;
    Pos pos = variant->pass->program->pos;
    if (result->outcome == WORK_NOT_STARTED)
        return diag_fail(job->diags, EXIT_ENVIRONMENT, pos, "worker",
                         "cannot start a worker process");
    if (result->outcome == WORK_CRASHED)
        return diag_error(job->diags, pos, "compiler-crash", "the compiler crashed on %s",
                          job_describe(job, variant));
    return diag_error(job->diags, pos, "compiler-timeout",
                      "the compiler passed the time limit of %.0f s on %s",
                      batch->run->workspace->project->time_limit, job_describe(job, variant));
}

static StageSource *make_source(Batch *batch, Arena *arena, const Pair *pair, JobKind kind,
                                Stage stage)
{
    return kind == JOB_PROBE ? stage_create_probe(arena, batch->job->code, pair->unit)
                             : job_stage_source(batch->job, arena, pair->example, stage);
}

static Compiled receive_compiled(Batch *batch, const Pair *pair, JobKind kind, Stage stage,
                                 Str reply, bool fresh)
{
    Compiled compiled = reply_compiled(batch->arena, reply);
    batch->run->stats.shaderc_calls += fresh;
    const StageSource *source =
        compiled.messages.count ? make_source(batch, batch->arena, pair, kind, stage) : NULL;
    VEC_EACH (message, compiled.messages)
        if (source)
            diag_add(batch->job->diags,
                     (Diagnostic){message->severity,
                                  stage_locate(source, message->line, message->word), "compile",
                                  str_dup(batch->arena, message->text)});
    return compiled;
}

static void probe_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Pair *pair = task->subject;
    if (arrived(batch, result, pair->example) &&
        receive_compiled(batch, pair, JOB_PROBE, STAGE_FRAGMENT, result->reply, fresh)
            .writes_normal)
        map_add(&batch->job->normal_space, KEY_OF(pair->unit));
}

static void compile_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    Compilation *compilation = task->subject;
    if (!arrived(batch, result, compilation->pair->example))
        return;
    Compiled compiled = receive_compiled(batch, compilation->pair, JOB_COMPILE, compilation->stage,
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
static void check_limits(Batch *batch, const Variant *variant, const Reflection *reflection)
{
    enum { MAX_VARYINGS = 15 };
    MaterialJob *job = batch->job;
    uint64_t textures = reflection->bindings >> TEXTURE_FIRST_BINDING;
    if (job->diags->errors)
        return;
    if (textures & textures >> TEXTURE_SLOTS)
        diag_error(job->diags, variant->pass->program->pos, "slots",
                   "%s reads built-in textures of two passes that share a slot",
                   job_describe(job, variant));
    if (__builtin_popcountll(reflection->varyings) > MAX_VARYINGS)
        diag_error(job->diags, variant->pass->program->pos, "limit",
                   "%s needs %d varyings, and every device has only %d; pack some into a float4",
                   job_describe(job, variant), __builtin_popcountll(reflection->varyings),
                   MAX_VARYINGS);
}

static void specialise_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    MaterialJob *job = batch->job;
    Specialisation *specialisation = task->subject;
    if (!arrived(batch, result, specialisation->example))
        return;
    Specialised specialised = reply_specialised(result->reply);
    Hash hash = hash_of(specialised.spirv);
    check_limits(batch, specialisation->example, &specialised.reflection);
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

static void start_specialising(Batch *batch, Stage stage)
{
    Map known = {.arena = batch->arena};
    for (size_t i = 0; i < batch->progress.count; i++) {
        Progress *progress = &batch->progress.items[i];
        const Variant *variant = &batch->variants[i];
        const Compilation *compilation = &progress->pair->stages[stage];
        struct {
            Hash module;
            uint64_t values, varyings;
        } request = {compilation->hash,
                     stage_constant_values(&compilation->source,
                                           mask_or(variant->keywords, variant->pass->fixed)) &
                         compilation->constants,
                     stage == STAGE_VERTEX ? progress->stages[STAGE_FRAGMENT]->varyings : 0};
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
        cache_put(
            batch->run->cache,
            module_file_key(module->spirv, batch->run->workspace->project->targets.items[target]),
            text);
}

static void cross_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Crossing *crossing = task->subject;
    if (!arrived(batch, result, crossing->from->example))
        return;
    Wire texts = reply_cross(result->reply);
    if (!reply_is_ok(result->reply)) {
        diag_error(batch->job->diags, crossing->from->example->pass->program->pos, "cross-compile",
                   "%s", str_dup(batch->arena, wire_str(&texts)));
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
    Arena *scratch = arena_create();
    VEC(Hash) keys = {0};
    VEC_EACH (from, batch->specialisations)
        VEC_EACH (target, batch->run->workspace->project->targets)
            if ((*from)->spirv.len)
                VEC_PUSH(scratch, keys, module_file_key((*from)->module->spirv, *target));
    cache_prefetch(batch->run->cache, keys.items, keys.count);
    VEC_EACH (from, batch->specialisations) {
        arena_reset(scratch);
        if ((*from)->spirv.len)
            start_crossing(batch, scratch, *from);
    }
    arena_destroy(scratch);
    for (size_t i = 0; i < batch->progress.count; i++)
        for (Stage stage = 0; stage < STAGE_COUNT; stage++)
            batch->variants[i].modules[stage] = batch->progress.items[i].stages[stage]->module;
}

bool batch_advance(Batch *batch)
{
    static const struct {
        const char *name;
        void (*start)(Batch *);
    } STEPS[] = {{"generate probes", start_probes},
                 {"generate stages", start_compiles},
                 {"look up modules", start_fragments},
                 {"look up modules", start_vertices},
                 {"look up targets", start_crossings}};
    while (!batch->waiting && batch->step < COUNT_OF(STEPS) && !batch->job->diags->errors) {
        double start = system_seconds();
        batch->new_tasks.count = 0;
        STEPS[batch->step].start(batch);
        tasks_start(batch->tasks, &batch->new_tasks);
        trace_step(batch->run->trace, STEPS[batch->step++].name, batch->job->item->name, start);
    }
    if (!batch->waiting && batch->run->progress)
        batch->run->progress(batch->run->context, batch->progress.count);
    return !batch->waiting;
}
