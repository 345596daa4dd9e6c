/* The folder of loose shaders. A large project has hundreds of thousands, so they are checked and
 * written in chores, and each module only once however many materials share it. */
#ifndef MATGEN_OUTPUT_SHADERS_H
#define MATGEN_OUTPUT_SHADERS_H

#include "cache/cache.h"
#include "output/built.h"

typedef struct ShaderFolder ShaderFolder;
typedef struct ShaderCheck ShaderCheck;

typedef struct {
    size_t written;
    int64_t newest_ns;        /* the latest time of change that it met */
    bool lost;                /* the cache lacks a shader that is missing or damaged */
    const char *path, *error; /* of a write that failed */
} ShaderOutcome;

ShaderFolder *shaders_open(Arena *arena, const Project *project, Cache *cache, Threads *threads);
void shaders_close(ShaderFolder *folder); /* every check must have ended */
void shaders_expect(ShaderFolder *folder,
                    size_t count);                /* about how many modules will be checked */
size_t shaders_count(const ShaderFolder *folder); /* how many have been */

/* Starts to write those of the material's shaders that are damaged, or missing where the project
 * emits files. One that last changed before `trusted_before` is not read. */
ShaderCheck *shaders_check(ShaderFolder *folder, const Built *built, int64_t trusted_before);
bool shaders_check_is_done(const ShaderCheck *check);
ShaderOutcome shaders_check_end(ShaderCheck *check);

void shaders_list(ShaderFolder *folder); /* starts to, for the function below */
/* The `suspects`, or with NULL what the folder holds, less the shaders that were checked. */
Names shaders_unchecked(ShaderFolder *folder, const Names *suspects);

#endif
