#include "output/keep.h"

#include "base/fs.h"
#include "base/path.h"
#include "output/json_read.h"

#include <stdlib.h>

/* A material's JSON that this build did not write. */
typedef struct {
    const char *file;
    const char *name; /* NULL when both the file and the manifest are damaged */
} Earlier;

typedef struct {
    Output *output;
    Arena *arena;
    VEC(Earlier) earlier;
    Map seen;
    bool manifest_is_damaged;
} Survey;

static bool is_new(Survey *survey, const char *file)
{
    return !map_get(&survey->output->wanted, str_from(file)) &&
           map_add(&survey->seen, str_from(file));
}

/* JSON spells a name that is not UTF-8 with '?', from which its file's name does not follow. */
static bool may_be_file_of(Arena *arena, const char *file, const char *name)
{
    return text_equal(file, material_json_path(arena, name)) ||
           (strchr(name, '?') && text_equal(path_folder(arena, file), "materials"));
}

static bool is_absent(const Output *output, Arena *arena, const char *file)
{
    const char *path = path_join(arena, output->folder, file);
    return fs_info(path).kind == FS_ABSENT && !fs_obstacle(path);
}

static void survey_manifest(Survey *survey)
{
    Arena *arena = survey->arena;
    const Output *output = survey->output;
    Str text;
    fs_read(arena, path_join(arena, output->folder, MANIFEST_FILE), SIZE_MAX, &text);
    json_t *manifest = json_loadb(text.ptr, text.len, 0, NULL), *entry,
           *list = json_object_get(manifest, "materials");
    survey->manifest_is_damaged =
        !json_is_array(list) &&
        !(is_absent(output, arena, MANIFEST_FILE) && is_absent(output, arena, INTERFACE_FILE));
    size_t index;
    json_array_foreach (list, index, entry) {
        const char *name, *file;
        if (json_unpack(entry, "{s:s, s:s}", "name", &name, "file", &file) ||
            !may_be_file_of(arena, file, name))
            survey->manifest_is_damaged = true;
        else if (is_new(survey, file))
            VEC_PUSH(arena, survey->earlier,
                     (Earlier){str_dup(arena, str_from(file)), str_dup(arena, str_from(name))});
    }
    json_decref(manifest);
}

/* The manifest may be damaged, or older than the files. */
static void survey_folder(Survey *survey)
{
    Arena *arena = survey->arena, *scratch = arena_create();
    const char *folder = path_join(arena, survey->output->folder, "materials");
    Names names = fs_list(arena, folder);
    names_sort(&names);
    VEC_EACH (entry, names) {
        const char *file = path_join(arena, "materials", *entry);
        if (!text_ends_with(file, ".json") || !is_new(survey, file))
            continue;
        Str text;
        fs_read(scratch, path_join(scratch, folder, *entry), SIZE_MAX, &text);
        const MaterialReflection *material = material_from_json(scratch, text);
        if (material && text_equal(file, material_json_path(scratch, material->name)))
            VEC_PUSH(arena, survey->earlier,
                     (Earlier){file, str_dup(arena, str_from(material->name))});
        else if (!material && survey->manifest_is_damaged)
            VEC_PUSH(arena, survey->earlier, (Earlier){file, NULL});
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}

static void report_doubts(const Survey *survey)
{
    const Output *output = survey->output;
    VEC_EACH (earlier, survey->earlier) {
        const char *doubt = earlier->name && !is_absent(output, survey->arena, earlier->file)
                                ? doubts_about(&output->workspace->doubts, earlier->name, true)
                                : NULL;
        if (doubt)
            diag_error(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                       "'%s' is not found, but its output is kept, because %s; if you did remove "
                       "it, delete '%s'",
                       earlier->name, doubt,
                       path_join(survey->arena, output->folder, earlier->file));
    }
}

/* Its modules for the project's targets. NULL when it lacks one of those. */
static Built *kept_modules(Arena *arena, const MaterialReflection *material, const Targets *targets)
{
    VEC_EACH (target, *targets)
        if (!targets_have(&material->targets, *target))
            return NULL;
    Built *built = NEW(arena, Built);
    VEC_EACH (kept, material->modules) {
        BuiltModule module = {kept->id, kept->stage, NEW_ARRAY(arena, ModuleFile, targets->count)};
        for (size_t i = 0; i < targets->count; i++)
            module.files[i] = kept->files[target_index(targets->items[i])];
        VEC_PUSH(arena, built->modules, module);
    }
    return built;
}

static void keep_shaders(Output *output, Arena *scratch, const MaterialReflection *material,
                         const char *file)
{
    const Built *built = kept_modules(scratch, material, &output->interface->targets);
    if (!built || !hash_equal(material->layout, output->interface->layout)) {
        diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                     "'%s' is kept from a build with other targets or globals; build it again",
                     material->name);
    } else if (!output_mend_shaders(output, built, file)) {
        diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                     "'%s' is kept from an earlier build, but lacks a shader; build it again",
                     material->name);
        output->spare_all = true; /* it may be the JSON that is wrong */
    }
    VEC_EACH (module, material->modules)
        VEC_EACH (target, material->targets)
            map_add(&output->wanted,
                    str_from(module_file_path(scratch, &module->files[target_index(*target)],
                                              module->stage, *target)));
    VEC_EACH (pass, material->passes)
        VEC_EACH (variant, pass->variants)
            map_add(&output->wanted, str_from(hash_hex(variant->id).text));
}

