#include "cli/common.h"

#include "base/os/os.h"

const Flag PROJECT_FLAGS[] = {
    {"target", 't', "A,B", "glsl, essl, hlsl, msl, spirv, or a version such as glsl330"},
    {"profile", 0, "NAME", "use a profile of the project"},
    {"bindings", 0, "NAME", "the engine's binding layout: a preset, or a file"},
    {"features", 0, "A,B", "skinning, morphing or motion_vectors, for every material"},
    {"pass", 0, "A,B", "the passes that the engine draws"},
    {"skip", 0, "K,L", "leave out the variants that have these keywords"},
    {"late", 0, "K,L", "keywords that the engine sets as constants; or all, or none"},
    {"precision", 0, "full|half", "half: 16 bits for half, fixed, min16float and mediump"},
    {"debug", 0, NULL, "keep names, functions and source lines in the shaders"},
    {"usage", 0, "FILE", "keep only the variants that a usage file lists"},
    {"include", 'I', "DIR", "search DIR for #include files"},
    {"define", 'D', "NAME[=V]", "define a macro"},
    {0},
};

const Flag COMPILER_FLAGS[] = {
    {"jobs", 'j', "N", "worker processes (default: one for each core)"},
    {"cache", 0, "DIR", "the cache folder (default: $MATGEN_CACHE, or .matgen)"},
    {"no-cache", 0, NULL, "neither read nor write the cache"},
    {"time-limit", 0, "SECONDS", "give up on a compiler call after this long (default: 60)"},
    {0},
};

const Flag OUTPUT_FLAGS[] = {
    {"json", 0, NULL, "print the result as JSON"},
    {"quiet", 'q', NULL, "print no progress or summary"},
    {0},
};

Selection cli_selection(const Arguments *arguments)
{
    static const struct {
        const char *flag, *key;
        bool repeats;
    } SETTINGS[] = {
        {"target", "targets", true},
        {"pass", "passes", true},
        {"features", "features", true},
        {"skip", "skip", true},
        {"late", "late", true},
        {"usage", "usage", true},
        {"include", "include_dirs", true},
        {"define", "defines", true},
        {"emit", "emit", true},
        {"bindings", "bindings", false},
        {"precision", "precision", false},
        {"output", "output", false},
        {"max-variants", "max_variants", false},
        {"time-limit", "time_limit", false},
    };
    Arena *arena = arguments->arena;
    Node *flags = node_create(arena, NODE_MAP, (Pos){0});
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        Names values = arguments_values(arguments, SETTINGS[i].flag);
        Node *list = node_create(arena, NODE_LIST, (Pos){0});
        VEC_EACH (value, values) {
            const Node *scalar = node_scalar(arena, *value, (Pos){0});
            node_append(arena, list, scalar);
            node_set(arena, flags, SETTINGS[i].key, SETTINGS[i].repeats ? list : scalar);
        }
    }
    if (arguments_have(arguments, "debug"))
        node_set(arena, flags, "debug", node_scalar(arena, "true", (Pos){0}));
    return (Selection){.paths = arguments->operands,
                       .profile = arguments_value(arguments, "profile"),
                       .flags = flags};
}

Selection cli_preview_selection(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    Selection selection = cli_selection(arguments);
    Node *flags = node_copy(arena, selection.flags);
    node_set(arena, flags, "output", NULL);
    node_set(arena, flags, "post", node_create(arena, NODE_NULL, (Pos){0}));
    node_set(arena, flags, "blocks", node_create(arena, NODE_NULL, (Pos){0}));
    node_set(arena, flags, "bindings", node_scalar(arena, "default", (Pos){0}));
    selection.flags = flags;
    return selection;
}

CacheChoice cli_cache_choice(const Arguments *arguments)
{
    CacheChoice choice = {arguments_value(arguments, "cache"),
                          arguments_have(arguments, "no-cache")};
    if (choice.folder && choice.disabled)
        usage_error(arguments, "give --cache or --no-cache, not both");
    return choice;
}

Cache *cli_open_cache(const Arguments *arguments, Workspace *workspace)
{
    size_t errors = arguments->diags->errors;
    CacheChoice choice = cli_cache_choice(arguments);
    return errors == arguments->diags->errors ? session_open_cache(workspace, choice, true) : NULL;
}

const Node *cli_flag_node(const Arguments *arguments, const char *flag)
{
    const char *value = arguments_value(arguments, flag);
    return value ? node_scalar(arguments->arena, value, (Pos){0}) : NULL;
}

int cli_jobs(const Arguments *arguments)
{
    Reader reader = {arguments->arena, arguments->diags, NULL};
    return (int)read_integer(&reader, cli_flag_node(arguments, "jobs"), 1, MAX_JOBS,
                             os_core_count());
}

void cli_print_json(const Arguments *arguments, json_t *json)
{
    fputs(json_to_text(arguments->arena, json).ptr, stdout);
}
