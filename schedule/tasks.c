#include "schedule/tasks.h"

#include "compiler/dispatch.h"
#include "compiler/jobs.h"

#include <assert.h>

static bool is_wanted(void *leader)
{
    for (const Task *task = leader; task; task = task->next_waiting)
        if (task->is_wanted(task))
            return true;
    return false;
}

static void poll_cache(void *cache)
{
    cache_poll(cache);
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
    *tasks = (Tasks){arena, cache, workers, trace, {.arena = arena}};
    workers_watch(workers, (WorkerWatch){.time_limit = time_limit,
                                         .memory_limit = (uint64_t)TASK_MEMORY_MB << 20,
                                         .threads = threads,
                                         .is_wanted = is_wanted,
                                         .waiting = poll_cache,
                                         .context = cache});
    return tasks;
}

void tasks_destroy(Tasks *tasks)
{
    workers_abandon(tasks->workers);
    arena_destroy(tasks->arena);
}

void tasks_start(Tasks *tasks, const TaskList *list)
{
    Arena *scratch = arena_create();
    VEC_EACH (entry, *list) {
        Task *task = *entry, *leader = map_get(&tasks->running, hash_str(&task->key));
        WorkResult hit = {.outcome = WORK_DONE};
        arena_reset(scratch);
        if (leader) {
            task->next_waiting = leader->next_waiting;
            leader->next_waiting = task;
        } else if (task->stored && cache_get(tasks->cache, scratch, task->key, &hit.reply)) {
            task->done(task, &hit, false);
        } else {
            map_put(&tasks->running, hash_str(&task->key), task);
            workers_submit(tasks->workers, task->head, task->body, task);
        }
    }
    arena_destroy(scratch);
}

bool tasks_step(Tasks *tasks)
{
    WorkResult result;
    if (!workers_wait(tasks->workers, &result))
        return false;
    Task *leader = result.tag;
    assert(map_get(&tasks->running, hash_str(&leader->key)) == leader);
    map_put(&tasks->running, hash_str(&leader->key), NULL);
    if (result.outcome == WORK_DONE) {
        trace_add(tasks->trace, 1 + result.worker, leader->name, NULL, result.start, result.end);
        if (leader->stored && reply_is_ok(result.reply))
            cache_put_part(tasks->cache, leader->key, result.reply);
    }
    for (Task *task = leader; task; task = task->next_waiting)
        task->done(task, &result, task == leader);
    return true;
}
