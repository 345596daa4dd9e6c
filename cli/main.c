#include "api/server.h"
#include "base/os/os.h"
#include "base/version.h"
#include "base/workers.h"
#include "cache/store.h"
#include "cli/commands.h"
#include "compiler/dispatch.h"

static void print_help(FILE *stream)
{
    fputs("matgen builds materials into shader variants for GL, D3D, Metal and Vulkan.\n\n"
          "Usage: matgen COMMAND [FLAGS]\n\nCommands:\n",
          stream);
    for (size_t i = 0; COMMANDS[i]; i++)
        fprintf(stream, "  %-8s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs(
        "\nExamples:\n"
        "  matgen init && matgen build\n"
        "  matgen report --html report.html\n"
        "  matgen build --help\n\n"
        "Exit status: 0 done, 1 bad input, 2 bad usage, 3 over budget, 4 the environment failed.\n",
        stream);
}

static const Command *find_command(const Arguments *arguments, const char *name)
{
    Names known = {0};
    for (size_t i = 0; COMMANDS[i]; i++) {
        if (text_equal(COMMANDS[i]->name, name))
            return COMMANDS[i];
        VEC_PUSH(arguments->arena, known, COMMANDS[i]->name);
    }
    const char *hint = names_suggest(arguments->arena, &known, name);
    usage_error(arguments, "unknown command '%s'%s", name, *hint ? hint : "; see 'matgen --help'");
    return NULL;
}

static void dispatch(Arguments *arguments)
{
    Str first = str_from(arguments->argv[1]);
    bool help = str_in(first, "--help -h help");
    if (str_in(first, "--version -V")) {
        printf("matgen %s (build %s)\n", MATGEN_VERSION, MATGEN_BUILD_ID);
        return;
    }
    if (help && arguments->argc == 2) {
        print_help(stdout);
        return;
    }
    if (help && arguments->argc > 3) {
        usage_error(arguments, "'%s' takes one command at most", first.ptr);
        return;
    }
    const Command *command = find_command(arguments, arguments->argv[help ? 2 : 1]);
    if (!command || (!help && !arguments_parse(arguments, command)))
        return;
    if (help || arguments_have(arguments, "help"))
        command_print_help(command);
    else
        command->run(arguments);
}

int main(int argc, char **argv)
{
    argv = os_start(&argc, argv);
    workers_serve_if_asked(argc, argv, job_handle);
    store_set_up();
    server_serve_if_asked(argc, argv);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_USAGE;
    }
    Arena *arena = arena_create();
    Arguments arguments = {
        .arena = arena, .diags = diags_create(arena, stderr), .argc = argc, .argv = argv};
    dispatch(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout))
        diag_cannot_write(arguments.diags, "standard output", "the write failed");
    ExitStatus status = arguments.diags->status;
    arena_destroy(arena);
    os_finish_interrupt();
    return (int)status;
}
