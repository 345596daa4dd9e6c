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
    Str reply; /* valid until the next workers_poll */
    int worker;
    double start, end; /* on os_seconds's clock */
} WorkResult;

/* Each member is optional. */
typedef struct {
    double time_limit;            /* for one request, in seconds */
    Threads *threads;             /* this process's, which must sleep while a worker starts */
    const Chore *set_up;          /* of those threads; while it runs, no worker starts */
    uint64_t memory_limit;        /* bytes by which a worker may grow */
    bool (*is_wanted)(void *tag); /* asked before a request goes to a worker */
} WorkerWatch;

/* Where the system cannot fork, a worker is the program started again, so main() begins with this.
 */
void workers_serve_if_asked(int argc, char **argv, WorkerHandler handler);

Workers *workers_create(int count, WorkerHandler handler);
void workers_destroy(Workers *workers);
/* Forgets the watch and whatever is unfinished. Idle workers stay, with their state. */
void workers_abandon(Workers *workers);
void workers_watch(Workers *workers, WorkerWatch watch);

/* Whether several workers are yet to start as copies of this process, with what it has set up. */
bool workers_will_inherit(const Workers *workers);

/* The request is `head` then `body`. Both must stay valid until its result is taken. The cost is a
 * guess at its time, in which 1 is about a tenth of a millisecond. An urgent one goes
 * before all that wait and are not. */
void workers_submit(Workers *workers, Str head, Str body, size_t cost, bool urgent, void *tag);
size_t workers_backlog(const Workers *workers); /* the cost of all whose results are not taken */
void workers_dispatch(Workers *workers);        /* gives them what they have room for */
/* A result that is at hand. When there is none, it dispatches, and gives false. */
bool workers_take(Workers *workers, WorkResult *result);
/* Waits for news, or an interrupt. Take all results before it. */
void workers_poll(Workers *workers, double seconds);

#endif
