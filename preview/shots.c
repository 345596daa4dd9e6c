#include "preview/shots.h"

#include "base/path.h"
#include "preview/mesh_keys.h"
#include "preview/object.h"
#include "schema/yaml.h"

enum { MAX_SIZE = 4096, MAX_CELLS = 4096, MAX_SHEET_PIXELS = 32 << 20, SMALLEST_CELL = 32 };

#define SHOT_KEYS "output size linear sheet columns " VIEW_KEYS

typedef struct {
    Reader *reader;
    const Catalog *catalog;
    const Node *presets;
    Node *flags; /* those that are a scene's keys */
    const Node *scene_file, *vary;
    Nodes compare;
} Request;

static Node *flag_text(Arena *arena, Str text)
{
    return node_scalar(arena, str_dup(arena, text), (Pos){0});
}

/* A list when `text` is several numbers between `separators`. */
static const Node *flag_numbers(Arena *arena, Str text, const char *separators)
{
    const Node *whole = flag_text(arena, text);
    Names parts = names_split(arena, whole->text, separators);
    Node *list = node_create(arena, NODE_LIST, (Pos){0});
    double number;
    VEC_EACH (part, parts) {
        if (!parse_number(*part, &number))
            return whole;
        node_append(arena, list, node_scalar(arena, *part, (Pos){0}));
    }
    return parts.count > 1 ? list : whole;
}

static void read_flags(Request *request, const Names *flags)
{
    Arena *arena = request->reader->arena;
    Node *values = node_create(arena, NODE_MAP, (Pos){0});
    Node *keywords = node_create(arena, NODE_LIST, (Pos){0});
    request->flags = node_create(arena, NODE_MAP, (Pos){0});
    VEC_EACH (flag, *flags) {
        Str value = str_from(*flag), name = str_cut(&value, '=');
        const Node *text = flag_text(arena, value);
        if (str_is(name, "set") && !strchr(text->text, '=')) {
            reader_error(request->reader, text, ID_USAGE, "--set takes NAME=VALUE, not '%s'",
                         text->text);
        } else if (str_is(name, "set")) {
            const char *key = str_dup(arena, str_trim(str_cut(&value, '=')));
            node_set(arena, values, key, flag_numbers(arena, value, ", []()"));
            node_set(arena, request->flags, "values", values);
        } else if (str_is(name, "keywords")) {
            node_append(arena, keywords, text);
            node_set(arena, request->flags, "keywords", keywords);
        } else if (str_is(name, "compare")) {
            VEC_PUSH(arena, request->compare, text);
        } else if (str_in(name, "scene vary")) {
            *(str_is(name, "scene") ? &request->scene_file : &request->vary) = text;
        } else {
            node_set(arena, request->flags, str_dup(arena, name),
                     str_is(name, "size") ? flag_numbers(arena, value, "xX,") : text);
        }
    }
}

/* `cell` with one more key, and more words in its label. */
static const Node *extend(Arena *arena, const Node *cell, const char *key, const char *value)
{
    Node *more = node_create(arena, NODE_MAP, (Pos){0});
    const Node *label = node_get(cell, "label");
    node_set(arena, more, key, node_scalar(arena, value, (Pos){0}));
    const char *words = text_equal(value, "_") ? "(none)" : value;
    node_set(arena, more, "label",
             node_scalar(arena, label ? text_format(arena, "%s: %s", label->text, words) : words,
                         (Pos){0}));
    return node_merge(arena, cell, more);
}

/* Each is a list of keywords. Stops soon after there are too many. */
static Names keyword_combinations(Arena *arena, const BuiltMaterial *material)
{
    Names all = {0}, seen = {0};
    VEC_PUSH(arena, all, "_");
    VEC_EACH (set, material->sets) {
        if (!set->keywords.count || names_find(&seen, set->keywords.items[0]) >= 0 ||
            all.count > MAX_CELLS)
            continue;
        VEC_PUSH(arena, seen, set->keywords.items[0]);
        Names longer = {0};
        VEC_EACH (before, all) {
            if (set->optional)
                VEC_PUSH(arena, longer, *before);
            VEC_EACH (keyword, set->keywords)
                VEC_PUSH(arena, longer,
                         text_equal(*before, "_") ? *keyword
                                                  : text_format(arena, "%s %s", *before, *keyword));
        }
        all = longer;
    }
    return all;
}

