#include "output/output.h"

#include "base/fs.h"
#include "base/lock.h"
#include "base/path.h"
#include "cache/module_key.h"
#include "output/json_read.h"
#include "output/json_write.h"
#include "output/reflect.h"
#include "output/sweep.h"

#include <assert.h>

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
    output->lock = lock_or_wait(output->diags, output->folder, true);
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

bool output_mend_shaders(Output *output, const Built *built, const char *file)
{
    Arena *scratch = arena_create();
    bool ok = add_shaders(output, scratch, built, trusted_time(output, scratch, file));
    arena_destroy(scratch);
    return ok;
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

static void spare_artifacts(Output *output)
{
    map_add(&output->wanted, str_from(HEADER_FILE));
    for (const Target *target = TARGETS; target < TARGETS + TARGET_COUNT; target++)
        map_add(&output->wanted,
                str_from(text_format(output->arena, "%s" PACK_ENDING, target->name)));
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
    output_write(output, INTERFACE_FILE, interface_to_json(output->arena, interface));
    output_write(output, MANIFEST_FILE, json_to_text(output->arena, manifest));
    if (output->diags->errors)
        spare_artifacts(output);
    if (!output->failed && !output->spare_all)
        sweep_output(output->folder, &output->wanted);
}
