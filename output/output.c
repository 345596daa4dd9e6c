#include "output/output.h"

#include "base/fs.h"
#include "base/path.h"
#include "cache/module_key.h"
#include "output/json_read.h"
#include "output/json_write.h"
#include "output/reflect.h"
#include "output/sweep.h"

#include <assert.h>
#include <stdlib.h>

static bool check_write(Output *output, const char *path, const char *error)
{
    if (error && !output->failed)
        diag_cannot_write(output->diags, path, error);
    output->failed |= error != NULL;
    return !error;
}

Output *output_open(const Workspace *workspace, Cache *cache, Recompiler recompiler)
{
    Arena *arena = workspace->reader.arena;
    Output *output = NEW(arena, Output);
    *output = (Output){
        .arena = arena,
        .diags = workspace->reader.diags,
        .workspace = workspace,
        .interface = reflect_interface(arena, workspace->generator->interface, workspace->project),
        .cache = cache,
        .recompiler = recompiler,
        .folder = workspace->project->output,
        .wanted = {.arena = arena}};
    if (!check_write(output, output->folder, fs_make_folders(output->folder)))
        return NULL;
    output->real_folder = fs_real_path(arena, output->folder);
    output->lock = fs_lock_folder(output->folder);
    return output;
}

void output_close(Output *output)
{
    if (output)
        fs_unlock(output->lock);
}

void output_write(Output *output, const char *path, Str content)
{
    Arena *scratch = arena_create();
    const char *full = path_join(scratch, output->folder, path);
    bool written = false;
    assert(!path_is_absolute(path) && !strstr(path, "../"));
    map_add(&output->wanted, str_from(path));
    if (!output->failed && check_write(output, full, fs_make_folders(path_folder(scratch, full))))
        check_write(output, full, fs_update(full, content, &written));
    output->files_written += written;
    arena_destroy(scratch);
}

/* A material's JSON is written after its shaders are checked, so a shader that is older needs no
 * reading. That holds only while the JSON has the time that a build here saw: a checkout or a copy
 * gives it another. */
static Hash seen_key(const Output *output, const char *file)
{
    return hash_mix(hash_mix(hash_of(str_from("output seen 1")), str_from(output->real_folder)),
                    str_from(file));
}

static int64_t trusted_time(Output *output, Arena *scratch, const char *file)
{
    int64_t time = fs_info(path_join(scratch, output->folder, file)).changed_ns;
    Str seen;
    return time && cache_get_memo(output->cache, scratch, seen_key(output, file), &seen) &&
                   str_equal(seen, KEY_OF(time))
               ? time
               : 0;
}

static void note_seen(Output *output, Arena *scratch, const char *file)
{
    int64_t time = fs_info(path_join(scratch, output->folder, file)).changed_ns;
    cache_put_memo(output->cache, seen_key(output, file), KEY_OF(time));
}

static bool is_intact(Arena *scratch, const char *path, const ModuleFile *file, FsInfo info,
                      int64_t trusted_before)
{
    Str content;
    return info.kind == FS_FILE && info.size == file->size &&
           (info.changed_ns < trusted_before || (!fs_read(scratch, path, file->size, &content) &&
                                                 hash_equal(hash_of(content), file->hash)));
}

typedef struct {
    const char *path, *full;
    Hash hash;
    bool replace;
} Missing;

static bool add_shaders(Output *output, Arena *scratch, const Built *built, int64_t trusted_before)
{
    const Project *project = output->workspace->project;
    VEC(Missing) missing = {0};
    CacheKeys keys = {0};
    VEC_EACH (module, built->modules) {
        for (size_t i = 0; i < project->targets.count; i++) {
            const char *path = module_file_path(scratch, &module->files[i], module->stage,
                                                project->targets.items[i]);
            if (map_get(&output->wanted, str_from(path)))
                continue;
            const char *full = text_format(scratch, "%s/%s", output->folder, path);
            FsInfo info = fs_info(full);
            if (is_intact(scratch, full, &module->files[i], info, trusted_before)) {
                map_add(&output->wanted, str_from(path));
            } else if (project->emit & EMIT_FILES || info.kind != FS_ABSENT) {
                VEC_PUSH(scratch, missing,
                         (Missing){path, full, module->files[i].hash, info.kind != FS_ABSENT});
                VEC_PUSH(scratch, keys, module_file_key(module->spirv, project->targets.items[i]));
            }
        }
    }
    if (missing.count)
        check_write(output, output->folder,
                    fs_make_folders(path_join(scratch, output->folder, "shaders")));
    Arena *texts = arena_create();
    size_t done = 0;
    for (Str text; done < missing.count && done < keys.count && !output->failed;
         done++, arena_reset(texts)) {
        const Missing *file = &missing.items[done];
        if (!cache_get(output->cache, texts, keys.items[done], &text) ||
            !hash_equal(hash_of(text), file->hash))
            break;
        if (map_add(&output->wanted, str_from(file->path)))
            output->files_written += check_write(output, file->full,
                                                 file->replace ? fs_update(file->full, text, NULL)
                                                               : fs_write(file->full, text));
    }
    arena_destroy(texts);
    return done == missing.count || output->failed;
}

