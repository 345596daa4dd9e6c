#include "schema/material.h"

#include "base/fs.h"
#include "base/path.h"
#include "schema/instance.h"
#include "schema/unity/kernels.h"
#include "schema/unity/shaderlab.h"
#include "schema/yaml.h"

#define SURFACE_KEYS "lighting passes keywords state code source language surface"
#define OVERRIDE_KEYS                                                                              \
    SURFACE_KEYS " exclude require skip properties common strict layers tags lod fallback editor"

static const char MATERIAL_KEYS[] = "format name extends lods instances " OVERRIDE_KEYS;
static const char LOD_KEYS[] = OVERRIDE_KEYS;
static const char LAYER_KEYS[] = SURFACE_KEYS;
static const char PASS_ENTRY_KEYS[] =
    "name state kind vertex fragment compute code source language keywords";
static const char *const ENDINGS[] = {".mat.yaml", ".mat.yml", ".shader", ".compute"};

typedef struct {
    Reader *reader;
    const Project *project;
    const Node *document;
    Material *material;
} Loader;

static const char *ending_of(const char *path)
{
    size_t len = strlen(path);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (len >= strlen(ENDINGS[i]) &&
            text_equal_fold(path + len - strlen(ENDINGS[i]), ENDINGS[i]))
            return ENDINGS[i];
    return NULL;
}

bool material_is_file(const char *path)
{
    return ending_of(path) != NULL;
}

bool material_is_kernels(const char *path)
{
    return text_equal(ending_of(path), ".compute");
}

const char *material_default_name(Arena *arena, const char *path)
{
    const char *file = path_name(path), *ending = ending_of(file);
    return str_dup(arena, (Str){file, strlen(file) - (ending ? strlen(ending) : 0)});
}

const Node *material_parse(Reader *reader, const Source *source, Pos wanted_at, bool *skipped)
{
    if (!source->error && text_equal(ending_of(source->path), ".shader"))
        return shaderlab_read(reader, source, skipped);
    if (!source->error && material_is_kernels(source->path))
        return kernels_read(reader, source);
    return yaml_read(reader->arena, reader->diags, source, wanted_at);
}

/* `code` and `source` replace each other. */
static const Node * override(Arena *arena, const Node *base, const Node *over)
{
    Node *kept = node_copy(arena, base);
    if (node_get(over, "code") || node_get(over, "source")) {
        node_set(arena, kept, "code", NULL);
        node_set(arena, kept, "source", NULL);
    }
    return node_merge(arena, kept, over);
}

/* `chain` holds the files on the way here. */
static const Node *resolve_extends(Reader *reader, const Node *document, SourceList *chain)
{
    Arena *arena = reader->arena;
    if (!read_format(reader, document) ||
        !read_mapping(reader, document, "a material", MATERIAL_KEYS))
        return NULL;
    const Node *extends = node_get(document, "extends");
    const char *path = read_path(reader, extends, NULL);
    if (!path)
        return document;
    const char *real = fs_real_path(arena, path);
    VEC_EACH (file, *chain) {
        if (text_equal(fs_real_path(arena, (*file)->path), real)) {
            reader_error(reader, extends, ID_CYCLE, "'extends' leads back to '%s' in a cycle",
                         (*file)->path);
            return NULL;
        }
    }
    if (chain->count > MAX_EXTENDS_DEPTH) {
        reader_error(reader, extends, ID_LIMIT, "'extends' goes deeper than the limit of %d files",
                     MAX_EXTENDS_DEPTH);
        return NULL;
    }
    const Source *source = sources_load(reader->sources, path);
    VEC_PUSH(arena, *chain, source);
    const Node *parent =
        resolve_extends(reader, material_parse(reader, source, extends->pos, NULL), chain);
    if (!parent)
        return NULL;
    Node *unnamed = node_copy(arena, parent);
    node_set(arena, unnamed, "name", NULL);
    return override(arena, unnamed, document);
}

static const PassDef *read_pass_name(Loader *loader, const Node *node)
{
    Reader *reader = loader->reader;
    const PassDef *def = pass_table_find(&loader->project->table, node->text);
    if (!def && text_equal_fold(node->text, "motion_vectors")) {
        reader_error(reader, node, ID_UNKNOWN_PASS,
                     "this pass needs the last frame's values; add 'motion_vectors' to the "
                     "project's 'features' or 'passes'");
    } else if (!def) {
        Names known = pass_table_names(reader->arena, &loader->project->table);
        reader_error(reader, node, ID_UNKNOWN_PASS, "unknown pass '%s'%s", node->text,
                     names_suggest(reader->arena, &known, node->text));
    }
    return def;
}

static void refuse_drawing_keys(Reader *reader, const Node *pass)
{
    VEC_EACH (entry, pass->entries)
        if (str_in(str_from(entry->key->text), "vertex fragment kind state"))
            reader_error(reader, entry->key, ID_CONTRADICTION,
                         "a pass with a 'compute' function draws nothing, so it has no '%s'",
                         entry->key->text);
}

