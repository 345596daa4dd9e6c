#include "schedule/compile.h"

#include "base/os/os.h"
#include "schedule/batch.h"
#include "schedule/shard.h"
#include "schedule/step.h"

#include <assert.h>

/* Another batch starts while the workers have less than this cost each to do: as long as a
 * batch takes to reach its last step. */
enum { BACKLOG_PER_WORKER = 1000 };
static const double LONGEST_WAIT = 0.02, WAIT_FOR_DRAFTS = 0.0002;

typedef struct {
    CompileRun *run;
    Tasks *tasks;
    MaterialJob *current; /* has variants that are in no batch yet */
    bool exhausted;
    Batch **batches;
    size_t count, limit;
    Drafter **drafters; /* which take jobs in turn */
    size_t opened;      /* jobs */
} Scheduler;

static void finish_if_done(Scheduler *scheduler, MaterialJob *job)
{
    if (job == scheduler->current || job->open_batches)
        return;
    for (size_t i = 0; i < job->batch_diags.count && i <= job->first_failure; i++)
        diags_append(job->diags, job->batch_diags.items[i]);
    scheduler->run->finished(scheduler->run->context, job);
}

static bool needs_batch(const MaterialJob *job)
{
    return !job->diags->errors && job->first_failure == SIZE_MAX &&
           job->next_variant < job->variants.count;
}

/* That of the job that the next batch is of. NULL also while it is yet to be made. */
static Drafter *next_drafter(const Scheduler *scheduler)
{
    size_t count = scheduler->run->drafters;
    return scheduler->current ? scheduler->current->drafter
           : count            ? scheduler->drafters[scheduler->opened % count]
                              : NULL;
}

static void open_job(Scheduler *scheduler, MaterialJob *job)
{
    const CompileRun *run = scheduler->run;
    Generator *generator = run->workspace->generator;
    double start = os_seconds();
    if (run->drafters) {
        Drafter **drafter = &scheduler->drafters[scheduler->opened++ % run->drafters];
        job->drafter = *drafter = *drafter ? *drafter : drafter_create(generator, run->threads);
        generator = &job->drafter->generator;
    }
    job->code = code_open(arena_create_in(job->arena), job->diags, generator, job->item->plan);
    if (job->code && job->share.kind == SHARE_SOME)
        shard_select(job);
    trace_step(run->trace, "scan", job->item->name, start);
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
    if (!scheduler->current)
        open_job(scheduler, job);
    if (needs_batch(job))
        scheduler->batches[scheduler->count++] = batch_create(run, scheduler->tasks, job);
    scheduler->current = needs_batch(job) ? job : NULL;
    finish_if_done(scheduler, job);
}

/* Moves the oldest batch on that need not wait: its steps give the workers the most to do for the
 * least of this thread's time. A step can take milliseconds, so the workers are served after it.
 * True when there was one. */
static bool advance(Scheduler *scheduler)
{
    size_t kept = 0;
    bool any = false;
    for (size_t i = 0; i < scheduler->count; i++) {
        Batch *batch = scheduler->batches[i];
        bool steps = !any && batch_is_ready(batch);
        if (batch->waiting)
            batch_report_progress(batch);
        if (steps && batch_advance(batch))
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
               BACKLOG_PER_WORKER * (size_t)scheduler->run->jobs &&
           drafter_is_free(next_drafter(scheduler));
}

/* Nothing wakes this thread when a draft is written, so it then looks often. */
static void await_news(const Scheduler *scheduler)
{
    bool drafting = !drafter_is_free(next_drafter(scheduler));
    for (size_t i = 0; i < scheduler->count; i++)
        drafting |= scheduler->batches[i]->drafts != NULL;
    if (!tasks_step(scheduler->tasks, drafting ? 0 : LONGEST_WAIT) && drafting)
        os_sleep(WAIT_FOR_DRAFTS);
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
    scheduler.drafters = NEW_ARRAY(arena, Drafter *, run->drafters);
    run->stats.specialised.arena = arena;
    while (!os_interrupted() && (scheduler.count || !scheduler.exhausted)) {
        bool stepped = advance(&scheduler);
        if (!stepped && wants_batch(&scheduler))
            start_batch(&scheduler);
        else if (!stepped)
            await_news(&scheduler);
        if (run->progress)
            run->progress(run->context, 0);
        cache_poll(run->cache);
    }
    tasks_destroy(scheduler.tasks);
    if (!run->workers)
        workers_destroy(workers);
    abandon(&scheduler);
    for (size_t i = 0; i < run->drafters; i++)
        drafter_wait(scheduler.drafters[i]);
}
