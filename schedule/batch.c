#include "schedule/batch.h"

#include "base/os/os.h"
#include "schedule/steps.h"

#include <assert.h>

enum { MAX_VARIANTS = 1024, MAX_PIPELINES = 24 };

static const struct {
    const char *name;
    void (*start)(Batch *);
    size_t percent; /* of a batch's time, roughly, that has passed once the step is done */
} STEPS[] = {{"generate probes", start_probes, 2},
             {"generate stages", start_compiles, 15},
             {"look up modules", start_specialising, 30},
             {"look up late modules", start_opening_late, 30},
             {"bind", start_binding, 30},
             {"look up targets", start_crossings, 100}};

Batch *batch_create(CompileRun *run, Tasks *tasks, MaterialJob *job)
{
    assert(job->code && job->next_variant < job->variants.count && drafter_is_free(job->drafter));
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
    job->code->diags = batch->diags;
    Map pipelines = {.arena = arena};
    for (; job->next_variant < job->variants.count && batch->progress.count < MAX_VARIANTS;
         job->next_variant++) {
        const Variant *variant = &job->variants.items[job->next_variant];
        const void *key[] = {code_unit(job->code, variant->pass, variant->keywords), variant->pass};
        Pipeline *pipeline = map_get(&pipelines, KEY_OF(key));
        if (!key[0] || (!pipeline && batch->pipelines.count == MAX_PIPELINES))
            break;
        if (!pipeline) {
            pipeline = arena_copy(arena, &(Pipeline){.unit = key[0], .example = variant},
                                  sizeof(Pipeline));
            map_put(&pipelines, KEY_OF(key), pipeline);
            VEC_PUSH(arena, batch->pipelines, pipeline);
        }
        VEC_PUSH(arena, batch->progress, (Progress){.pipeline = pipeline});
    }
    job->code->diags = job->diags;
    job->open_batches++;
    step_note_errors(batch);
    return batch;
}

MaterialJob *batch_destroy(Batch *batch)
{
    MaterialJob *job = batch->job;
    assert(job->open_batches);
    job->open_batches--;
    if (batch->drafts)
        drafts_abandon(batch->drafts);
    arena_destroy(batch->arena);
    return job;
}

void batch_report_progress(Batch *batch)
{
    if (batch->drafts)
        return;
    size_t percent = 100;
    if (batch->waiting) {
        size_t from = batch->step > 1 ? STEPS[batch->step - 2].percent : 0,
               to = STEPS[batch->step - 1].percent;
        percent =
            from + (to - from) * (batch->new_tasks.count - batch->waiting) / batch->new_tasks.count;
    }
    size_t variants = batch->progress.count * percent / 100;
    if (variants <= batch->variants_reported)
        return;
    if (batch->run->progress)
        batch->run->progress(batch->run->context, variants - batch->variants_reported);
    batch->variants_reported = variants;
}

static void start_round(Batch *batch)
{
    double start = os_seconds();
    batch->step += !batch->step_again;
    batch->step_again = false;
    batch->new_tasks.count = batch->started_tasks = 0;
    STEPS[batch->step - 1].start(batch);
    step_start_tasks(batch);
    trace_step(batch->run->trace, STEPS[batch->step - 1].name, batch->job->item->name, start);
}

bool batch_is_ready(const Batch *batch)
{
    return batch->drafts ? drafts_have_news(batch->drafts) : !batch->waiting;
}

bool batch_advance(Batch *batch)
{
    if (batch->drafts)
        continue_compiles(batch);
    while (!batch->waiting && !batch->drafts) {
        step_report(batch);
        if (batch->index >= batch->job->first_failure)
            break;
        if (batch->step == COUNT_OF(STEPS) && !batch->step_again)
            break;
        start_round(batch);
    }
    batch_report_progress(batch);
    return !batch->waiting && !batch->drafts;
}
