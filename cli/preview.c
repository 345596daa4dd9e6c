#include "cli/common.h"

static void run(const Arguments *arguments)
{
    usage_error(arguments, "'preview' is unsupported");
}

const Command COMMAND_PREVIEW = {"preview", "", "Unsupported", "", {0}, run};
