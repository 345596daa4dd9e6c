#include "cli/watch.h"

void cli_watch(const Arguments *arguments)
{
    usage_error(arguments, "--watch is unsupported");
}
