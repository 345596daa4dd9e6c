#include "output/output.h"

#include "base/fs.h"
#include "base/lock.h"
#include "base/path.h"
#include "output/json_read.h"
#include "output/json_write.h"
#include "output/reflect.h"
#include "output/sweep.h"

#include <assert.h>

bool output_check_write(Output *output, const char *path, const char *error)
{
    if (error && !output->failed)
        diag_cannot_write(output->diags, path, error);
    output->failed |= error != NULL;
    return !error;
}

Output *output_open(const Workspace *workspace, Cache *cache, Threads *threads,
                    Recompiler recompiler)
{
    Arena *arena = workspace->reader.arena;
    Output *output = NEW(arena, Output);
    *output = (Output){
        .arena = arena,
        .diags = workspace->reader.diags,
        .workspace = workspace,
        .interface = reflect_interface(arena, workspace->generator->interface, workspace->project),
        .cache = cache,
        .threads = threads,
        .recompiler = recompiler,
        .folder = workspace->project->output,
        .wanted = {.arena = arena}};
    if (!output_check_write(output, output->folder, fs_make_folders(output->folder)))
        return NULL;
    output->real_folder = fs_real_path(arena, output->folder);
    output->lock = lock_or_wait(output->diags, output->folder, true);
    output->receipt = receipt_open(arena, cache, output->real_folder);
    output->swept = receipt_swept(output->receipt);
    output->shaders = shaders_open(arena, workspace->project, cache, threads);
    if (output->swept)
        shaders_expect(output->shaders, output->swept->modules);
    else
        shaders_list(output->shaders);
    return output;
}

void output_close(Output *output)
{
    if (!output)
        return;
    formers_take(output->arena, &output->formers, output->threads, &(Names){0});
    shaders_close(output->shaders);
    receipt_save(output->receipt);
    cache_sync(output->cache);
    fs_unlock(output->lock);
}

void output_write(Output *output, const char *path, Str content)
{
    Arena *scratch = arena_create();
    const char *full = path_join(scratch, output->folder, path);
    bool written = false;
    assert(!path_is_absolute(path) && !strstr(path, "../"));
    map_add(&output->wanted, str_from(path));
    if (!output->failed &&
        output_check_write(output, full, fs_make_folders(path_folder(scratch, full))))
        output_check_write(output, full, fs_update(full, content, &written));
    output->files_written += written;
    arena_destroy(scratch);
}

static bool end_shaders(Output *output, ShaderCheck *check, int64_t *newest_ns)
{
    ShaderOutcome outcome = shaders_check_end(check);
    *newest_ns = outcome.newest_ns;
    output->files_written += outcome.written;
    output_check_write(output, outcome.path, outcome.error);
    return !outcome.lost || output->failed;
}

bool output_mend_shaders(Output *output, const Built *built, const char *file)
{
    int64_t trusted = receipt_voucher(output->receipt, file).shaders_before, newest_ns;
    return output->failed ||
           end_shaders(output, shaders_check(output->shaders, built, trusted), &newest_ns);
}

struct Addition {
    Output *output;
    const Built *built;
    const char *file;
    Hash former; /* of the JSON that is there */
    Chore comparing;
    ShaderCheck *shaders; /* NULL after a write has failed */
};

static void compare_json(void *context, size_t index)
{
    (void)index;
    Addition *addition = context;
    Arena *scratch = arena_create();
    const char *path = path_join(scratch, addition->output->folder, addition->file);
    addition->former = fs_hash(path);
    arena_destroy(scratch);
}

Addition *output_add(Output *output, const Built *built)
{
    const char *file = material_json_path(output->arena, built->item->name);
    Voucher voucher = receipt_voucher(output->receipt, file);
    Addition *addition = NEW(output->arena, Addition);
    *addition = (Addition){
        output, built, file, voucher.json,
        .comparing = {.run = compare_json, .context = addition, .count = !voucher.settled}};
    threads_start(output->threads, &addition->comparing);
    if (!output->failed)
        addition->shaders = shaders_check(output->shaders, built, voucher.shaders_before);
    return addition;
}

bool output_add_is_ready(const Addition *addition)
{
    return threads_done(addition->output->threads, &addition->comparing) &&
           (!addition->shaders || shaders_check_is_done(addition->shaders));
}

bool output_add_end(Addition *addition)
{
    Output *output = addition->output;
    const Built *built = addition->built;
    const char *file = addition->file;
    threads_wait(output->threads, &addition->comparing);
    Arena *scratch = arena_create();
    Str json = {0};
    int64_t newest_ns = 0;
    bool unchanged = hash_equal(addition->former, built->json);
    bool ok = (!addition->shaders || end_shaders(output, addition->shaders, &newest_ns)) &&
              (unchanged || cache_get(output->cache, scratch, built_json_key(built->json), &json));
    if (ok && !unchanged) {
        if (output->swept && !hash_equal(addition->former, (Hash){{0}}))
            formers_add(output->arena, &output->formers, output->threads,
                        path_join(scratch, output->folder, file), addition->former);
        output_write(output, file, json);
    }
    if (ok && !output->failed)
        receipt_confirm(output->receipt, file, built->json, newest_ns);
    if (ok) {
        map_add(&output->wanted, str_from(file));
        VEC_PUSH(
            output->arena, output->materials,
            (OutputMaterial){built->item->name, file, built->item, built->json, addition->former});
    }
    arena_destroy(scratch);
    return ok;
}

MaterialReflection *output_peek_material(const Output *output, Arena *arena,
                                         const OutputMaterial *material)
{
    Str text;
    fs_read(arena, path_join(arena, output->folder, material->file), SIZE_MAX, &text);
    return hash_equal(hash_of(text), material->json) ? material_from_json(arena, text) : NULL;
}

bool output_report_changed(Output *output, const OutputMaterial *material)
{
    return diag_fail(output->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_LOST_SHADER,
                     "'%s' changed during the build; build again", material->file);
}

MaterialReflection *output_read_material(Output *output, Arena *arena,
                                         const OutputMaterial *material)
{
    MaterialReflection *reflection = output_peek_material(output, arena, material);
    if (!reflection)
        output_report_changed(output, material);
    return reflection;
}

static void spare_artifacts(Output *output)
{
    map_add(&output->wanted, str_from(HEADER_FILE));
    for (const Target *target = TARGETS; target < TARGETS + TARGET_COUNT; target++)
        map_add(&output->wanted,
                str_from(text_format(output->arena, "%s" PACK_ENDING, target->name)));
}

static void sweep(Output *output)
{
    Hash before = {{0}}, now = {{0}};
    VEC_EACH (material, output->materials) {
        now = hash_mix(now, hash_str(&material->json));
        if (!hash_equal(material->former, (Hash){{0}}))
            before = hash_mix(before, hash_str(&material->former));
    }
    Names former = {0};
    bool known = formers_take(output->arena, &output->formers, output->threads, &former) &&
                 output->swept && hash_equal(before, output->swept->materials);
    Names suspects = shaders_unchecked(output->shaders, known ? &former : NULL);
    /* After an error, the folder may have shaders that no material lists. */
    if (sweep_output(output->folder, &output->wanted, suspects, output->threads) &&
        !output->diags->errors)
        receipt_note_sweep(output->receipt, (Swept){now, shaders_count(output->shaders)});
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
        sweep(output);
}
