#include "compiler/dispatch.h"

#include "compiler/job_compile.h"
#include "compiler/job_cross.h"
#include "compiler/job_late.h"
#include "compiler/job_specialise.h"

typedef struct {
    Arena *arena;
    Frontend *frontend; /* NULL until the first compile */
    Declarations declarations;
} WorkerState;

void job_handle(void **state, Str request, Buf *reply)
{
    if (!*state) {
        Arena *arena = arena_create();
        *state = arena_copy(arena, &(WorkerState){.arena = arena}, sizeof(WorkerState));
    }
    WorkerState *worker = *state;
    Wire wire = {request, false};
    JobKind kind = wire_u32(&wire);
    if (kind == JOB_SPECIALISE)
        job_run_specialise(&wire, reply);
    else if (kind == JOB_CROSS)
        job_run_cross(&worker->declarations, &wire, reply);
    else if (kind == JOB_SURVEY)
        job_run_survey(&wire, reply);
    else if (kind == JOB_OPEN)
        job_run_open(&wire, reply);
    else
        job_run_compile(&worker->frontend, kind, &wire, reply);
}
