#include "schedule/tasks.h"

#include "compiler/dispatch.h"
#include "compiler/frontend.h"
#include "compiler/jobs.h"

#include <assert.h>

enum { BUCKETS = 4096 };

/* The link to the running task with that key, or the NULL at the end of its list. */
static Task **running_link(const Tasks *tasks, Hash key)
{
    Task **link = &tasks->running[(key.bytes[0] << 8 | key.bytes[1]) % BUCKETS];
    while (*link && !hash_equal((*link)->key, key))
        link = &(*link)->next_running;
    return link;
}

static bool is_wanted(void *leader)
{
    for (const Task *task = leader; task; task = task->next_waiting)
        if (task->is_wanted(task))
            return true;
    return false;
}

Workers *tasks_create_workers(int jobs)
{
    return workers_create(jobs, job_handle);
}

Tasks *tasks_create(Cache *cache, Trace *trace, Workers *workers, Threads *threads,
                    double time_limit)
{
    Arena *arena = arena_create();
    Tasks *tasks = NEW(arena, Tasks);
    *tasks = (Tasks){arena, cache,   workers,
                     trace, threads, .running = NEW_ARRAY(arena, Task *, BUCKETS)};
    workers_watch(workers, (WorkerWatch){.time_limit = time_limit,
                                         .memory_limit = (uint64_t)TASK_MEMORY_MB << 20,
                                         .threads = threads,
                                         .set_up = &tasks->setting_up,
                                         .is_wanted = is_wanted});
    return tasks;
}

void tasks_destroy(Tasks *tasks)
{
    threads_wait(tasks->threads, &tasks->setting_up);
    workers_abandon(tasks->workers);
    arena_destroy(tasks->arena);
}

static void set_up_compiler(void *context, size_t index)
{
    (void)context;
    (void)index;
    frontend_set_up();
}

void tasks_expect_compiles(Tasks *tasks)
{
    if (tasks->setting_up.count || !workers_will_inherit(tasks->workers))
        return;
    tasks->setting_up = (Chore){.run = set_up_compiler, .count = 1};
    threads_start(tasks->threads, &tasks->setting_up);
}

static void submit(Tasks *tasks, Task *task)
{
    enum { COMPILE_COST = 80, CROSS_COST = 10 };
    JobKind kind = wire_u32(&(Wire){task->head, false});
    bool compiles = kind == JOB_PROBE || kind == JOB_COMPILE;
    if (compiles)
        tasks_expect_compiles(tasks);
    task->next_running = NULL;
    *running_link(tasks, task->key) = task;
    /* Cross-compiling is the last step, so it can fill the gaps between the others. */
    workers_submit(tasks->workers, task->head, task->body,
                   compiles            ? COMPILE_COST
                   : kind == JOB_CROSS ? CROSS_COST
                                       : 1,
                   kind != JOB_CROSS, task);
}

void tasks_start(Tasks *tasks, Task *const *list, size_t count)
{
    Arena *scratch = arena_create();
    cache_hold(tasks->cache, count > 1);
    for (size_t i = 0; i < count; i++) {
        Task *task = list[i], *leader = *running_link(tasks, task->key);
        WorkResult hit = {.outcome = WORK_DONE};
        arena_reset(scratch);
        if (leader) {
            task->next_waiting = leader->next_waiting;
            leader->next_waiting = task;
        } else if (task->stored && cache_get(tasks->cache, scratch, task->key, &hit.reply)) {
            task->done(task, &hit, false);
        } else {
            submit(tasks, task);
        }
    }
    cache_hold(tasks->cache, false);
    workers_dispatch(tasks->workers);
    arena_destroy(scratch);
}

static void finish(Tasks *tasks, const WorkResult *result)
{
    Task *leader = result->tag;
    Task **link = running_link(tasks, leader->key);
    assert(*link == leader);
    *link = leader->next_running;
    if (result->outcome == WORK_DONE) {
        trace_add(tasks->trace, 1 + result->worker, leader->name, NULL, result->start, result->end);
        if (leader->stored && reply_is_ok(result->reply))
            cache_put_part(tasks->cache, leader->key, result->reply);
    }
    for (Task *task = leader; task; task = task->next_waiting)
        task->done(task, result, task == leader);
}

static bool finish_all(Tasks *tasks)
{
    bool any = false;
    for (WorkResult result; workers_take(tasks->workers, &result); any = true)
        finish(tasks, &result);
    return any;
}

bool tasks_step(Tasks *tasks, double seconds)
{
    if (seconds > 0)
        threads_wait(tasks->threads, &tasks->setting_up);
    bool any = finish_all(tasks);
    workers_poll(tasks->workers, any ? 0 : seconds);
    return finish_all(tasks) || any;
}
