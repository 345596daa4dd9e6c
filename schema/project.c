#include "schema/project.h"

#include "base/path.h"
#include "schema/yaml.h"

#define SETTING_KEYS                                                                               \
    "materials output targets emit include_dirs defines skip exclude require usage budgets cache " \
    "precision debug late post passes pass_files globals max_lod lighting max_variants "           \
    "time_limit bindings "                                                                         \
    "blocks "                                                                                      \
    "features vertex"

static const char PROJECT_KEYS[] = "format profiles " SETTING_KEYS;
static const char PROFILE_KEYS[] = SETTING_KEYS;

/* `defines` as a mapping, also when it is written as a list of NAME or NAME=VALUE. */
static const Node *with_defines_mapped(Reader *reader, const Node *settings)
{
    const Node *defines = node_get(settings, "defines");
    if (!defines || defines->kind == NODE_MAP)
        return settings;
    Arena *arena = reader->arena;
    Node *map = node_create(arena, NODE_MAP, defines->pos), *copy = node_copy(arena, settings);
    Nodes items = read_list(reader, defines);
    VEC_EACH (item, items) {
        Str value = str_from(read_text(reader, *item, "_"));
        const char *name = str_dup(arena, str_cut(&value, '='));
        node_set(arena, map, name,
                 node_scalar(arena, strchr((*item)->text, '=') ? value.ptr : "1", (*item)->pos));
    }
    node_set(arena, copy, "defines", map);
    return copy;
}

static const Node *apply_profile(Reader *reader, const Node *document, const char *name)
{
    const Node *profiles = node_get(document, "profiles"), *chosen = NULL;
    Names known = {0};
    if (read_mapping(reader, profiles, "profiles", NULL)) {
        VEC_EACH (entry, profiles->entries) {
            const char *key = entry->key->text;
            if (!*key || *key == '.' || strpbrk(key, "/\\:"))
                reader_error(reader, entry->key, ID_WRONG_TYPE,
                             "a profile's name must do as a folder name");
            if (entry->value->kind != NODE_NULL)
                read_mapping(reader, entry->value, "a profile", PROFILE_KEYS);
            VEC_PUSH(reader->arena, known, key);
            chosen = text_equal(key, name) ? entry->value : chosen;
        }
    }
    if (name && !chosen)
        diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_UNKNOWN_VALUE,
                  "the project has no profile '%s'%s", name,
                  names_suggest(reader->arena, &known, name));
    document = with_defines_mapped(reader, document);
    return chosen && chosen->kind == NODE_MAP
               ? node_merge(reader->arena, document, with_defines_mapped(reader, chosen))
               : document;
}

static void read_defines(Reader *reader, Project *project)
{
    const Node *defines = node_get(project->document, "defines");
    if (!defines)
        return;
    VEC_EACH (entry, defines->entries) {
        Define define = {read_identifier(reader, entry->key, "_"), "1"};
        if (entry->value->kind != NODE_NULL)
            define.value = read_text(reader, entry->value, "");
        if (strpbrk(define.value, "\r\n"))
            reader_error(reader, entry->value, ID_WRONG_TYPE, "a define's value is one line");
        VEC_PUSH(reader->arena, project->defines, define);
    }
}

static const LightingModel *read_model(Reader *reader, const Node *node)
{
    Buf known = {.arena = reader->arena};
    for (const LightingModel *model = LIGHTING_MODELS; model->name; model++)
        buf_format(&known, "%s ", model->name);
    return &LIGHTING_MODELS[read_choice(reader, node, "lighting model", buf_str(&known).ptr, 0)];
}

static void read_swaps(Reader *reader, Project *project)
{
    const Node *swaps = node_get(project->document, "lighting");
    if (!read_mapping(reader, swaps, "'lighting'", NULL))
        return;
    VEC_EACH (entry, swaps->entries) {
        LightingSwap swap = {read_model(reader, entry->key), read_model(reader, entry->value)};
        if (swap.to->output && !text_equal(swap.from->output, swap.to->output))
            reader_error(reader, entry->value, ID_CONTRADICTION,
                         "%s cannot stand in for %s: it shades another struct, %s", swap.to->name,
                         swap.from->name, swap.to->output);
        VEC_PUSH(reader->arena, project->swaps, swap);
    }
}

static void add_include_dirs(Reader *reader, Project *project, const Node *settings)
{
    Nodes dirs = read_list(reader, node_get(settings, "include_dirs"));
    VEC_EACH (dir, dirs)
        names_add(reader->arena, &project->include_dirs, read_path(reader, *dir, "."));
}