bool output_add(Output *output, const Built *built)
{
    Arena *scratch = arena_create();
    const char *file = material_json_path(output->arena, built->item->name),
               *full = path_join(scratch, output->folder, file);
    Str json;
    bool unchanged =
        !fs_read(scratch, full, SIZE_MAX, &json) && hash_equal(hash_of(json), built->json);
    int64_t trusted = trusted_time(output, scratch, file);
    bool ok =
        (unchanged || cache_get(output->cache, scratch, built_json_key(built->json), &json)) &&
        add_shaders(output, scratch, built, trusted);
    if (ok && !unchanged)
        output_write(output, file, json);
    if (ok && !output->failed && !(unchanged && trusted))
        note_seen(output, scratch, file);
    if (ok) {
        map_add(&output->wanted, str_from(file));
        VEC_PUSH(output->arena, output->materials,
                 (OutputMaterial){built->item->name, file, built, built->json});
    }
    arena_destroy(scratch);
    return ok;
}

MaterialReflection *output_read_material(Output *output, Arena *arena,
                                         const OutputMaterial *material)
{
    Str text;
    fs_read(arena, path_join(arena, output->folder, material->file), SIZE_MAX, &text);
    MaterialReflection *reflection =
        hash_equal(hash_of(text), material->json) ? material_from_json(arena, text) : NULL;
    if (!reflection)
        diag_fail(output->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_LOST_SHADER,
                  "'%s' changed during the build; build again", material->file);
    return reflection;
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

static void want_files(Output *output, Arena *scratch, const MaterialReflection *material)
{
    VEC_EACH (module, material->modules)
        VEC_EACH (target, material->targets)
            map_add(&output->wanted,
                    str_from(module_file_path(scratch, &module->files[target_index(*target)],
                                              module->stage, *target)));
    VEC_EACH (pass, material->passes)
        VEC_EACH (variant, pass->variants)
            map_add(&output->wanted, str_from(hash_hex(variant->id).text));
}

/* Keeps a material of an earlier build, if it is still there, and mends its shaders as far as the
 * cache allows. */
static void keep_material(Output *output, const char *name)
{
    Arena *scratch = arena_create();
    const char *file = material_json_path(output->arena, name),
               *full = path_join(scratch, output->folder, file);
    Str text;
    const MaterialReflection *material =
        map_get(&output->wanted, str_from(file)) || fs_read(scratch, full, SIZE_MAX, &text)
            ? NULL
            : material_from_json(scratch, text);
    if (material && text_equal(material->name, name)) {
        const Built *built = kept_modules(scratch, material, &output->interface->targets);
        if (!built || !hash_equal(material->layout, output->interface->layout))
            diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                         "'%s' is kept from a build with other targets or globals; build it again",
                         name);
        else if (!add_shaders(output, scratch, built, trusted_time(output, scratch, file)))
            diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                         "'%s' is kept from an earlier build, but lacks a shader; build it again",
                         name);
        want_files(output, scratch, material);
        map_add(&output->wanted, str_from(file));
        VEC_PUSH(
            output->arena, output->materials,
            (OutputMaterial){str_dup(output->arena, str_from(name)), file, NULL, hash_of(text)});
    }
    arena_destroy(scratch);
}

static int compare_materials(const void *a, const void *b)
{
    return strcmp(((const OutputMaterial *)a)->name, ((const OutputMaterial *)b)->name);
}

void output_settle(Output *output, bool whole)
{
    Arena *scratch = arena_create();
    Str text;
    fs_read(scratch, path_join(scratch, output->folder, "manifest.json"), SIZE_MAX, &text);
    json_t *manifest = json_loadb(text.ptr, text.len, 0, NULL), *entry;
    size_t index;
    json_array_foreach (json_object_get(manifest, "materials"), index, entry) {
        const char *name, *file;
        if (json_unpack(entry, "{s:s, s:s}", "name", &name, "file", &file) ||
            map_get(&output->wanted, str_from(file)))
            continue;
        bool failed = false;
        VEC_EACH (item, output->workspace->items)
            failed |= text_equal(item->name, name);
        if (failed || !whole)
            keep_material(output, name);
    }
    json_decref(manifest);
    arena_destroy(scratch);
    if (output->materials.count > 1)
        qsort(output->materials.items, output->materials.count, sizeof(OutputMaterial),
              compare_materials);
}

void output_commit(Output *output, json_t *extra)
{
    const InterfaceReflection *interface = output->interface;
    json_t *targets = json_array(), *materials = json_array();
    VEC_EACH (target, interface->targets)
        json_array_append_new(targets, json_string((*target)->name));
    VEC_EACH (material, output->materials)
        json_array_append_new(materials,
                              json_pack("{s:o, s:s}", "name", json_from_text(material->name),
                                        "file", material->file));
    json_t *manifest =
        json_pack("{s:i, s:s, s:o, s:o}", "format", FORMAT_VERSION, "layout_hash",
                  hash_hex(interface->layout).text, "targets", targets, "materials", materials);
    if (extra)
        json_object_update_new(manifest, extra);
    output_write(output, "interface.json", interface_to_json(output->arena, interface));
    output_write(output, "manifest.json", json_to_text(output->arena, manifest));
    if (!output->failed)
        sweep_output(output->folder, &output->wanted);
}
