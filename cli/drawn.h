/* What the preview and the viewer take of a workspace. */
#ifndef MATGEN_CLI_DRAWN_H
#define MATGEN_CLI_DRAWN_H

#include "project/workspace.h"

/* Leaves out compute passes, and the materials that have no other. False, after an error, when
 * that leaves nothing. */
bool drawn_keep(Workspace *workspace);

#endif
