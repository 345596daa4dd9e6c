/* `build --watch`. */
#ifndef MATGEN_CLI_WATCH_H
#define MATGEN_CLI_WATCH_H

#include "cli/command.h"

/* Builds, and builds again whenever an input changes, until an interrupt. */
void cli_watch(const Arguments *arguments);

#endif
