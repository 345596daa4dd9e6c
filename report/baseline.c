#include "base/fs.h"
#include "report/diff.h"
#include "report/json.h"

static bool read_entry(const Targets *targets, const json_t *json, BaselineEntry *entry)
{
    const json_t *bytes = json_object_get(json_object_get(json, "sizes"), "bytes");
    entry->has_bytes = true;
    for (size_t i = 0; i < targets->count; i++)
        entry->has_bytes &=
            count_from_json(json_object_get(bytes, targets->items[i]->name), &entry->bytes[i]);
    return count_from_json(json_object_get(json, "variants"), &entry->variants);
}

static const char *read_name(Arena *arena, const json_t *json)
{
    const char *name = json_string_value(json_object_get(json, "name"));
    return name ? str_dup(arena, str_from(name)) : NULL;
}

static bool read_pass(Arena *arena, const json_t *json, BaselinePass *pass)
{
    const char *keyword;
    json_t *count;
    json_object_foreach (json_object_get(json, "keywords"), keyword, count) {
        KeywordCount entry = {str_dup(arena, str_from(keyword)), 0};
        if (!text_is_identifier(keyword) || !count_from_json(count, &entry.variants))
            return false;
        VEC_PUSH(arena, pass->keywords, entry);
    }
    pass->name = read_name(arena, json);
    return pass->name && text_is_identifier(pass->name) &&
           count_from_json(json_object_get(json, "variants"), &pass->variants);
}

static bool read_material(Arena *arena, const Targets *targets, const json_t *json,
                          Baseline *baseline)
{
    BaselineEntry *material = NEW(arena, BaselineEntry);
    material->name = read_name(arena, json);
    if (!material->name || !read_entry(targets, json, material))
        return false;
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(json, "passes"), index, entry) {
        BaselinePass pass = {0};
        if (!read_pass(arena, entry, &pass))
            return false;
        VEC_PUSH(arena, material->passes, pass);
    }
    VEC_PUSH(arena, baseline->materials, material);
    map_put(&baseline->by_name, str_from(material->name), material);
    return true;
}

static const Baseline *read_document(Workspace *workspace, const char *path, const json_t *json)
{
    Arena *arena = workspace->reader.arena;
    const Targets *targets = &workspace->project->targets;
    Baseline *baseline = NEW(arena, Baseline);
    baseline->by_name.arena = arena;
    json_t *materials = json_object_get(json, "materials"), *material;
    bool ok = json_integer_value(json_object_get(json, "format")) == FORMAT_VERSION &&
              json_is_array(materials) && read_entry(targets, json, &baseline->total);
    size_t index;
    json_array_foreach (materials, index, material)
        ok = ok && read_material(arena, targets, material, baseline);
    if (!ok)
        diag_error(workspace->reader.diags, (Pos){0}, ID_BASELINE,
                   "'%s' is not what 'matgen report --json' prints, in format %d", path,
                   FORMAT_VERSION);
    return ok ? baseline : NULL;
}

const Baseline *baseline_read(Workspace *workspace, const char *path)
{
    Diags *diags = workspace->reader.diags;
    const Source *source = sources_load(workspace->reader.sources, path);
    Arena *scratch = arena_create();
    Str text = source->text;
    /* The report of a large project is larger than a source may be. */
    const char *error = source->error ? fs_read(scratch, path, SIZE_MAX, &text) : NULL;
    json_error_t syntax;
    json_t *json = error ? NULL : json_loadb(text.ptr, text.len, 0, &syntax);
    const Baseline *baseline = json ? read_document(workspace, path, json) : NULL;
    if (error)
        diag_error(diags, (Pos){0}, ID_BASELINE, "cannot read the baseline '%s': %s", path, error);
    else if (!json)
        diag_error(diags, (Pos){source, (uint32_t)(syntax.position > 0 ? syntax.position - 1 : 0)},
                   ID_BASELINE, "the baseline is not JSON in UTF-8: %s", syntax.text);
    json_decref(json);
    arena_destroy(scratch);
    return baseline;
}
