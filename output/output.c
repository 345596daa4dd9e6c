#include "output/output.h"

#include "base/fs.h"
#include "base/path.h"
#include "output/reflect.h"
#include "output/sweep.h"

#include <stdlib.h>

static bool check_write(Output *output, const char *path, const char *error)
{
    if (error && !output->failed)
        diag_cannot_write(output->diags, path, error);
    output->failed |= error != NULL;
    return !error;
}

Output *output_open(const Workspace *workspace, Cache *cache)
{
    Arena *arena = workspace->reader.arena;
    Output *output = NEW(arena, Output);
    *output = (Output){.arena = arena,
                       .diags = workspace->reader.diags,
                       .workspace = workspace,
                       .cache = cache,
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
    cache_prefetch(output->cache, keys.items, keys.count);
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
    const char *file = text_format(output->arena, "materials/%s.json", built->item->slug),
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

void output_add_sources(Output *output, MaterialJob *job)
{
    const Keywords *keywords = job->item->plan->keywords;
    Arena *scratch = arena_create();
    VEC_EACH (variant, job->variants) {
        Names names = keywords_names(scratch, keywords, variant->keywords);
        HashHex id = hash_hex(variant_id(scratch, job->item->name, variant->pass->name, &names));
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            const StageSource *source = job_stage_source(job, scratch, variant, stage);
            output_write(output,
                         text_format(scratch, "source/%s.%s.%s", id.text, stage_extension(stage),
                                     source->language == LANGUAGE_HLSL ? "hlsl" : "glsl"),
                         stage_readable_text(scratch, source, keywords,
                                             mask_or(variant->keywords, variant->pass->fixed)));
        }
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}

json_t *output_read_json(const char *folder, const char *path)
{
    Arena *scratch = arena_create();
    Str text;
    json_t *json = fs_read(scratch, path_join(scratch, folder, path), SIZE_MAX, &text)
                       ? NULL
                       : json_loadb(text.ptr, text.len, 0, NULL);
    arena_destroy(scratch);
    return json;
}

json_t *output_read_material(Output *output, const OutputMaterial *material)
{
    Arena *scratch = arena_create();
    Str text;
    fs_read(scratch, path_join(scratch, output->folder, material->file), SIZE_MAX, &text);
    json_t *json =
        hash_equal(hash_of(text), material->json) ? json_loadb(text.ptr, text.len, 0, NULL) : NULL;
    if (!json)
        diag_fail(output->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_LOST_SHADER,
                  "'%s' changed during the build; build again", material->file);
    arena_destroy(scratch);
    return json;
}

/* Its modules for the project's targets. NULL when it lacks one of those. */
static Built *read_kept(Arena *arena, const json_t *material, const Targets *targets)
{
    Built *built = NEW(arena, Built);
    size_t i;
    const json_t *json;
    json_array_foreach (json_object_get(material, "modules"), i, json) {
        BuiltModule module = {.files = NEW_ARRAY(arena, ModuleFile, targets->count)};
        for (size_t k = 0; k < targets->count; k++)
            if (!reflected_module(json, targets->items[k], &module.spirv, &module.stage,
                                  &module.files[k]))
                return NULL;
        VEC_PUSH(arena, built->modules, module);
    }
    return built;
}

static void want_files(Output *output, const json_t *material)
{
    const json_t *module, *pass, *variant, *path;
    const char *target;
    size_t i, k;
    json_array_foreach (json_object_get(material, "modules"), i, module)
        json_object_foreach (json_object_get(module, "files"), target, path)
            map_add(&output->wanted, (Str){json_string_value(path), json_string_length(path)});
    json_array_foreach (json_object_get(material, "passes"), i, pass)
        json_array_foreach (json_object_get(pass, "variants"), k, variant)
            map_add(&output->wanted, str_from(reflected_text(variant, "id")));
}

/* Keeps a material of an earlier build, if it is still there, and mends its shaders as far as the
 * cache allows. */
static void keep_material(Output *output, const char *name)
{
    Arena *scratch = arena_create();
    const char *file =
                   text_format(output->arena, "materials/%s.json", material_slug(scratch, name)),
               *full = path_join(scratch, output->folder, file);
    Str text;
    json_t *material =
        map_get(&output->wanted, str_from(file)) || fs_read(scratch, full, SIZE_MAX, &text)
            ? NULL
            : json_loadb(text.ptr, text.len, 0, NULL);
    if (material && text_equal(reflected_text(material, "name"), name)) {
        const Built *built = read_kept(scratch, material, &output->workspace->project->targets);
        HashHex layout = hash_hex(reflect_layout_hash(output->workspace->generator->interface));
        if (!built || !text_equal(reflected_text(material, "layout_hash"), layout.text))
            diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                         "'%s' is kept from a build with other targets or globals; build it again",
                         name);
        else if (!add_shaders(output, scratch, built, trusted_time(output, scratch, file)))
            diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                         "'%s' is kept from an earlier build, but lacks a shader; build it again",
                         name);
        want_files(output, material);
        map_add(&output->wanted, str_from(file));
        VEC_PUSH(
            output->arena, output->materials,
            (OutputMaterial){str_dup(output->arena, str_from(name)), file, NULL, hash_of(text)});
    }
    json_decref(material);
    arena_destroy(scratch);
}

static int compare_materials(const void *a, const void *b)
{
    return strcmp(((const OutputMaterial *)a)->name, ((const OutputMaterial *)b)->name);
}

void output_settle(Output *output, bool whole)
{
    json_t *manifest = output_read_json(output->folder, "manifest.json"), *entry;
    size_t index;
    json_array_foreach (json_object_get(manifest, "materials"), index, entry) {
        const char *name = reflected_text(entry, "name");
        if (!*name || map_get(&output->wanted, str_from(reflected_text(entry, "file"))))
            continue;
        bool failed = false;
        VEC_EACH (item, output->workspace->items)
            failed |= text_equal(item->name, name);
        if (failed || !whole)
            keep_material(output, name);
    }
    json_decref(manifest);
    if (output->materials.count > 1)
        qsort(output->materials.items, output->materials.count, sizeof(OutputMaterial),
              compare_materials);
}

void output_commit(Output *output, json_t *extra)
{
    const Workspace *workspace = output->workspace;
    const Resources *interface = workspace->generator->interface;
    json_t *targets = json_array(), *materials = json_array();
    VEC_EACH (target, workspace->project->targets)
        json_array_append_new(targets, json_string((*target)->name));
    VEC_EACH (material, output->materials)
        json_array_append_new(materials,
                              json_pack("{s:o, s:s}", "name", json_from_text(material->name),
                                        "file", material->file));
    json_t *manifest = json_pack("{s:i, s:s, s:o, s:o}", "format", FORMAT_VERSION, "layout_hash",
                                 hash_hex(reflect_layout_hash(interface)).text, "targets", targets,
                                 "materials", materials);
    if (extra)
        json_object_update_new(manifest, extra);
    output_write(output, "interface.json",
                 json_to_text(output->arena, reflect_interface(interface, workspace->project)));
    output_write(output, "manifest.json", json_to_text(output->arena, manifest));
    if (!output->failed)
        sweep_output(output->folder, &output->wanted);
}
