/* A pool of long-lived worker processes. A request that crashes or hangs its worker fails alone:
 * the worker is replaced and the other requests go on. No process starts before it has work. */
#ifndef MATGEN_BASE_WORKERS_H
#define MATGEN_BASE_WORKERS_H

#include "base/str.h"

typedef struct Workers Workers;

/* Runs in the worker. `*state` starts as NULL and lasts as long as the process. The request is
 * aligned for any type. `reply->arena` is scratch memory for this request. */
typedef void (*WorkerHandler)(void **state, Str request, Buf *reply);

typedef enum { WORK_DONE, WORK_CRASHED, WORK_TIMED_OUT, WORK_NOT_STARTED } WorkOutcome;

typedef struct {
    void *tag;
    WorkOutcome outcome;
    Str reply; /* valid until the next workers_wait */
    int worker;
    double start, end; /* on system_seconds's clock */
} WorkResult;

Workers *workers_create(int count, WorkerHandler handler, double time_limit);
void workers_destroy(Workers *workers); /* abandons whatever is unfinished */

/* The request is `head` then `body`. Both must stay valid until its result is returned. */
void workers_submit(Workers *workers, Str head, Str body, void *tag);
size_t workers_pending(const Workers *workers);
/* Blocks for the next result. False when nothing is pending, or after an interrupt. */
bool workers_wait(Workers *workers, WorkResult *result);

#endif
