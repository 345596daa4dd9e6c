/* The jobs JOB_SURVEY and JOB_OPEN, which are for late keywords. Both work on all the stages of a
 * pass at once. */
#ifndef MATGEN_COMPILER_JOB_LATE_H
#define MATGEN_COMPILER_JOB_LATE_H

#include "compiler/job_specialise.h"
#include "compiler/spirv/constants.h"
#include "interface/stage.h"

/* A mask of constants for each stage. */
typedef struct {
    uint64_t of[STAGE_COUNT];
} Constants;

/* What the stages take from a mesh and give to a frame, which no late keyword may change. */
typedef struct {
    uint32_t attributes, targets, writes_depth;
} Signature;

void signature_add(Signature *signature, const ModuleUse *use);
Signature signature_difference(Signature a, Signature b);

static inline bool signature_is_empty(Signature signature)
{
    return !(signature.attributes | signature.targets | signature.writes_depth);
}

/* The body of both jobs: each stage's Compiled `module`, or nothing for a stage that is absent. */
Str late_body(Arena *arena, const Str modules[STAGE_COUNT]);

/* Finds what each of `keywords`, given as its constants, changes: with all of `varying` off, and
 * with all on. The other constants have `values`. */
Str job_survey(Arena *arena, Constants values, Constants varying, const Constants *keywords,
               size_t count);
void job_run_survey(Wire *request, Buf *reply);
Signature reply_survey(Str reply, size_t index);

/* The keyword of each constant that is to stay open, and NULL for the others. */
typedef struct {
    const char *of[STAGE_COUNT][CONSTANT_LIMIT];
} OpenKeywords;

typedef struct {
    Specialised made;
    Names constants; /* the keyword of each, by id */
} Opened;

Str job_open(Arena *arena, Constants values, const OpenKeywords *keywords);
void job_run_open(Wire *request, Buf *reply);
Opened reply_opened(Arena *arena, Str reply, Stage stage); /* of a stage that is present */

#endif
