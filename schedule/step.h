/* What the steps of a batch share: its state, and the way that they start tasks and report. */
#ifndef MATGEN_SCHEDULE_STEP_H
#define MATGEN_SCHEDULE_STEP_H

#include "schedule/drafts.h"
#include "schedule/run.h"

typedef struct Pipeline Pipeline;
typedef struct LateStep LateStep;

enum { MAX_VARYINGS = 15 };

typedef struct {
    StageSource source; /* without its tokens */
    Str module;
    Hash hash;
    uint64_t constants;
} Compilation;

/* The stages of one pass, for one unit. */
struct Pipeline {
    const Unit *unit;
    const Variant *example;
    Compilation stages[STAGE_COUNT]; /* zero for a stage that the pass lacks */
};

typedef struct {
    const Variant *example;
    Stage stage;
    Str spirv;
    Hash hash;
    ModuleUse use;
    Hash bound_use;  /* of as much of `use` as binding depends on */
    bool fresh;      /* it was not in the cache */
    Names constants; /* the late keywords that it leaves open, by id */
} Specialisation;

typedef struct {
    Pipeline *pipeline; /* NULL once the variant has gone to another shard */
    Specialisation *stages[STAGE_COUNT];
    Specialisation *late[STAGE_COUNT]; /* what serves it, where the project has `late` */
} Progress;

/* A module that this batch was the first to need, and so makes the files of. */
typedef struct {
    ShaderModule *module;
    const Specialisation *from;
} NewModule;

/* What a task has to report. It waits for the step's end, since tasks finish in any order. */
typedef struct {
    size_t order, arrival;
    Diagnostic diagnostic;
} Finding;

typedef struct Batch {
    Arena *arena;
    CompileRun *run;
    Tasks *tasks;
    MaterialJob *job;
    size_t index; /* among the job's */
    Diags *diags;
    Variant *variants;
    VEC(Progress) progress; /* for each of them */
    VEC(Pipeline *) pipelines;
    VEC(NewModule) new_modules;
    Drafts *drafts; /* while a round still has tasks to come */
    LateStep *late;
    unsigned specialised; /* a bit for each stage whose specialising has started */
    size_t step;          /* how many have started */
    bool step_again;      /* a step sets it to have another round once its tasks are done */
    size_t waiting;
    TaskList new_tasks;
    size_t started_tasks; /* of those */
    VEC(Finding) findings;
    /* The earliest task to fail with a message that names a variant. One such is enough, and the
     * tasks after it are dropped: each of them might take the whole time limit. */
    Finding failure;
    size_t variants_reported;
} Batch;

/* Tells the job if this batch has failed. */
void step_note_errors(Batch *batch);

/* The tasks of a round start together, once the step returns. Each one's `owner` is the batch. */
void step_add_task(Batch *batch, Task task);
/* Or at once, for a step that is slow to make its tasks. Some may be done before it returns. */
void step_start_tasks(Batch *batch);
/* Every task's `done` starts with it. False when the worker gave no reply. */
bool step_arrived(const Task *task, const WorkResult *result, const Variant *variant);
void step_add_finding(const Task *task, Diagnostic diagnostic);
/* The message is `before`, the variant, then `after`. */
void step_fail(const Task *task, const Variant *variant, DiagId id, const char *before,
               const char *after);
/* Passes on the findings of a finished round, in the order of its tasks. */
void step_report(Batch *batch);

#endif
