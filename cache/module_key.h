/* Where the cache holds a module's file for a target. */
#ifndef MATGEN_CACHE_MODULE_KEY_H
#define MATGEN_CACHE_MODULE_KEY_H

#include "cache/key.h"
#include "compiler/job_cross.h"

static inline Hash module_file_key(Hash spirv, const Target *target)
{
    return STEP_KEY(job_run_cross, target->name, spirv);
}

#endif
