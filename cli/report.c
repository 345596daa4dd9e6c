#include "cli/common.h"

static void run(const Arguments *arguments)
{
    usage_error(arguments, "'report' is unsupported");
}

const Command COMMAND_REPORT = {"report", "", "Unsupported", "", {0}, run};