/* Properties may turn keywords on, and a cell must show just the ones in its label. */
static const Node *exactly(Arena *arena, const Node *cell, const char *keywords)
{
    Node *copy = node_copy(arena, extend(arena, cell, "keywords", keywords));
    node_set(arena, copy, "only_keywords", node_scalar(arena, "true", (Pos){0}));
    return copy;
}

static void add_variations(Request *request, const Node *shot, const Node *cell, Nodes *cells)
{
    Reader *reader = request->reader;
    Arena *arena = reader->arena;
    size_t before = cells->count;
    VEC_EACH (keywords, request->compare)
        VEC_PUSH(arena, *cells, exactly(arena, cell, (*keywords)->text));
    int vary = read_choice(reader, request->vary, "--vary", "keywords instances", -1);
    const Node *name = node_get(node_get(cell, "material") ? cell : shot, "material");
    const BuiltMaterial *material =
        vary < 0 ? NULL : object_material(reader, request->catalog, name, request->vary);
    Names combinations = material && vary == 0 ? keyword_combinations(arena, material) : (Names){0};
    VEC_EACH (keywords, combinations)
        VEC_PUSH(arena, *cells, exactly(arena, cell, *keywords));
    if (material && vary == 1)
        JSON_EACH (instance, json_object_get(material->json, "instances"))
            VEC_PUSH(arena, *cells,
                     extend(arena, cell, "instance", json_text_at(instance, "name")));
    if (cells->count == before)
        VEC_PUSH(arena, *cells, cell);
}

static bool names_its_materials(Reader *reader, const Node *view)
{
    Nodes objects = read_list(reader, node_get(view, "objects"));
    bool all = node_get(view, "objects") != NULL;
    VEC_EACH (object, objects)
        all &= node_get(*object, "material") != NULL;
    return all || node_get(view, "material");
}

static Nodes list_cells(Request *request, const Node *shot)
{
    Reader *reader = request->reader;
    Arena *arena = reader->arena;
    Nodes given = read_list(reader, node_get(shot, "sheet")), cells = {0};
    if (!given.count)
        VEC_PUSH(arena, given, node_create(arena, NODE_MAP, (Pos){0}));
    VEC_EACH (cell, given) {
        if (!read_mapping(reader, *cell, "a cell", "label " VIEW_KEYS))
            continue;
        if (request->catalog->materials.count == 1 ||
            names_its_materials(reader, node_merge(arena, shot, *cell)))
            add_variations(request, shot, *cell, &cells);
        else
            VEC_EACH (material, request->catalog->materials)
                add_variations(request, shot, extend(arena, *cell, "material", material->name),
                               &cells);
    }
    return cells;
}

/* Puts the preset under the view, with what it has for a lone object of that mesh. */
static const Node *with_preset(Request *request, const Node *view)
{
    Reader *reader = request->reader;
    const char *name = read_choice(reader, node_get(view, "preset"), "preset", "studio empty", 0)
                           ? "empty"
                           : "studio";
    const Node *preset = node_get(request->presets, name);
    MeshShape mesh = read_mesh_shape(reader, node_get(view, "mesh"));
    const Node *lone = node_get(node_get(preset, "lone"),
                                str_dup(reader->arena, choice_at(MESH_SHAPES " file", (int)mesh)));
    bool own_camera = node_get(view, "camera") != NULL;
    if (lone && !node_get(view, "objects") && !(mesh == MESH_QUAD && own_camera))
        preset = node_merge(reader->arena, preset, lone);
    return node_merge(reader->arena, preset, view);
}

