/* Where a build's time went, in the Chrome trace format (chrome://tracing, ui.perfetto.dev). Every
 * function accepts a NULL trace, and then does nothing. */
#ifndef MATGEN_SCHEDULE_TRACE_H
#define MATGEN_SCHEDULE_TRACE_H

#include "base/diag.h"

typedef struct Trace Trace;

Trace *trace_create(Arena *arena);
/* Lane 0 is the main process, and the rest are workers. Times are os_seconds(). `material` may
 * be NULL. The strings must outlive the trace. */
void trace_add(Trace *trace, int lane, const char *name, const char *material, double start,
               double end);
/* A step of the main process that began at `start` and ends now. */
void trace_step(Trace *trace, const char *name, const char *material, double start);
void trace_write(const Trace *trace, Diags *diags, const char *path);

#endif
