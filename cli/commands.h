/* The table of commands. */
#ifndef MATGEN_CLI_COMMANDS_H
#define MATGEN_CLI_COMMANDS_H

#include "cli/command.h"

/* Ends with NULL. The man page and the shells' completions are made from it. */
extern const Command *const COMMANDS[];

#endif
