/* The jobs JOB_PROBE and JOB_COMPILE. */
#ifndef MATGEN_COMPILER_JOB_COMPILE_H
#define MATGEN_COMPILER_JOB_COMPILE_H

#include "compiler/frontend.h"
#include "compiler/jobs.h"

/* It points into the reply. */
typedef struct {
    CompilerMessages messages;
    bool writes_normal; /* of a probe */
    uint64_t constants; /* the ids of those that matter */
    Str module;
} Compiled;

/* The body is the source text. */
Str job_compile(Arena *arena, JobKind kind, Stage stage, CompileOptions options);
void job_run_compile(Frontend **state, JobKind kind, Wire *request, Buf *reply);
Compiled reply_compiled(Arena *arena, Str reply);

#endif
