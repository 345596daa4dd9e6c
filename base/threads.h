/* Threads for the plain work of the main process: compressing, and reading and writing files. The
 * compiler never runs on them; base/workers.h is for that.
 *
 * A chore has to itself all that it changes, arenas included, and reports no diagnostics: it leaves
 * its outcome for whoever waits for it. With a NULL pool a chore runs as it is started. */
#ifndef MATGEN_BASE_THREADS_H
#define MATGEN_BASE_THREADS_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct Threads Threads;

/* `run` is called once for each index below `count`, in any order and at the same time. */
typedef struct Chore {
    void (*run)(void *context, size_t index);
    void *context;
    size_t count;
    size_t taken, left; /* these three are the pool's */
    struct Chore *next;
} Chore;

/* NULL for one job. Else one thread for each, besides the caller: chores often wait for the disk.
 * No thread starts before it has work. */
Threads *threads_create(int jobs);
void threads_destroy(Threads *threads);

/* The chore must stay where it is until it is done. */
void threads_start(Threads *threads, Chore *chore);
bool threads_done(Threads *threads, const Chore *chore); /* true also for a zeroed chore */
/* Does chores meanwhile. A chore may wait only for those that it started. */
void threads_wait(Threads *threads, Chore *chore);
void threads_run(Threads *threads, Chore chore); /* starts it and waits */
/* Waits until every thread sleeps. Only then is it safe to fork. */
void threads_drain(Threads *threads);

typedef struct Mutex Mutex;

Mutex *mutex_create(Arena *arena);
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

#endif