static bool keep_material(Output *output, Arena *scratch, const Earlier *earlier)
{
    const char *path = path_join(scratch, output->folder, earlier->file);
    Str text;
    const char *error = fs_read(scratch, path, SIZE_MAX, &text);
    const MaterialReflection *material = material_from_json(scratch, text);
    if (!material || !(text_equal(material->name, earlier->name) ||
                       text_equal(earlier->file, material_json_path(scratch, material->name))))
        return diag_fail(output->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_KEPT_OUTPUT,
                         "cannot keep '%s' (%s), so the manifest, packs and header are not "
                         "updated; build %s again, or all materials",
                         path, error ? error : "it is damaged",
                         earlier->name ? text_format(scratch, "'%s'", earlier->name)
                                       : "its material");
    keep_shaders(output, scratch, material, earlier->file);
    map_add(&output->wanted, str_from(earlier->file));
    VEC_PUSH(output->arena, output->materials,
             (OutputMaterial){str_dup(output->arena, str_from(material->name)),
                              str_dup(output->arena, str_from(earlier->file)), NULL, hash_of(text),
                              hash_of(text)});
    return true;
}

static bool keep_all(const Survey *survey)
{
    Output *output = survey->output;
    if (survey->manifest_is_damaged)
        diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                     "'%s' is damaged or missing, so the materials to keep are taken from their "
                     "own files",
                     path_join(survey->arena, output->folder, MANIFEST_FILE));
    Arena *scratch = arena_create();
    bool ok = true;
    VEC_EACH (earlier, survey->earlier) {
        ok &= keep_material(output, scratch, earlier);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    return ok;
}

static int compare_materials(const void *a, const void *b)
{
    return strcmp(((const OutputMaterial *)a)->name, ((const OutputMaterial *)b)->name);
}

bool output_settle(Output *output)
{
    Arena *arena = arena_create();
    Survey survey = {.output = output, .arena = arena, .seen = {.arena = arena}};
    survey_manifest(&survey);
    survey_folder(&survey);
    if (output->workspace->whole)
        report_doubts(&survey);
    bool ok = (output->workspace->whole && !output->diags->errors) || keep_all(&survey);
    arena_destroy(arena);
    if (output->materials.count > 1)
        qsort(output->materials.items, output->materials.count, sizeof(OutputMaterial),
              compare_materials);
    return ok;
}
