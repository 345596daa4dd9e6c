/* `build --watch`. */
#ifndef MATGEN_CLI_WATCH_H
#define MATGEN_CLI_WATCH_H

#include "cli/common.h"

/* Gives the workspace that it built, or NULL when the project was unreadable. */
typedef const Workspace *WatchedBuild(const Arguments *arguments, void *context);

/* Builds, and builds again whenever an input changes, until an interrupt. */
void cli_watch(const Arguments *arguments, WatchedBuild *build, void *context);

#endif
