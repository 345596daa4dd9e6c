/* A command is a table of flags and a function. Parsing and --help come from the table. */
#ifndef MATGEN_CLI_COMMAND_H
#define MATGEN_CLI_COMMAND_H

#include "base/diag.h"

typedef struct {
    const char *name;  /* NULL ends a table */
    char letter;       /* or 0 */
    const char *value; /* what it takes, for the help; NULL when it takes nothing */
    const char *help;
} Flag;

typedef struct {
    Arena *arena;
    Diags *diags;
    Names operands;
    Map values; /* flag name to Names */
    int argc;   /* the whole command line, as main got it */
    char **argv;
} Arguments;

enum { MAX_FLAG_TABLES = 6 };

typedef struct {
    const char *name, *operands, *summary;
    const char *details; /* more help: examples, mostly */
    const Flag *flags[MAX_FLAG_TABLES];
    /* Failures go to `arguments->diags`, whose status becomes the program's. */
    void (*run)(const Arguments *arguments);
} Command;

typedef VEC(const Flag *) Flags;

Flags command_flags(Arena *arena, const Command *command); /* with --help */

/* Parses what follows the command's name. False after a diagnostic. */
bool arguments_parse(Arguments *arguments, const Command *command);
void command_print_help(const Command *command);

bool arguments_have(const Arguments *arguments, const char *flag);
const char *arguments_value(const Arguments *arguments, const char *flag); /* the last, or NULL */
Names arguments_values(const Arguments *arguments, const char *flag);
/* Reports bad usage, and returns false. */
bool usage_error(const Arguments *arguments, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
