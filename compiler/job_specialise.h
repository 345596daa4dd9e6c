/* The job JOB_SPECIALISE. */
#ifndef MATGEN_COMPILER_JOB_SPECIALISE_H
#define MATGEN_COMPILER_JOB_SPECIALISE_H

#include "compiler/jobs.h"
#include "compiler/spirv/specialise.h"

/* It points into the reply. */
typedef struct {
    ModuleUse use;
    Str spirv;
} Specialised;

/* The body is a Compiled's `module`. */
Str job_specialise(Arena *arena, uint64_t values, uint64_t varyings, uint64_t half_varyings);
void job_run_specialise(Wire *request, Buf *reply);
void reply_put_specialised(Buf *reply, ModuleUse use, Str spirv);
Specialised reply_specialised(Arena *arena, Str reply);

#endif
