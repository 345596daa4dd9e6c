#include "cli/build.h"

static void run(const Arguments *arguments)
{
    cli_build_once(arguments, true);
}

const Command COMMAND_CHECK = {
    "check",
    "[PATH...]",
    "Validate, and compile enough variants to cover each pass and keyword",
    "It writes no output.\n\n"
    "Examples:\n"
    "  matgen check\n"
    "  matgen check Assets/Shaders -t glsl,hlsl,msl\n",
    {PROJECT_FLAGS, COMPILER_FLAGS, OUTPUT_FLAGS},
    run,
};
