/* A pool of long-lived worker processes. A request that crashes or hangs its worker fails alone:
 * the worker is replaced and the other requests go on. No process starts before it has work. */
#ifndef MATGEN_BASE_WORKERS_H
#define MATGEN_BASE_WORKERS_H

#include "base/str.h"
#include "base/threads.h"

typedef struct Workers Workers;

/* Runs in the worker. `*state` starts as NULL and lasts as long as the process. The request is
 * aligned for any type. `reply->arena` is scratch memory for this request. */
typedef void (*WorkerHandler)(void **state, Str request, Buf *reply);

typedef enum {
    WORK_DONE,
    WORK_CRASHED, /* twice, since something outside may have killed the first worker */
    WORK_TIMED_OUT,
    WORK_OUT_OF_MEMORY,
    WORK_NOT_STARTED,
    WORK_UNWANTED,
} WorkOutcome;

typedef struct {
    void *tag;
    WorkOutcome outcome;
    Str reply; /* valid until the next workers_wait */
    int worker;
    double start, end; /* on os_seconds's clock */
} WorkResult;

/* Each member is optional. */
typedef struct {
    double time_limit;              /* for one request, in seconds */
    Threads *threads;               /* this process's, which must sleep while a worker starts */
    uint64_t memory_limit;          /* bytes by which a worker may grow */
    bool (*is_wanted)(void *tag);   /* asked before a request goes to a worker */
    void (*waiting)(void *context); /* called at least ten times a second during a wait */
    void *context;
} WorkerWatch;

/* Where the system cannot fork, a worker is the program started again, so main() begins with this.
 */
void workers_serve_if_asked(int argc, char **argv, WorkerHandler handler);

Workers *workers_create(int count, WorkerHandler handler);
void workers_destroy(Workers *workers);
/* Forgets the watch and whatever is unfinished. Idle workers stay, with their state. */
void workers_abandon(Workers *workers);
void workers_watch(Workers *workers, WorkerWatch watch);

/* The request is `head` then `body`. Both must stay valid until its result is returned. */
void workers_submit(Workers *workers, Str head, Str body, void *tag);
size_t workers_pending(const Workers *workers);
/* Blocks for the next result. False when nothing is pending, or after an interrupt. */
bool workers_wait(Workers *workers, WorkResult *result);

#endif
