#include "cli/command.h"

#include <getopt.h>

enum { FIRST_LONG_ONLY = 256 };

static const Flag HELP_FLAG = {"help", 'h', NULL, "show this help"};

Flags command_flags(Arena *arena, const Command *command)
{
    Flags flags = {0};
    for (size_t i = 0; i < MAX_FLAG_TABLES; i++)
        for (const Flag *flag = command->flags[i]; flag && flag->name; flag++)
            VEC_PUSH(arena, flags, flag);
    VEC_PUSH(arena, flags, &HELP_FLAG);
    return flags;
}

bool usage_error(const Arguments *arguments, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = text_vformat(arguments->arena, format, args);
    va_end(args);
    return diag_fail(arguments->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE, "%s", message);
}

static void add_value(Arguments *arguments, const Flag *flag, const char *value)
{
    Names *values = map_get(&arguments->values, str_from(flag->name));
    if (!values) {
        values = NEW(arguments->arena, Names);
        map_put(&arguments->values, str_from(flag->name), values);
    }
    VEC_PUSH(arguments->arena, *values, value ? value : "");
}

static bool report_unknown(const Arguments *arguments, const Command *command, const Flags *flags,
                           const char *given)
{
    Str rest = str_from(given);
    const char *name = str_dup(arguments->arena, str_cut(&rest, '='));
    Names known = {0};
    VEC_EACH (flag, *flags)
        VEC_PUSH(arguments->arena, known, text_format(arguments->arena, "--%s", (*flag)->name));
    if (names_find(&known, name) >= 0)
        return usage_error(arguments, "'%s' takes no value", name);
    const char *hint = names_suggest(arguments->arena, &known, name);
    return usage_error(arguments, "'%s' has no flag '%s'%s", command->name, name,
                       *hint ? hint : "; see --help");
}

/* getopt takes any unique prefix of a name, and a script that relied on one would break as soon as
 * a flag was added. */
static bool is_shortened(const char *given, const Flag *flag)
{
    Str rest = str_from(given);
    return str_starts_with(rest, "--") && str_cut(&rest, '=').len != strlen(flag->name) + 2;
}

bool arguments_parse(Arguments *arguments, const Command *command)
{
    Arena *arena = arguments->arena;
    Flags flags = command_flags(arena, command);
    struct option *options = NEW_ARRAY(arena, struct option, flags.count + 1);
    Buf letters = {.arena = arena};
    buf_add_text(&letters, "-:"); /* operands come in order, and errors are ours to print */
    for (size_t i = 0; i < flags.count; i++) {
        const Flag *flag = flags.items[i];
        options[i] = (struct option){flag->name, flag->value != NULL, NULL,
                                     flag->letter ? flag->letter : FIRST_LONG_ONLY + (int)i};
        if (flag->letter)
            buf_format(&letters, "%c%s", flag->letter, flag->value ? ":" : "");
    }
    int argc = arguments->argc - 1;
    char **argv = arguments->argv + 1;
    arguments->values.arena = arena;
    for (int code, at = 1; (code = getopt_long(argc, argv, letters.ptr, options, NULL)) != -1;
         at = optind) {
        if (code == ':')
            return usage_error(arguments, "'%s' needs a value", argv[at]);
        if (code == '?')
            return report_unknown(arguments, command, &flags, argv[at]);
        if (code == 1)
            VEC_PUSH(arena, arguments->operands, optarg);
        for (size_t i = 0; i < flags.count; i++) {
            if (options[i].val != code)
                continue;
            if (is_shortened(argv[at], flags.items[i]))
                return usage_error(arguments, "write '--%s' in full", flags.items[i]->name);
            if (flags.items[i]->value && !*optarg)
                return usage_error(arguments, "'--%s' needs a value", flags.items[i]->name);
            add_value(arguments, flags.items[i], optarg);
        }
    }
    for (int i = optind; i < argc; i++)
        VEC_PUSH(arena, arguments->operands, argv[i]);
    return true;
}

void command_print_help(const Command *command)
{
    Arena *arena = arena_create();
    printf("Usage: matgen %s %s\n\n%s.\n\nFlags:\n", command->name, command->operands,
           command->summary);
    Flags flags = command_flags(arena, command);
    VEC_EACH (entry, flags) {
        const Flag *flag = *entry;
        const char *letter = flag->letter ? text_format(arena, "-%c,", flag->letter) : "";
        printf("  %-3s %-24s %s\n", letter,
               text_format(arena, "--%s %s", flag->name, flag->value ? flag->value : ""),
               flag->help);
    }
    printf("\n%s", command->details);
    arena_destroy(arena);
}

Names arguments_values(const Arguments *arguments, const char *flag)
{
    const Names *values = map_get(&arguments->values, str_from(flag));
    return values ? *values : (Names){0};
}

bool arguments_have(const Arguments *arguments, const char *flag)
{
    return arguments_values(arguments, flag).count > 0;
}

const char *arguments_value(const Arguments *arguments, const char *flag)
{
    Names values = arguments_values(arguments, flag);
    return values.count ? values.items[values.count - 1] : NULL;
}
