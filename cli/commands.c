#include "cli/commands.h"

extern const Command COMMAND_BUILD, COMMAND_CHECK, COMMAND_REPORT, COMMAND_SHOW, COMMAND_PREVIEW,
    COMMAND_IMPORT, COMMAND_CACHE, COMMAND_INIT;

const Command *const COMMANDS[] = {&COMMAND_BUILD, &COMMAND_CHECK,   &COMMAND_REPORT,
                                   &COMMAND_SHOW,  &COMMAND_PREVIEW, &COMMAND_IMPORT,
                                   &COMMAND_CACHE, &COMMAND_INIT,    NULL};
