/* A build, from reading the project to its budgets. The commands `build` and `check` call this, and
 * so does the library's server. */
#ifndef MATGEN_API_SESSION_H
#define MATGEN_API_SESSION_H

#include "schedule/build.h"

enum { MAX_JOBS = 512 };

typedef struct {
    const char *folder; /* or NULL */
    bool disabled;
} CacheChoice;

typedef struct {
    Arena *arena;
    Diags *diags;
    Selection selection;
    CacheChoice cache;
    const char *baseline, *depfile; /* or NULL */
    BuildOptions options;           /* without threads */
} Session;

/* The project's cache, as the environment and the choice leave it. NULL after a diagnostic. */
Cache *session_open_cache(Workspace *workspace, CacheChoice choice, bool with_remote);
/* Gives NULL when the project was unreadable. Once that is read, it catches interrupts. */
Workspace *session_build(const Session *session, BuildStats *stats);

#endif
