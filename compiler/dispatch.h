/* Gives each request to its job. */
#ifndef MATGEN_COMPILER_DISPATCH_H
#define MATGEN_COMPILER_DISPATCH_H

#include "base/str.h"

void job_handle(void **state, Str request, Buf *reply); /* a WorkerHandler */

#endif