static Program *read_hand_written(Loader *loader, const Node *node, const Layer *layer)
{
    Reader *reader = loader->reader;
    Program *program = program_read(reader, node, loader->document);
    Names wanted = {0};
    bool complete = true;
    for (Stage stage = STAGE_VERTEX; stage != STAGE_COUNT; stage = STAGES[stage].next) {
        VEC_PUSH(reader->arena, wanted, stage_name(stage));
        complete &= node_get(node, stage_name(stage)) != NULL;
    }
    if (program_computes(program))
        refuse_drawing_keys(reader, node);
    else if (!complete)
        reader_error(reader, node, ID_MISSING_KEY,
                     "a hand-written pass names a '%s' function, or a 'compute' function",
                     names_join(reader->arena, &wanted, "' and a '"));
    VEC_EACH (option, program->keywords.options)
        if (!str_starts_with(str_from(option->name), "multi_compile_") &&
            !str_starts_with(str_from(option->name), "no"))
            diag_error(reader->diags, option->pos, ID_CONTRADICTION,
                       "'%s' is for surface code, not for a hand-written pass", option->name);
    if (!node_get(node, "code") && !node_get(node, "source") && layer->surface) {
        program->code = layer->surface->code;
        program->language = layer->surface->language;
        VEC_EACH (set, layer->surface->keywords.sets)
            VEC_PUSH(reader->arena, program->keywords.sets, *set);
    }
    return program;
}

static void read_pass_entry(Loader *loader, const Node *node, Layer *layer)
{
    Reader *reader = loader->reader;
    const Node *name = node;
    if (node->kind == NODE_MAP) {
        read_mapping(reader, node, "a pass", PASS_ENTRY_KEYS);
        name = node_get(node, "name");
        if (!name)
            reader_error(reader, node, ID_MISSING_KEY, "a pass needs a 'name'");
    }
    if (!name || !read_identifier(reader, name, NULL))
        return;
    PassEntry entry = {
        .name = {name->text, name->pos},
        .state = state_read(reader, node_get(node, "state"), &loader->material->properties)};
    if (node->entries.count > 1U + (node_get(node, "state") != NULL)) {
        const Node *kind = node_get(node, "kind");
        entry.hand_written = read_hand_written(loader, node, layer);
        if (!program_computes(entry.hand_written))
            entry.def = kind ? read_pass_name(loader, kind)
                             : pass_table_find(&loader->project->table, name->text);
    } else if (!layer->surface) {
        reader_error(reader, name, ID_MISSING_KEY,
                     "pass '%s' needs the material to have 'code' or 'source'", name->text);
    } else if (text_equal_fold(name->text, "default")) {
        entry.is_default = true;
    } else {
        entry.def = read_pass_name(loader, name);
        entry.name.name = entry.def ? entry.def->name : name->text;
    }
    VEC_EACH (other, layer->passes)
        if (text_equal(other->name.name, entry.name.name))
            reader_error(reader, name, ID_REPEATED_PASS, "pass '%s' is listed twice", name->text);
    VEC_PUSH(reader->arena, layer->passes, entry);
}

/* `alphatest: P` declares P. */
static void declare_cutoff(Loader *loader, const Program *program)
{
    Arena *arena = loader->reader->arena;
    const Option *test = program_option(program, "alphatest");
    if (!test || !test->value)
        return;
    const Property *property = properties_find(&loader->material->properties, test->value);
    if (property && (property->type->rows != 1 || property->count))
        diag_error(loader->reader->diags, test->pos, ID_WRONG_TYPE,
                   "'alphatest' needs a float, but '%s' is a %s", test->value,
                   property->type->name);
    if (property)
        return;
    Property cutoff = {.name = test->value, .pos = test->pos, .type = type_named("float")};
    VEC_PUSH(arena, cutoff.value.numbers, 0.5);
    VEC_PUSH(arena, loader->material->properties, cutoff);
}

static void read_layer(Loader *loader, const Node *node)
{
    Reader *reader = loader->reader;
    Layer layer = {0};
    State state = state_read(reader, node_get(node, "state"), &loader->material->properties);
    if (node_get(node, "code") || node_get(node, "source")) {
        layer.surface = program_read(reader, node, loader->document);
        layer.surface->state = state;
        program_read_surface(reader, loader->project, node, layer.surface);
        declare_cutoff(loader, layer.surface);
    }
    Nodes passes = read_list(reader, node_get(node, "passes"));
    if (passes.count > MAX_MATERIAL_PASSES ||
        loader->material->layers.count >= MAX_MATERIAL_PASSES) {
        reader_error(reader, node, ID_LIMIT, "more than the limit of %d passes or layers",
                     MAX_MATERIAL_PASSES);
        return;
    }
    VEC_EACH (pass, passes)
        read_pass_entry(loader, *pass, &layer);
    VEC_EACH (entry, layer.passes)
        if (entry->hand_written)
            entry->hand_written->state = state;
    if (!passes.count && !layer.surface)
        reader_error(reader, node, ID_MISSING_KEY, "a material needs 'code' or 'source'");
    else if (!passes.count && node_get(node, "passes"))
        reader_error(reader, node_get(node, "passes"), ID_NO_PASSES,
                     "'passes' is empty; leave it out to get the default ones");
    else if (!passes.count)
        VEC_PUSH(reader->arena, layer.passes,
                 (PassEntry){.name = {"default", node->pos}, .is_default = true});
    VEC_PUSH(reader->arena, loader->material->layers, layer);
}

