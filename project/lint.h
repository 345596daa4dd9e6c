/* The lints that take too long for every build. */
#ifndef MATGEN_PROJECT_LINT_H
#define MATGEN_PROJECT_LINT_H

#include "project/workspace.h"

/* Rules that remove nothing, and a build's warning for keywords that no code reads. */
void lint_workspace(Workspace *workspace);

#endif
