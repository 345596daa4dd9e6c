#include "schedule/compile.h"

#include "base/os/os.h"
#include "schedule/batch.h"
#include "schedule/shard.h"
#include "schedule/step.h"

#include <assert.h>

/* Another batch starts while the workers have less than this cost each to do. */
enum { BACKLOG_PER_WORKER = 320 };
static const double LONGEST_WAIT = 0.02;

typedef struct {
    CompileRun *run;
    Tasks *tasks;
    MaterialJob *current; /* has variants that are in no batch yet */
    bool exhausted;
    Batch **batches;
    size_t count, limit;
} Scheduler;

static void finish_if_done(Scheduler *scheduler, MaterialJob *job)
{
    if (job == scheduler->current || job->open_batches)
        return;
    for (size_t i = 0; i < job->batch_diags.count && i <= job->first_failure; i++)
        diags_append(job->diags, job->batch_diags.items[i]);
    if (job->code)
        job->code->diags = job->diags;
    scheduler->run->finished(scheduler->run->context, job);
}

static bool needs_batch(const MaterialJob *job)
{
    return !job->diags->errors && job->first_failure == SIZE_MAX &&
           job->next_variant < job->variants.count;
}

static void start_batch(Scheduler *scheduler)
{
    assert(scheduler->count < scheduler->limit);
    CompileRun *run = scheduler->run;
    run->ask_again = false;
    MaterialJob *job = scheduler->current ? scheduler->current : run->next(run->context);
    scheduler->exhausted = !job && !run->ask_again;
    if (!job) {
        tasks_step(scheduler->tasks, 0);
        return;
    }
    if (cache_is_new(run->cache))
        tasks_expect_compiles(scheduler->tasks);
    if (!scheduler->current) {
        double start = os_seconds();
        job->code = code_open(job->arena, job->diags, run->workspace->generator, job->item->plan);
        if (job->code && job->share.kind == SHARE_SOME)
            shard_select(job);
        trace_step(run->trace, "scan", job->item->name, start);
    }
    if (needs_batch(job))
        scheduler->batches[scheduler->count++] = batch_create(run, scheduler->tasks, job);
    scheduler->current = needs_batch(job) ? job : NULL;
    finish_if_done(scheduler, job);
}

/* Moves each batch on as far as it goes without waiting. A step can take milliseconds, so the
 * workers are served after each. True when there was a step. */
static bool advance(Scheduler *scheduler)
{
    size_t kept = 0;
    bool any = false;
    for (size_t i = 0; i < scheduler->count; i++) {
        Batch *batch = scheduler->batches[i];
        bool steps = !batch->waiting;
        if (batch_advance(batch))
            finish_if_done(scheduler, batch_destroy(batch));
        else
            scheduler->batches[kept++] = batch;
        if (steps)
            tasks_step(scheduler->tasks, 0);
        any |= steps;
    }
    scheduler->count = kept;
    return any;
}

static bool wants_batch(const Scheduler *scheduler)
{
    return !scheduler->exhausted && scheduler->count < scheduler->limit &&
           workers_backlog(scheduler->tasks->workers) <
               BACKLOG_PER_WORKER * (size_t)scheduler->run->jobs;
}

static void abandon(Scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->count; i++) {
        MaterialJob *job = batch_destroy(scheduler->batches[i]);
        if (job != scheduler->current && !job->open_batches)
            job_destroy(job);
    }
    if (scheduler->current)
        job_destroy(scheduler->current);
}

void compile_run(CompileRun *run)
{
    assert(run->jobs > 0 && run->next && run->finished);
    Arena *arena = run->workspace->reader.arena;
    Scheduler scheduler = {.run = run, .limit = 2 * (size_t)run->jobs + 2};
    Workers *workers = run->workers ? run->workers : tasks_create_workers(run->jobs);
    scheduler.tasks = tasks_create(run->cache, run->trace, workers, run->threads,
                                   run->workspace->project->time_limit);
    scheduler.batches = NEW_ARRAY(arena, Batch *, scheduler.limit);
    run->stats.specialised.arena = arena;
    while (!os_interrupted() && (scheduler.count || !scheduler.exhausted)) {
        bool stepped = advance(&scheduler);
        if (!stepped && wants_batch(&scheduler))
            start_batch(&scheduler);
        else if (!stepped)
            tasks_step(scheduler.tasks, LONGEST_WAIT);
        if (run->progress)
            run->progress(run->context, 0);
        cache_poll(run->cache);
    }
    tasks_destroy(scheduler.tasks);
    if (!run->workers)
        workers_destroy(workers);
    abandon(&scheduler);
}
