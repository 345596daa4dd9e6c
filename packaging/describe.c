/* Fills a template of packaging/templates/ from the command tables, so that the man page and the
 * completions cannot drift from the program. Usage: describe TEMPLATE */
#include "base/fs.h"
#include "base/version.h"
#include "cli/commands.h"
#include "interface/target.h"

typedef enum { TAKES_NOTHING, TAKES_TEXT, TAKES_FILE, TAKES_FOLDER, TAKES_WORDS } Takes;

typedef struct {
    Takes takes;
    const char *words; /* separated by spaces */
} Value;

static const char *replace(Arena *arena, const char *text, const char *old, const char *new)
{
    Buf result = {.arena = arena};
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        buf_format(&result, "%.*s%s", (int)(at - text), text, new);
    buf_add_text(&result, text);
    return buf_str(&result).ptr;
}

static const char *escape(Arena *arena, const char *text, const char *special)
{
    Buf result = {.arena = arena};
    for (const char *c = text; *c; c++)
        buf_format(&result, "%s%c", strchr(special, *c) ? "\\" : "", *c);
    return buf_str(&result).ptr;
}

/* In a synopsis, what the user types as it stands is in lower case: `stats | verify [FILE]`. */
static Value literal_words(Arena *arena, const char *synopsis, Takes otherwise)
{
    Names parts = names_split(arena, synopsis, " |[]{}"), words = {0};
    VEC_EACH (part, parts)
        if (**part >= 'a' && **part <= 'z')
            VEC_PUSH(arena, words, *part);
    return (Value){words.count ? TAKES_WORDS : otherwise, names_join(arena, &words, " ")};
}

static Value flag_value(Arena *arena, const Flag *flag)
{
    if (!flag->value)
        return (Value){TAKES_NOTHING, ""};
    if (text_equal(flag->name, "target")) {
        Names names = {0};
        for (const Target *target = TARGETS; target < TARGETS + TARGET_COUNT; target++) {
            if (target->short_name)
                VEC_PUSH(arena, names, target->short_name);
            VEC_PUSH(arena, names, target->name);
        }
        return (Value){TAKES_WORDS, names_join(arena, &names, " ")};
    }
    if (text_equal(flag->value, "DIR"))
        return (Value){TAKES_FOLDER, ""};
    bool is_file = strstr(flag->value, "FILE") || strchr(flag->value, '.');
    return literal_words(arena, flag->value, is_file ? TAKES_FILE : TAKES_TEXT);
}

static const char *roff(Arena *arena, const char *text)
{
    return replace(arena, replace(arena, replace(arena, text, "\\", "\\e"), "-", "\\-"), "'",
                   "\\(aq");
}

static void describe_man(Buf *out, const Command *command)
{
    Arena *arena = out->arena;
    buf_format(out, ".SS \"matgen %s %s\"\n%s.\n", command->name, roff(arena, command->operands),
               roff(arena, command->summary));
    Flags flags = command_flags(arena, command);
    VEC_EACH (entry, flags) {
        const Flag *flag = *entry;
        buf_add_text(out, ".TP\n");
        if (flag->letter)
            buf_format(out, "\\fB\\-%c\\fR, ", flag->letter);
        buf_format(out, "\\fB\\-\\-%s\\fR", roff(arena, flag->name));
        if (flag->value)
            buf_format(out, " \\fI%s\\fR", roff(arena, flag->value));
        buf_format(out, "\n\\&%s\n", roff(arena, flag->help));
    }
    buf_add_text(out, ".PP\n");
    for (Str rest = str_from(command->details); rest.len;) {
        const char *line = roff(arena, str_dup(arena, str_cut(&rest, '\n')));
        if (!*line)
            buf_add_text(out, ".PP\n");
        else
            buf_format(out, *line == ' ' ? ".EX\n%s\n.EE\n" : "\\&%s\n", line);
    }
}

static void describe_bash(Buf *out, const Command *command)
{
    static const char *const KINDS[] = {NULL, "text", "file", "folder", "words"};
    Flags flags = command_flags(out->arena, command);
    buf_format(out, "    %s)\n        operands='%s'\n        flags='", command->name,
               literal_words(out->arena, command->operands, TAKES_FILE).words);
    VEC_EACH (flag, flags)
        buf_format(out, " --%s", (*flag)->name);
    buf_add_text(out, "'\n        case $previous in\n");
    VEC_EACH (flag, flags) {
        Value value = flag_value(out->arena, *flag);
        if (value.takes == TAKES_NOTHING)
            continue;
        buf_format(out, "        --%s", (*flag)->name);
        if ((*flag)->letter)
            buf_format(out, " | -%c", (*flag)->letter);
        buf_format(out, ") kind=%s words='%s' ;;\n", KINDS[value.takes], value.words);
    }
    buf_add_text(out, "        esac\n        ;;\n");
}

