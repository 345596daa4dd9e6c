#include "compiler/dispatch.h"

#include "compiler/job_compile.h"
#include "compiler/job_cross.h"
#include "compiler/job_late.h"
#include "compiler/job_specialise.h"

void job_handle(void **state, Str request, Buf *reply)
{
    Wire wire = {request, false};
    JobKind kind = wire_u32(&wire);
    if (kind == JOB_SPECIALISE)
        job_run_specialise(&wire, reply);
    else if (kind == JOB_CROSS)
        job_run_cross(&wire, reply);
    else if (kind == JOB_SURVEY)
        job_run_survey(&wire, reply);
    else if (kind == JOB_OPEN)
        job_run_open(&wire, reply);
    else
        job_run_compile(state, kind, &wire, reply);
}
