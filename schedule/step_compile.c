/* Source text to SPIR-V, once for each unit, pass and stage. */
#include "cache/key.h"
#include "compiler/job_compile.h"
#include "generator/origins.h"
#include "schedule/steps.h"

/* A probe has no `compilation`. */
static StageSource *make_source(Batch *batch, Arena *arena, const Pipeline *pipeline,
                                const Compilation *compilation)
{
    return compilation ? job_stage_source(batch->job, arena, pipeline->example, compilation->stage)
                       : stage_create_probe(arena, batch->job->code, pipeline->unit);
}

/* A warning about a line of GLSL that matgen wrote is none of the user's concern, nor is it that a
 * float without a qualifier has full precision. */
static bool concerns_user(const StageSource *source, const CompilerMessage *message)
{
    if (str_starts_with(message->text, "all default precisions are highp"))
        return false;
    return message->severity == DIAG_ERROR || !message->line ||
           (source->language == LANGUAGE_GLSL && !str_starts_with(message->word, "mg_"));
}

static Compiled receive_compiled(const Task *task, const Pipeline *pipeline,
                                 const Compilation *compilation, Str reply, bool fresh)
{
    Batch *batch = task->owner;
    Compiled compiled = reply_compiled(batch->arena, reply);
    batch->run->stats.shaderc_calls += fresh;
    const StageSource *source =
        compiled.messages.count ? make_source(batch, batch->arena, pipeline, compilation) : NULL;
    VEC_EACH (message, compiled.messages)
        if (source && concerns_user(source, message))
            step_add_finding(task, (Diagnostic){message->severity,
                                                stage_locate(source, message->line, message->word),
                                                ID_COMPILE, str_dup(batch->arena, message->text)});
    return compiled;
}

static void probe_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Pipeline *pipeline = task->subject;
    if (step_arrived(task, result, pipeline->example) &&
        receive_compiled(task, pipeline, NULL, result->reply, fresh).writes_normal)
        map_add(&batch->job->normal_space, KEY_OF(pipeline->unit));
}

static void compile_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    Compilation *compilation = task->subject;
    if (!step_arrived(task, result, compilation->pipeline->example))
        return;
    Compiled compiled =
        receive_compiled(task, compilation->pipeline, compilation, result->reply, fresh);
    compilation->module = (Str){arena_copy(batch->arena, compiled.module.ptr, compiled.module.len),
                                compiled.module.len};
    compilation->hash = hash_of(compiled.module);
    compilation->constants = compiled.constants;
}

static void add_compile_task(Batch *batch, Pipeline *pipeline, Compilation *compilation)
{
    Arena *scratch = arena_create();
    const StageSource *source = make_source(batch, scratch, pipeline, compilation);
    if (source) {
        bool probe = !compilation;
        const Project *project = batch->run->workspace->project;
        CompileOptions options = {.keeps_halves = source->keeps_halves};
        if (project->debug && !probe)
            options.origins = stage_origins(scratch, source, project->root);
        Str head =
            job_compile(batch->arena, probe ? JOB_PROBE : JOB_COMPILE, source->stage, options);
        Str text = stage_compiler_text(batch->arena, source, batch->job->item->plan->keywords);
        step_add_task(batch,
                      (Task){STEP_KEY(job_run_compile, "source", hash_mix(hash_of(text), head)),
                             head, text, true, probe ? "probe" : "compile",
                             probe ? probe_done : compile_done,
                             .subject = probe ? (void *)pipeline : compilation});
        if (compilation)
            compilation->source.constants = source->constants;
        step_start_tasks(batch);
    }
    arena_destroy(scratch);
}

void start_probes(Batch *batch)
{
    Map probed = {.arena = batch->arena};
    VEC_EACH (pipeline, batch->pipelines)
        if ((*pipeline)->unit->program->surface.name && map_add(&probed, KEY_OF((*pipeline)->unit)))
            add_compile_task(batch, *pipeline, NULL);
}

void start_compiles(Batch *batch)
{
    VEC_EACH (pipeline, batch->pipelines) {
        for (Stage stage = STAGE_COUNT; stage-- > 0;) {
            if (!pass_has_stage((*pipeline)->example->pass, stage))
                continue;
            (*pipeline)->stages[stage] = (Compilation){*pipeline, .stage = stage};
            add_compile_task(batch, *pipeline, &(*pipeline)->stages[stage]);
        }
    }
}
