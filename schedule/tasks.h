/* Compiler jobs, each done once: a task is answered from the cache, or joins an equal one that is
 * under way, or goes to a worker. */
#ifndef MATGEN_SCHEDULE_TASKS_H
#define MATGEN_SCHEDULE_TASKS_H

#include "base/workers.h"
#include "cache/cache.h"
#include "schedule/trace.h"

enum { TASK_MEMORY_MB = 1024 }; /* a real shader needs a twentieth of it */

typedef struct Task {
    Hash key;
    Str head, body;   /* see compiler/jobs.h */
    bool stored;      /* the reply is cached under `key`; else `done` sees to that */
    const char *name; /* for the trace */
    /* `result->reply` lasts for the call. `fresh` is set for the one task that a worker ran. */
    void (*done)(struct Task *task, const WorkResult *result, bool fresh);
    void *owner, *subject;
    size_t order; /* the owner's to use */
    /* Asked before a worker starts on it. */
    bool (*is_wanted)(const struct Task *task);
    struct Task *next_waiting, *next_running;
} Task;

typedef VEC(Task *) TaskList;

typedef struct {
    Arena *arena;
    Cache *cache;
    Workers *workers;
    Trace *trace; /* or NULL */
    Threads *threads;
    Task **running; /* lists, by key */
    Chore setting_up;
} Tasks;

Workers *tasks_create_workers(int jobs);
Tasks *tasks_create(Cache *cache, Trace *trace, Workers *workers, Threads *threads,
                    double time_limit);
void tasks_destroy(Tasks *tasks); /* abandons those that are unfinished */

/* Sets the compiler up in the background, once for all workers. The first compile does so anyway.
 */
void tasks_expect_compiles(Tasks *tasks);
/* A task that the cache answers is done before this returns. Tasks must outlive their `done`. */
void tasks_start(Tasks *tasks, Task *const *list, size_t count);
/* Finishes the jobs that have replied, and starts more. If there are none it waits for one.
 * True when it finished any. */
bool tasks_step(Tasks *tasks, double seconds);

#endif
