/* Runs other programs from an argument list, with no shell between. */
#ifndef MATGEN_BASE_SUBPROCESS_H
#define MATGEN_BASE_SUBPROCESS_H

#include "base/os/os.h"

typedef struct {
    bool running;
    OsProcess system;
    double deadline;     /* or 0 */
    const char *failure; /* once it has ended: NULL, or as in "the tool <failure>" */
    int status;          /* its exit status; 0 also when it did not exit */
} Subprocess;

/* The absolute path of a program: a bare name is sought on PATH, any other from `folder`. NULL when
 * there is none that can be run. */
const char *subprocess_find(Arena *arena, const char *program, const char *folder);
Subprocess subprocess_start(Arena *arena, const Launch *launch);
/* Waits until one of the running ones has ended, and gives its index; `count` if none runs. One
 * that passes its time limit is killed, and so is each after an interrupt: a tool with all that it
 * started. */
size_t subprocess_wait(Arena *arena, Subprocess *processes, size_t count);

#endif
