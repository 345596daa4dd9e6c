/* Source text to SPIR-V, once for each unit, pass and stage. */
#include "cache/key.h"
#include "compiler/job_compile.h"
#include "schedule/steps.h"

/* A warning about a line of GLSL that matgen wrote is none of the user's concern, nor is it that a
 * float without a qualifier has full precision. */
static bool concerns_user(const StageSource *source, const CompilerMessage *message)
{
    if (str_starts_with(message->text, "all default precisions are highp"))
        return false;
    return message->severity == DIAG_ERROR || !message->line ||
           (source->language == LANGUAGE_GLSL && !str_starts_with(message->word, "mg_"));
}

static Compiled receive_compiled(const Task *task, Str reply, bool fresh)
{
    Batch *batch = task->owner;
    Compiled compiled = reply_compiled(batch->arena, reply);
    batch->run->stats.shaderc_calls += fresh;
    const StageSource *source =
        compiled.messages.count ? draft_source(batch->job, batch->arena, task->subject) : NULL;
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
    const Pipeline *pipeline = ((const Draft *)task->subject)->subject;
    if (step_arrived(task, result, pipeline->example) &&
        receive_compiled(task, result->reply, fresh).writes_normal)
        map_add(&batch->job->normal_space, KEY_OF(pipeline->unit));
}

static void compile_done(Task *task, const WorkResult *result, bool fresh)
{
    Batch *batch = task->owner;
    const Draft *draft = task->subject;
    Pipeline *pipeline = draft->subject;
    if (!step_arrived(task, result, pipeline->example))
        return;
    Compiled compiled = receive_compiled(task, result->reply, fresh);
    Str module = {arena_copy(batch->arena, compiled.module.ptr, compiled.module.len),
                  compiled.module.len};
    pipeline->stages[draft->stage] =
        (Compilation){draft->source, module, hash_of(module), compiled.constants};
}

void continue_compiles(Batch *batch)
{
    for (const Draft *draft; (draft = drafts_next(batch->drafts));) {
        if (!draft->text.len)
            continue;
        step_add_task(batch,
                      (Task){STEP_KEY(job_run_compile, "source", draft->hash), draft->head,
                             draft->text, true, draft->pass ? "compile" : "probe",
                             draft->pass ? compile_done : probe_done, .subject = (void *)draft});
        step_start_tasks(batch);
    }
    if (drafts_end(batch->drafts, batch->diags))
        batch->drafts = NULL;
}

void start_probes(Batch *batch)
{
    Map probed = {.arena = batch->arena};
    batch->drafts = drafts_create(batch->arena, batch->job);
    VEC_EACH (pipeline, batch->pipelines)
        if (map_add(&probed, KEY_OF((*pipeline)->unit)) && unit_needs_probe((*pipeline)->unit))
            drafts_add(batch->drafts, (Draft){(*pipeline)->unit, .subject = *pipeline});
    continue_compiles(batch);
}

void start_compiles(Batch *batch)
{
    batch->drafts = drafts_create(batch->arena, batch->job);
    VEC_EACH (pipeline, batch->pipelines) {
        const Unit *unit = (*pipeline)->unit;
        const PlannedPass *pass = (*pipeline)->example->pass;
        bool tangent_normal = map_get(&batch->job->normal_space, KEY_OF(unit)) != NULL;
        for (Stage stage = STAGE_COUNT; stage-- > 0;)
            if (pass_has_stage(pass, stage))
                drafts_add(batch->drafts,
                           (Draft){unit, pass, stage, tangent_normal, .subject = *pipeline});
    }
    continue_compiles(batch);
}
