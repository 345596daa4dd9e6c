#include "schedule/step.h"

#include <assert.h>
#include <stdlib.h>

void step_note_errors(Batch *batch)
{
    if ((batch->diags->errors || batch->failure.diagnostic.id) &&
        batch->index < batch->job->first_failure)
        batch->job->first_failure = batch->index;
}

static bool is_wanted(const Task *task)
{
    const Batch *batch = task->owner;
    return batch->index <= batch->job->first_failure &&
           (!batch->failure.diagnostic.id || task->order < batch->failure.order);
}

void step_add_task(Batch *batch, Task task)
{
    task.owner = batch;
    task.order = batch->new_tasks.count;
    task.is_wanted = is_wanted;
    batch->waiting++;
    VEC_PUSH(batch->arena, batch->new_tasks, arena_copy(batch->arena, &task, sizeof task));
    if (task.stored)
        VEC_PUSH(batch->job->arena, batch->job->parts, task.key);
}

void step_start_tasks(Batch *batch)
{
    size_t first = batch->started_tasks;
    batch->started_tasks = batch->new_tasks.count;
    if (first < batch->started_tasks)
        tasks_start(batch->tasks, batch->new_tasks.items + first, batch->started_tasks - first);
}

void step_add_finding(const Task *task, Diagnostic diagnostic)
{
    Batch *batch = task->owner;
    VEC_PUSH(batch->arena, batch->findings,
             (Finding){task->order, batch->findings.count, diagnostic});
}

void step_fail(const Task *task, const Variant *variant, DiagId id, const char *before,
               const char *after)
{
    Batch *batch = task->owner;
    if (!is_wanted(task))
        return;
    const char *message =
        text_format(batch->arena, "%s%s%s", before, job_describe(batch->job, variant), after);
    batch->failure = (Finding){
        .order = task->order, .diagnostic = {DIAG_ERROR, variant->pass->program->pos, id, message}};
    step_note_errors(batch);
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void step_report(Batch *batch)
{
    assert(!batch->waiting);
    const Finding *failure = batch->failure.diagnostic.id ? &batch->failure : NULL;
    if (batch->findings.count > 1)
        qsort(batch->findings.items, batch->findings.count, sizeof(Finding), compare_findings);
    VEC_EACH (finding, batch->findings)
        if (!failure || finding->order < failure->order)
            diag_add(batch->diags, finding->diagnostic);
    batch->findings.count = 0;
    if (failure)
        diag_fail(
            batch->diags, failure->diagnostic.id == ID_WORKER ? EXIT_ENVIRONMENT : EXIT_BAD_INPUT,
            failure->diagnostic.pos, failure->diagnostic.id, "%s", failure->diagnostic.message);
    step_note_errors(batch);
}

bool step_arrived(const Task *task, const WorkResult *result, const Variant *variant)
{
    Batch *batch = task->owner;
    assert(batch->waiting);
    batch->waiting--;
    if (result->outcome == WORK_NOT_STARTED)
        step_fail(task, variant, ID_WORKER, "cannot start a worker process for ", "");
    if (result->outcome == WORK_CRASHED)
        step_fail(task, variant, ID_COMPILER_CRASH, "the compiler crashed on ", "");
    if (result->outcome == WORK_TIMED_OUT)
        step_fail(task, variant, ID_COMPILER_TIMEOUT,
                  text_format(batch->arena, "the compiler passed the time limit of %.0f s on ",
                              batch->run->workspace->project->time_limit),
                  "");
    if (result->outcome == WORK_OUT_OF_MEMORY)
        step_fail(task, variant, ID_COMPILER_MEMORY,
                  text_format(batch->arena, "the compiler passed the memory limit of %d MB on ",
                              TASK_MEMORY_MB),
                  "");
    return result->outcome == WORK_DONE;
}
