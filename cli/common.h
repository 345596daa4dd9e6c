/* Flags and steps that several commands share. */
#ifndef MATGEN_CLI_COMMON_H
#define MATGEN_CLI_COMMON_H

#include "api/session.h"
#include "base/json.h"
#include "cli/command.h"

extern const Flag PROJECT_FLAGS[];  /* --target, --profile, --pass, --skip, --usage, -I, -D */
extern const Flag COMPILER_FLAGS[]; /* --jobs, --cache, --no-cache, --time-limit */
extern const Flag OUTPUT_FLAGS[];   /* --json, --quiet */

/* The operands, and those flags that stand for project settings, --output and --emit among them. */
Selection cli_selection(const Arguments *arguments);
/* The same for `preview`, whose renderers know one layout and whose -o is no folder. */
Selection cli_preview_selection(const Arguments *arguments);
CacheChoice cli_cache_choice(const Arguments *arguments);
Cache *cli_open_cache(const Arguments *arguments,
                      Workspace *workspace); /* NULL after a diagnostic */
const Node *cli_flag_node(const Arguments *arguments, const char *flag); /* NULL when not given */
int cli_jobs(const Arguments *arguments);
void cli_print_json(const Arguments *arguments, json_t *json); /* releases it */

#endif
