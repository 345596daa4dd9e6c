/* Runs other programs from an argument list, with no shell between. */
#ifndef MATGEN_BASE_SUBPROCESS_H
#define MATGEN_BASE_SUBPROCESS_H

#include "base/str.h"

typedef struct {
    int64_t id; /* 0 when none is running */
    double deadline;
    const char *failure; /* once it has ended: NULL, or as in "the tool <failure>" */
} Subprocess;

/* The absolute path of a program: a bare name is sought on PATH, any other from `folder`. NULL when
 * there is none that can be run. */
const char *subprocess_find(Arena *arena, const char *program, const char *folder);
/* Starts it in `folder`, with no input, and both output streams going to the file `log`. */
Subprocess subprocess_start(Arena *arena, const char *path, const Names *arguments,
                            const char *folder, const char *log, double time_limit);
/* Waits until one of the running ones has ended, and gives its index; `count` if none runs. One
 * that passes its time limit is killed, and so is each after an interrupt. */
size_t subprocess_wait(Arena *arena, Subprocess *processes, size_t count);

#endif
