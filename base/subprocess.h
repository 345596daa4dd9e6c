/* Runs other programs from an argument list, with no shell between. */
#ifndef MATGEN_BASE_SUBPROCESS_H
#define MATGEN_BASE_SUBPROCESS_H

#include "base/str.h"

typedef struct {
    const char *path;
    Names arguments; /* the first is the program's name */
    /* A tool runs in `folder` with no input, and both of its output streams go to the file `log`.
     * Without a log the program shares this one's streams and folder, and has no time limit. */
    const char *log, *folder;
    double time_limit;
} Launch;

typedef struct {
    int64_t id; /* 0 when none is running */
    bool is_tool;
    double deadline;
    const char *failure; /* once it has ended: NULL, or as in "the tool <failure>" */
    int status;          /* its exit status; 0 also when it did not exit */
} Subprocess;

const char *subprocess_own_path(Arena *arena); /* of the running program */
/* The absolute path of a program: a bare name is sought on PATH, any other from `folder`. NULL when
 * there is none that can be run. */
const char *subprocess_find(Arena *arena, const char *program, const char *folder);
Subprocess subprocess_start(Arena *arena, const Launch *launch);
/* Waits until one of the running ones has ended, and gives its index; `count` if none runs. One
 * that passes its time limit is killed, and so is each after an interrupt: a tool with all that it
 * started. */
size_t subprocess_wait(Arena *arena, Subprocess *processes, size_t count);

#endif
