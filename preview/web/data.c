#include "preview/web/data.h"

#include "base/fs.h"
#include "base/path.h"
#include "preview/web/choose.h"

#include <stdlib.h>

/* With the page's own code and the interface, one material stays under 2 MB. */
enum { MATERIAL_BUDGET = 1700000, LONGEST_EXCERPT = 400 };

typedef struct {
    Arena *arena;
    const char *folder;
    json_t *lines, *files;
    Map line_numbers;
    size_t bytes; /* of the material at hand */
} Gatherer;

typedef struct {
    const char *path;
    size_t rank, order;
} Shader;

typedef VEC(Shader) Shaders;

static size_t json_size(const json_t *json)
{
    return json_dumpb(json, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY);
}

static json_int_t number_line(Gatherer *in, Str line)
{
    json_int_t *number = map_get(&in->line_numbers, line);
    if (!number) {
        map_put(&in->line_numbers, line, number = NEW(in->arena, json_int_t));
        *number = (json_int_t)json_array_size(in->lines);
        json_t *text = json_from_text(str_dup(in->arena, line));
        in->bytes += json_size(text) + 1;
        for (size_t i = 0; i < line.len; i++)
            in->bytes += line.ptr[i] == '<' ? strlen("u003c") : 0; /* as the page escapes it */
        json_array_append_new(in->lines, text);
    }
    return *number;
}

static void add_shader(Gatherer *in, Arena *scratch, const char *path)
{
    Str rest;
    if (json_object_get(in->files, path) ||
        fs_read(scratch, path_join(scratch, in->folder, path), SIZE_MAX / 2, &rest))
        return;
    json_t *runs = json_array(), *count = NULL;
    for (json_int_t next = -1; rest.len;) {
        json_int_t number = number_line(in, str_cut(&rest, '\n'));
        if (number != next) {
            json_array_append_new(runs, json_integer(number));
            json_array_append_new(runs, count = json_integer(0));
        }
        json_integer_set(count, json_integer_value(count) + 1);
        next = number + 1;
    }
    in->bytes += json_size(runs) + strlen(path);
    json_object_set_new(in->files, path, runs);
}

/* How many of the material's own keywords the variant has beyond those of the start. */
static size_t distance(const Plan *plan, const json_t *variant, const Names *start)
{
    size_t index, count = 0;
    json_t *keyword;
    json_array_foreach(json_object_get(variant, "keywords"), index, keyword)
    {
        const char *name = json_string_value(keyword);
        if (keywords_find(plan->keywords, str_from(name)) >= plan->builtin_count)
            count += names_find(start, name) < 0;
    }
    return count;
}

/* What is drawn comes before other targets' code, but for that of the start. */
static void list_module(Arena *arena, const json_t *module, size_t steps, Shaders *shaders)
{
    const char *target;
    json_t *path;
    json_object_foreach (json_object_get(module, "files"), target, path) {
        size_t rank = text_equal(target, VIEWER_TARGET) ? 2 * steps
                      : steps                           ? 2 * (KEYWORD_LIMIT + steps)
                                                        : 1;
        VEC_PUSH(arena, *shaders, (Shader){json_string_value(path), rank, shaders->count});
    }
}

static int compare_shaders(const void *left, const void *right)
{
    const Shader *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void add_shaders(Gatherer *in, const Plan *plan, const json_t *material, const Names *asked)
{
    Arena *scratch = arena_create();
    Names start = viewer_start_keywords(scratch, plan->material, asked);
    const json_t *modules = json_object_get(material, "modules");
    Shaders shaders = {0};
    size_t i, k;
    json_t *pass, *variant;
    json_array_foreach(json_object_get(material, "passes"), i, pass)
    {
        json_array_foreach(json_object_get(pass, "variants"), k, variant)
        {
            for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
                const json_t *index = json_object_get(variant, stage_name(stage));
                if (index)
                    list_module(scratch, json_array_get(modules, json_integer_value(index)),
                                distance(plan, variant, &start), &shaders);
            }
        }
    }
    if (shaders.count)
        qsort(shaders.items, shaders.count, sizeof(Shader), compare_shaders);
    in->bytes = json_size(material);
    VEC_EACH (shader, shaders)
        if (!shader->rank || in->bytes < MATERIAL_BUDGET)
            add_shader(in, scratch, shader->path);
    arena_destroy(scratch);
}

static json_t *load(const Gatherer *in, const char *path)
{
    Str text = {0};
    fs_read(in->arena, path_join(in->arena, in->folder, path), SIZE_MAX, &text);
    return json_loadb(text.ptr, text.len, 0, NULL);
}

static json_t *diagnostics_with_lines(Arena *arena, const Diags *diags)
{
    json_t *list = json_from_diags(diags);
    for (size_t i = 0; i < diags->all.count; i++) {
        Pos pos = diags->all.items[i].pos;
        Str text = pos.source ? source_line(pos).text : (Str){0};
        if (text.len && text.len <= LONGEST_EXCERPT)
            json_object_set_new(json_array_get(list, i), "text",
                                json_from_text(str_dup(arena, text)));
    }
    return list;
}

json_t *viewer_data(const Workspace *workspace, const Diags *diags, const Names *keywords)
{
    Arena *arena = arena_create();
    Gatherer in = {arena, workspace ? workspace->project->output : NULL, json_array(),
                   json_object(), .line_numbers = {.arena = arena}};
    json_t *materials = json_array();
    for (size_t i = 0; workspace && i < workspace->items.count; i++) {
        const WorkItem *item = &workspace->items.items[i];
        json_t *material = load(&in, material_json_path(arena, item->name));
        if (material)
            add_shaders(&in, item->plan, material, keywords);
        json_array_append_new(materials,
                              material ? material
                                       : json_pack("{s:o}", "name", json_from_text(item->name)));
    }
    json_t *data =
        json_pack("{s:o*, s:o, s:o, s:o, s:o, s:o}", "interface",
                  workspace ? load(&in, "interface.json") : NULL, "materials", materials, "lines",
                  in.lines, "files", in.files, "keywords", json_from_names(keywords), "diagnostics",
                  diagnostics_with_lines(arena, diags));
    arena_destroy(arena);
    return data;
}