static void describe_zsh(Buf *out, const Command *command)
{
    static const char *const ACTIONS[] = {NULL, " ", "_files", "_files -/", "_sequence compadd - "};
    Arena *arena = out->arena;
    Flags flags = command_flags(arena, command);
    buf_format(out, "%s)\n    _arguments -s -S \\\n", command->name);
    VEC_EACH (entry, flags) {
        const Flag *flag = *entry;
        Value value = flag_value(arena, flag);
        const char *tail = text_format(arena, "[%s]", escape(arena, flag->help, "\\[]$`"));
        if (flag->value)
            tail = text_format(arena, "%s:%s:%s%s", tail, escape(arena, flag->value, "\\:"),
                               ACTIONS[value.takes], value.words);
        tail = replace(arena, tail, "'", "'\\''");
        if (flag->letter)
            buf_format(out, "        '*-%c%s%s' \\\n", flag->letter, flag->value ? "+" : "", tail);
        buf_format(out, "        '*--%s%s%s' \\\n", flag->name, flag->value ? "=" : "", tail);
    }
    Value operands = literal_words(arena, command->operands, TAKES_FILE);
    if (operands.takes == TAKES_WORDS)
        buf_format(out, "        '1:action:(%s)' \\\n", operands.words);
    buf_add_text(out, "        '*:path:_files'\n    ;;\n");
}

static void describe_fish(Buf *out, const Command *command)
{
    static const char *const OPTIONS[] = {"", " -x", " -rF", " -xa '(__fish_complete_directories)'",
                                          " -x"};
    Arena *arena = out->arena;
    const char *start =
        text_format(arena, "complete -c matgen -n '__matgen_command_is %s'", command->name);
    buf_format(out, "complete -c matgen -n __fish_use_subcommand -fa %s -d '%s'\n", command->name,
               escape(arena, command->summary, "\\'"));
    Value operands = literal_words(arena, command->operands, TAKES_FILE);
    if (operands.takes == TAKES_WORDS)
        buf_format(out, "%s -a '%s'\n", start, operands.words);
    Flags flags = command_flags(arena, command);
    VEC_EACH (flag, flags) {
        Value value = flag_value(arena, *flag);
        buf_format(out, "%s -l %s%s", start, (*flag)->name, OPTIONS[value.takes]);
        if ((*flag)->letter)
            buf_format(out, " -s %c", (*flag)->letter);
        if (value.takes == TAKES_WORDS)
            buf_format(out, " -a '%s'", value.words);
        buf_format(out, " -d '%s'\n", escape(arena, (*flag)->help, "\\'"));
    }
}

static const struct {
    const char *marker;
    void (*describe)(Buf *out, const Command *command);
} FORMATS[] = {
    {"@MAN@\n", describe_man},
    {"@BASH@\n", describe_bash},
    {"@ZSH@\n", describe_zsh},
    {"@FISH@\n", describe_fish},
};

static const char *fill(Arena *arena, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        Buf out = {.arena = arena};
        for (size_t k = 0; COMMANDS[k]; k++)
            FORMATS[i].describe(&out, COMMANDS[k]);
        text = replace(arena, text, FORMATS[i].marker, buf_str(&out).ptr);
    }
    Names names = {0};
    for (size_t k = 0; COMMANDS[k]; k++)
        VEC_PUSH(arena, names, COMMANDS[k]->name);
    text = replace(arena, text, "@COMMANDS@", names_join(arena, &names, " "));
    return replace(arena, text, "@VERSION@", MATGEN_VERSION);
}

int main(int argc, char **argv)
{
    argv = os_start(&argc, argv);
    Arena *arena = arena_create();
    Str text;
    const char *error = argc == 2 ? fs_read(arena, argv[1], SOURCE_MAX_SIZE, &text) : "no template";
    if (error)
        fprintf(stderr, "describe: %s\n", error);
    else
        fputs(fill(arena, text.ptr), stdout);
    arena_destroy(arena);
    return error || fflush(stdout) != 0;
}
