/* `preview -o FILE.html`. */
#ifndef MATGEN_CLI_VIEWER_H
#define MATGEN_CLI_VIEWER_H

#include "cli/common.h"

/* Writes the page once, or with --watch after every change. */
void cli_viewer(const Arguments *arguments);

#endif
