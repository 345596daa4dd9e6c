/* A build, or a check, from a workspace to its output. */
#ifndef MATGEN_SCHEDULE_BUILD_H
#define MATGEN_SCHEDULE_BUILD_H

#include "cache/cache.h"
#include "project/workspace.h"
#include "schedule/tasks.h"

/* In variants. */
typedef struct {
    Count done, total;
    Count cached; /* those of `done` that took no time */
} BuildProgress;

typedef struct {
    int jobs;
    Threads *threads; /* or NULL */
    Workers *workers; /* from tasks_create_workers, to outlast the build; or NULL */
    bool check_only; /* compile enough variants to cover each pass and keyword, and write nothing */
    bool explain;    /* a note for each material that misses the cache */
    size_t shard_index,
        shard_count; /* with a count, fill the cache with a share and write nothing */
    Trace *trace;    /* or NULL */
    void (*progress)(void *context, const BuildProgress *progress); /* or NULL */
    void *context;
    bool plans_as_read; /* nothing has changed them since, so their counts still hold */
} BuildOptions;

/* Of the materials that built. */
typedef struct {
    size_t materials, modules;
    Count variants;
    size_t compiled; /* modules whose SPIR-V this run made */
    size_t shaderc_calls, cross_compiled, files_written;
} BuildStats;

/* Failures are in the workspace's diagnostics. */
BuildStats build_run(Workspace *workspace, Cache *cache, const BuildOptions *options);

#endif
