/* The compiler as messages to a worker process. A request is a head, made here, and a body. Each
 * reply is also what the cache stores. */
#ifndef MATGEN_COMPILER_JOBS_H
#define MATGEN_COMPILER_JOBS_H

#include "base/wire.h"
#include "compiler/frontend.h"
#include "compiler/spirv/specialise.h"

typedef enum { JOB_PROBE, JOB_COMPILE, JOB_SPECIALISE, JOB_CROSS } JobKind;

void job_handle(void **state, Str request, Buf *reply); /* a WorkerHandler */

/* The body is the source text. */
Str job_compile(Arena *arena, JobKind kind, Language language, Stage stage);
/* The body is a Compiled's `module`. */
Str job_specialise(Arena *arena, uint64_t values, uint64_t varyings);
/* The body is SPIR-V. No target may be `spirv`. */
Str job_cross(Arena *arena, const Targets *targets);

/* Whether the job succeeded. Only such replies are cached. */
bool reply_is_ok(Str reply);

/* The structs below point into the reply. */
typedef struct {
    CompilerMessages messages;
    bool writes_normal; /* of a probe */
    uint64_t constants; /* the ids of those that matter */
    Str module;
} Compiled;

typedef struct {
    Reflection reflection;
    Str spirv;
} Specialised;

Compiled reply_compiled(Arena *arena, Str reply);
Specialised reply_specialised(Str reply);
/* Then wire_str gives each target's text in turn, or the error when the job failed. */
Wire reply_cross(Str reply);

#endif
