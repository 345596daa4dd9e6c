/* Starts programs that are installed beside this one, and gives them a folder to work in. */
#ifndef MATGEN_BASE_LAUNCH_H
#define MATGEN_BASE_LAUNCH_H

#include "base/str.h"

const char *launch_own_path(Arena *arena); /* of the running program */
/* The path that program `name` has if it is in the running program's folder. */
const char *launch_sibling_path(Arena *arena, const char *name);
/* Runs `command` with this process's streams, and waits. Gives NULL and sets `*status` when it
 * exits; else why it did not start, or what ended it. */
const char *launch_and_wait(Arena *arena, const Names *command, int *status);

/* Makes a new, private folder in the system's temporary one. Gives NULL, or why it failed. */
const char *launch_make_folder(Arena *arena, const char **path);
void launch_remove_folder(const char *path); /* with all that it holds */

#endif
