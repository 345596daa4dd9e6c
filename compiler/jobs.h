/* The compiler as messages to a worker process. A request is a head, which starts with its kind,
 * and a body. Each reply is also what the cache stores. Each job has a file of its own, since a
 * cached reply lasts until the code that its file reaches changes. */
#ifndef MATGEN_COMPILER_JOBS_H
#define MATGEN_COMPILER_JOBS_H

#include "base/wire.h"

typedef enum { JOB_PROBE, JOB_COMPILE, JOB_SPECIALISE, JOB_CROSS, JOB_SURVEY, JOB_OPEN } JobKind;

/* Whether the job succeeded. Only such replies are cached. */
static inline bool reply_is_ok(Str reply)
{
    return wire_u32(&(Wire){reply, false}) != 0;
}

/* What follows that. */
static inline Wire reply_body(Str reply)
{
    Wire wire = {reply, false};
    wire_u32(&wire);
    return wire;
}

#endif