static void read_output(Reader *reader, Project *project, const Node *file, const Node *flags)
{
    project->output = read_path(reader, node_get(project->document, "output"),
                                path_join(reader->arena, project->root, "matgen-out"));
    const Node *profile = node_get(node_get(file, "profiles"), project->profile);
    if (project->profile && !node_get(flags, "output") && !node_get(profile, "output"))
        project->output = path_join(reader->arena, project->output, project->profile);
    Nodes emit = read_words(reader, node_get(project->document, "emit"));
    VEC_EACH (word, emit)
        project->emit |=
            1U << read_choice(reader, *word, "kind of output", "files pack header source", 0);
    project->emit = emit.count ? project->emit : EMIT_FILES;
    project->emit_by_flag = node_get(flags, "emit") != NULL;
    const Node *targets = node_get(project->document, "targets");
    project->targets = targets_read(
        reader, targets ? targets : node_scalar(reader->arena, "glsl hlsl msl", (Pos){0}));
}

static void read_usage(Reader *reader, Project *project)
{
    const Node *setting = node_get(project->document, "usage");
    Nodes files = read_list(reader, setting);
    project->usage.pos = setting ? setting->pos : (Pos){0};
    VEC_EACH (file, files)
        VEC_PUSH(reader->arena, project->usage.files,
                 (UsageFile){read_path(reader, *file, "."), (*file)->pos});
}

static const Source *read_vertex(Reader *reader, const Node *node)
{
    const char *path = node && node->kind != NODE_NULL ? read_path(reader, node, NULL) : NULL;
    const Source *source = path ? sources_load(reader->sources, path) : NULL;
    if (source && source->error)
        reader_error(reader, node, ID_READ, "cannot read '%s': %s", path, source->error);
    return source;
}

bool project_check_settings(Reader *reader, const Node *settings)
{
    return settings && settings->kind != NODE_NULL &&
           read_mapping(reader, settings, "a profile", PROFILE_KEYS);
}

Project *project_read(Reader *reader, const char *path, const char *profile, const Node *flags)
{
    Arena *arena = reader->arena;
    size_t errors = reader->diags->errors;
    Project *project = NEW(arena, Project);
    project->root = path ? path_folder(arena, path) : ".";
    project->profile = profile;
    const Node *file = node_create(arena, NODE_MAP, (Pos){0});
    if (path) {
        project->source = sources_load(reader->sources, path);
        file = yaml_read(arena, reader->diags, project->source, (Pos){0});
        if (!read_format(reader, file) || !read_mapping(reader, file, "a project", PROJECT_KEYS))
            return NULL;
    }
    const Node *document = apply_profile(reader, file, profile);
    const Node *listed_passes = node_get(document, "passes");
    add_include_dirs(reader, project, flags);
    add_include_dirs(reader, project, document);
    if (flags)
        document = node_merge(arena, document, with_defines_mapped(reader, flags));
    project->document = document;

    read_output(reader, project, file, flags);
    read_defines(reader, project);
    read_swaps(reader, project);
    read_usage(reader, project);
    project->post = post_read(reader, node_get(document, "post"));
    project->late =
        late_read(reader, node_get(document, "late"), &project->targets, &project->post);
    project->cache = cache_settings_read(reader, node_get(document, "cache"), project->root);
    project->budgets = budgets_read(reader, node_get(document, "budgets"));
    project->materials = read_list(reader, node_get(document, "materials"));
    project->rules = rules_read(reader, document);
    project->passes = read_words(reader, node_get(document, "passes"));
    project->table = pass_table_read(reader, document, listed_passes);
    project->vertex = read_vertex(reader, node_get(document, "vertex"));
    project->globals = properties_read(reader, node_get(document, "globals"), true);
    project->bindings = bindings_read(reader, node_get(document, "bindings"));
    bindings_check_targets(reader, project->bindings, node_get(document, "bindings"),
                           &project->targets);
    project->blocks = blocks_read(reader, node_get(document, "blocks"));
    project->half_precision =
        read_choice(reader, node_get(document, "precision"), "precision", "full half", 0);
    project->debug = read_bool(reader, node_get(document, "debug"), false);
    project->max_lod = read_integer(reader, node_get(document, "max_lod"), 0, INT32_MAX, INT32_MAX);
    project->max_variants = (Count)read_integer(reader, node_get(document, "max_variants"), 1,
                                                INT64_MAX, DEFAULT_MAX_VARIANTS);
    project->time_limit = (double)read_integer(reader, node_get(document, "time_limit"), 1,
                                               INT32_MAX, DEFAULT_TIME_LIMIT);
    return errors == reader->diags->errors ? project : NULL;
}
