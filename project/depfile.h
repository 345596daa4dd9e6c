/* Tells Make and Ninja what a build depended on.
 *
 * The rule's target is a stamp, `<depfile>.stamp`. No real output will do: one whose bytes are
 * unchanged keeps its old time and would look stale for ever, and one that a partly failed build
 * updated would look finished. */
#ifndef MATGEN_PROJECT_DEPFILE_H
#define MATGEN_PROJECT_DEPFILE_H

#include "project/workspace.h"

/* Call it after a build that succeeded, and write nothing after it. */
void depfile_write(const Workspace *workspace, const char *path);

#endif