static void read_film(Reader *reader, const Node *node, Shot *shot)
{
    size_t count = shot->cells.count;
    Nodes size = read_list(reader, node_get(node, "size"));
    int fallback = shot->is_sheet ? 256 : 512;
    while (fallback > SMALLEST_CELL && count * fallback * fallback > MAX_SHEET_PIXELS)
        fallback /= 2;
    if (size.count > 2)
        reader_error(reader, node_get(node, "size"), ID_WRONG_TYPE, "a size is one number or two");
    int sides[2];
    for (size_t i = 0; i < 2; i++)
        sides[i] = (int)read_integer(reader, size.count ? size.items[i % size.count] : NULL, 1,
                                     MAX_SIZE, fallback);
    shot->film =
        (Film){sides[0], sides[1],
               read_bool(reader, node_get(node, "linear"), false) || shot->format != IMAGE_PNG};
    int square = count <= 4 ? (int)count : (int)ceil(sqrt((double)count));
    shot->columns = (int)read_integer(reader, node_get(node, "columns"), 1, MAX_CELLS, square);
    shot->columns = shot->columns < (int)count ? shot->columns : (int)count;
    if (count > MAX_CELLS || count * sides[0] * sides[1] > MAX_SHEET_PIXELS)
        reader_error(reader, node, ID_LIMIT,
                     "a sheet holds at most %d cells and %d pixels; draw fewer, or smaller ones",
                     MAX_CELLS, MAX_SHEET_PIXELS);
}

static void read_output(Reader *reader, const Node *node, Shot *shot)
{
    const Node *output = node_get(node, "output");
    shot->output = read_path(reader, output, "");
    const char *dot = strrchr(path_name(shot->output), '.');
    int format = dot ? choice_index(IMAGE_FORMATS, dot + 1) : -1;
    if (!output)
        reader_error(reader, node, ID_MISSING_KEY, "this picture needs an 'output', or -o FILE");
    else if (format < 0)
        reader_error(reader, output, ID_UNKNOWN_VALUE, "'%s' must end in .png, .pfm or .npy",
                     output->text);
    shot->format = format < 0 ? IMAGE_PNG : (ImageFormat)format;
}

static void add_shot(Request *request, const Node *own, Shots *shots)
{
    Reader *reader = request->reader;
    Arena *arena = reader->arena;
    size_t errors = reader->diags->errors;
    const Node *whole = node_merge(arena, own, request->flags);
    Nodes cells = list_cells(request, whole);
    Shot shot = {.is_sheet = cells.count > 1 || node_get(own, "sheet")};
    VEC_EACH (cell, cells) {
        const Node *view = node_merge(arena, node_merge(arena, own, *cell), request->flags);
        VEC_PUSH(
            arena, shot.cells,
            (Cell){with_preset(request, view), read_text(reader, node_get(*cell, "label"), "")});
    }
    read_output(reader, whole, &shot);
    read_film(reader, whole, &shot);
    VEC_EACH (other, *shots)
        if (text_equal(other->output, shot.output))
            reader_error(reader, node_get(whole, "output"), ID_REPEATED_NAME,
                         "two shots would write '%s'", shot.output);
    if (errors == reader->diags->errors)
        VEC_PUSH(arena, *shots, shot);
}

Shots shots_read(Reader *reader, const Catalog *catalog, const Names *flags)
{
    Arena *arena = reader->arena;
    Request request = {.reader = reader, .catalog = catalog};
    request.presets = yaml_read(arena, reader->diags,
                                source_embedded(arena, "preview/assets/presets.yaml"), (Pos){0});
    read_flags(&request, flags);
    const Node *scene = node_create(arena, NODE_MAP, (Pos){0});
    if (request.scene_file)
        scene = yaml_read(arena, reader->diags,
                          sources_load(reader->sources, request.scene_file->text), (Pos){0});
    Shots shots = {0};
    if (!read_format(reader, scene) ||
        !read_mapping(reader, scene, "a scene", "format shots " SHOT_KEYS) || reader->diags->errors)
        return shots;
    Nodes listed = read_list(reader, node_get(scene, "shots"));
    if (!listed.count)
        add_shot(&request, scene, &shots);
    VEC_EACH (shot, listed) {
        size_t errors = reader->diags->errors;
        if (read_mapping(reader, *shot, "a shot", SHOT_KEYS) && errors == reader->diags->errors)
            add_shot(&request, node_merge(arena, scene, *shot), &shots);
    }
    return shots;
}