static void add_program(Arena *arena, Material *material, Program *program)
{
    if (!program)
        return;
    VEC_PUSH(arena, material->programs, program);
    VEC_EACH (code, program->code)
        if (!code->line_offsets.count)
            VEC_PUSH(arena, material->files, code->source);
}

static NameRef read_material_name(Reader *reader, const Source *source, const Node *node)
{
    const char *stem = material_default_name(reader->arena, source->path);
    NameRef name = {read_text(reader, node, stem), node ? node->pos : (Pos){source, 0}};
    bool printable = *name.name && strlen(name.name) <= MAX_NAME_LENGTH;
    for (const char *c = name.name; *c; c++)
        printable &= (unsigned char)*c >= ' ';
    if (!printable)
        diag_error(reader->diags, name.pos, ID_WRONG_TYPE,
                   "a material's name is one line of 1 to %d bytes", MAX_NAME_LENGTH);
    return name;
}

static Material *read_level(Reader *reader, const Project *project, const SourceList *chain,
                            const Node *document)
{
    Material *material = NEW(reader->arena, Material);
    Loader loader = {reader, project, document, material};
    VEC_EACH (file, *chain) {
        material->source = material->source ? material->source : *file;
        VEC_PUSH(reader->arena, material->files, *file);
    }
    material->properties = properties_read(reader, node_get(document, "properties"), false);
    material->rules = rules_read(reader, document);
    material->lod = read_integer(reader, node_get(document, "lod"), 0, INT32_MAX, 0);
    material->editor = node_get(document, "editor");
    const Node *fallback = node_get(document, "fallback"), *tags = node_get(document, "tags");
    if (fallback && choice_index("off false", fallback->text) < 0)
        material->fallback = (NameRef){read_text(reader, fallback, NULL), fallback->pos};
    if (read_mapping(reader, tags, "tags", NULL))
        material->tags = tags;

    read_layer(&loader, document);
    Nodes layers = read_list(reader, node_get(document, "layers"));
    VEC_EACH (layer, layers)
        if (read_mapping(reader, *layer, "a layer", LAYER_KEYS))
            read_layer(&loader, *layer);
    VEC_EACH (layer, material->layers) {
        add_program(reader->arena, material, layer->surface);
        VEC_EACH (entry, layer->passes)
            add_program(reader->arena, material, entry->hand_written);
    }
    instances_read(reader, node_get(document, "instances"), material);
    return material;
}

/* The highest within the limit, or failing that the lowest. */
static Material *better_level(Material *best, Material *other, int64_t max_lod)
{
    if (!best)
        return other;
    if (other->lod > max_lod || best->lod > max_lod)
        return other->lod < best->lod ? other : best;
    return other->lod > best->lod ? other : best;
}

Material *material_read(Reader *reader, const Project *project, const Source *source,
                        const Node *document)
{
    size_t errors = reader->diags->errors;
    SourceList chain = {0};
    VEC_PUSH(reader->arena, chain, source);
    document = resolve_extends(reader, document, &chain);
    if (!document)
        return NULL;
    Nodes lods = read_list(reader, node_get(document, "lods"));
    if (lods.count > MAX_LODS) {
        reader_error(reader, node_get(document, "lods"), ID_LIMIT,
                     "more than the limit of %d levels of detail", MAX_LODS);
        return NULL;
    }
    Material *best = NULL;
    if (!lods.count || node_get(document, "code") || node_get(document, "source") ||
        node_get(document, "passes"))
        best = read_level(reader, project, &chain, document);
    VEC_EACH (lod, lods) {
        if (read_mapping(reader, *lod, "a level of detail", LOD_KEYS) &&
            (node_get(*lod, "lod") ||
             reader_error(reader, *lod, ID_MISSING_KEY, "each of 'lods' needs its own 'lod'")))
            best = better_level(
                best, read_level(reader, project, &chain, override(reader->arena, document, *lod)),
                project->max_lod);
    }
    NameRef name = read_material_name(reader, source, node_get(document, "name"));
    if (!best || errors != reader->diags->errors)
        return NULL;
    best->name = name;
    if (best->lod > project->max_lod)
        diag_warning(reader->diags, name.pos, ID_LOD,
                     "no level of '%s' is within max_lod %lld; building its lowest, %lld",
                     name.name, (long long)project->max_lod, (long long)best->lod);
    return best;
}
