/* A project: matgen.yaml, with a profile and then the command line laid over it. */
#ifndef MATGEN_SCHEMA_PROJECT_H
#define MATGEN_SCHEMA_PROJECT_H

#include "interface/target.h"
#include "schema/bindings.h"
#include "schema/blocks.h"
#include "schema/budgets.h"
#include "schema/cache_settings.h"
#include "schema/late.h"
#include "schema/lighting.h"
#include "schema/passes.h"
#include "schema/post.h"

enum { EMIT_FILES = 1, EMIT_PACK = 2, EMIT_HEADER = 4, EMIT_SOURCE = 8 };
enum { DEFAULT_MAX_VARIANTS = 1000000, DEFAULT_TIME_LIMIT = 60 };

typedef struct {
    const char *name, *value;
} Define;

typedef struct {
    const LightingModel *from, *to;
} LightingSwap;

typedef struct {
    const char *path;
    Pos pos;
} UsageFile;

typedef struct {
    Pos pos; /* of the setting */
    VEC(UsageFile) files;
} UsageSetting;

typedef struct {
    const Source *source; /* NULL when there is no project file */
    const char *root;     /* the folder of that file, else "." */
    const char *profile;  /* or NULL */
    const Node *document; /* every setting, merged, for hashing; read the fields below */

    Nodes materials; /* paths and globs */
    const char *output;
    Targets targets;
    unsigned emit;
    bool emit_by_flag;
    PostCommands post;
    LateSetting late;
    CacheSettings cache; /* before the environment and flags */
    Budgets budgets;
    UsageSetting usage;
    Names include_dirs;
    VEC(Define) defines;
    Rules rules;
    Nodes passes; /* the passes that the engine draws; none means the default ones */
    PassTable table;
    const Source *vertex; /* or NULL */
    Properties globals;
    const BindingLayout *bindings;
    EngineBlocks blocks;
    bool half_precision, debug;
    int64_t max_lod;
    VEC(LightingSwap) swaps;
    Count max_variants;
    double time_limit; /* seconds for one compiler call */
} Project;

/* Whether they are a mapping that can be `flags` below. Reports the keys that a profile lacks. */
bool project_check_settings(Reader *reader, const Node *settings);
/* `path` and `profile` may be NULL. `flags` is a mapping with a project's keys, or NULL; its
 * `include_dirs` are searched before the file's. Gives NULL after a diagnostic. */
Project *project_read(Reader *reader, const char *path, const char *profile, const Node *flags);

#endif
