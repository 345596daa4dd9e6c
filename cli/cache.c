#include "cli/common.h"

static void run(const Arguments *arguments)
{
    usage_error(arguments, "'cache' is unsupported");
}

const Command COMMAND_CACHE = {"cache", "", "Unsupported", "", {0}, run};
