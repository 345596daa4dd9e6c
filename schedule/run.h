/* One run of the compiler: where its materials come from and go, and what it counted. */
#ifndef MATGEN_SCHEDULE_RUN_H
#define MATGEN_SCHEDULE_RUN_H

#include "base/digests.h"
#include "schedule/job.h"
#include "schedule/tasks.h"

typedef struct {
    size_t shaderc_calls;
    size_t cross_compiled; /* one for each module and target */
    Digests specialised;   /* the hashes of the SPIR-V that this run made */
} CompileStats;

typedef struct {
    Workspace *workspace;
    Cache *cache;
    Trace *trace; /* or NULL */
    int jobs;
    Threads *threads; /* those of this process, or NULL */
    Workers *workers; /* from tasks_create_workers, to outlast the run; or NULL */
    size_t drafters;  /* how many of the threads may write stages; with 0 the main one does */

    void *context;
    /* NULL when there are no more, unless it sets `ask_again` to let the workers be served. */
    MaterialJob *(*next)(void *context);
    bool ask_again;
    /* The job has compiled, or has errors. The callee destroys it. */
    void (*finished)(void *context, MaterialJob *job);
    /* May be NULL. It is called often, with 0 while nothing finishes. */
    void (*progress)(void *context, size_t more_variants);

    CompileStats stats;
} CompileRun;

#endif
