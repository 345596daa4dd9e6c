/* One run of `build` or `check`, with its printed result. */
#ifndef MATGEN_CLI_BUILD_H
#define MATGEN_CLI_BUILD_H

#include "cli/common.h"

/* Gives the workspace, which lives in `arguments->arena`, or NULL when the project was unreadable.
 */
Workspace *cli_build_once(const Arguments *arguments, bool check_only);

#endif
