/* Tells Make and Ninja what a build depended on. */
#ifndef MATGEN_PIPELINE_DEPFILE_H
#define MATGEN_PIPELINE_DEPFILE_H

#include "pipeline/workspace.h"

/* Call it after a build that succeeded. */
void depfile_write(const Workspace *workspace, const char *path);

#endif
