#include "cli/common.h"

static void run(const Arguments *arguments)
{
    usage_error(arguments, "'import' is unsupported");
}

const Command COMMAND_IMPORT = {"import", "", "Unsupported", "", {0}, run};
