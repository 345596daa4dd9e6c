#include "api/variant_pack.h"

#include "base/fs.h"
#include "base/path.h"
#include "output/json_write.h"
#include "output/pack/entries.h"
#include "output/pack/pack.h"
#include "output/reflect.h"
#include "runtime/matgen_pack.h"
#include "schedule/result.h"

_Static_assert((int)MATGEN_STAGE_COMPUTE == STAGE_COMPUTE, "the loader numbers stages alike");

static const char JSON_FILE[] = "material.json";

/* A tool works in a folder, where its failures also look for the material's JSON. */
static Str pack_with_tool(ModuleSource *source, const PostCommand *post, Str json)
{
    Output *output = source->output;
    const char *error = fs_make_temporary_folder(output->arena, &output->folder);
    if (error) {
        diag_cannot_write(output->diags, "a temporary folder", error);
        return (Str){0};
    }
    output->real_folder = fs_real_path(output->arena, output->folder);
    fs_write(path_join(output->arena, output->folder, JSON_FILE), json);
    source->tool = post_tool_open(output, post);
    Str pack = source->tool ? pack_create(source) : (Str){0};
    fs_remove_tree(output->folder);
    return pack;
}

static Str make_pack(const CompileRun *run, Output *output, const MaterialReflection *material,
                     Str json)
{
    const Project *project = run->workspace->project;
    VEC_PUSH(output->arena, output->materials,
             (OutputMaterial){.name = material->name, .file = JSON_FILE, .json = hash_of(json)});
    entries_store(output, hash_of(json), entries_encode(output->arena, output, material));
    ModuleSource source = {.arena = output->arena,
                           .output = output,
                           .target = project->targets.items[0],
                           .jobs = run->jobs};
    VEC_EACH (post, project->post)
        if (post->target == source.target)
            return pack_with_tool(&source, post, json);
    return pack_create(&source);
}

/* Through the loader, so that they are what an engine would get from a build. */
static bool decode_shaders(Arena *arena, Str bytes, const MaterialJob *job, Answer *answer)
{
    matgen_pack pack;
    matgen_material material;
    matgen_pass pass;
    matgen_variant variant;
    ZSTD_DCtx *context = ZSTD_createDCtx();
    uint32_t index = (uint32_t)(job->variants.items[0].pass - job->item->plan->passes.items);
    bool ok = context && !matgen_pack_open(&pack, bytes.ptr, bytes.len) &&
              matgen_material_at(&pack, 0, &material) && matgen_pass_at(&material, index, &pass) &&
              matgen_variant_at(&pass, 0, &(matgen_mask){{0}}, &variant);
    for (Stage stage = 0; ok && stage < STAGE_COUNT; stage++) {
        matgen_module module;
        if (!matgen_variant_module(&material, &variant, stage, &module))
            continue;
        char *code = arena_alloc(arena, module.size);
        ok = !matgen_decode(&module, context, code, module.size);
        VEC_PUSH(
            arena, answer->shaders,
            (AnswerShader){stage, {code, module.size}, module.constant_count, module.constants});
    }
    ZSTD_freeDCtx(context);
    answer->shaders.count *= ok;
    return ok;
}

/* The cache keeps parts for as long as something that lists them is used. */
static void keep_parts(Cache *cache, MaterialJob *job, Str json)
{
    Hash key = hash_mix(hash_of(json), str_from("variant"));
    if (!cache_get(cache, job->arena, key, &(Str){0}))
        cache_put_whole(cache, key, str_from(""), &job->parts);
}

void variant_pack(const CompileRun *run, MaterialJob *job, Answer *answer)
{
    const Workspace *workspace = run->workspace;
    const Project *project = workspace->project;
    Arena *arena = workspace->reader.arena;
    const MaterialReflection *material = job_reflect(job, workspace);
    Str json = material_to_json(arena, material);
    keep_parts(run->cache, job, json);
    Output output = {.arena = arena,
                     .diags = workspace->reader.diags,
                     .workspace = workspace,
                     .interface =
                         reflect_interface(arena, workspace->generator->interface, project),
                     .cache = run->cache,
                     .folder = project->output};
    Str pack = make_pack(run, &output, material, json);
    if (!pack.len)
        return;
    if (!decode_shaders(arena, pack, job, answer)) {
        diag_fail(output.diags, EXIT_ENVIRONMENT, (Pos){0}, ID_MEMORY, "out of memory");
        return;
    }
    answer->target = project->targets.items[0];
    answer->pack = pack;
    answer->material_json = json;
    answer->interface_json = interface_to_json(arena, output.interface);
    answer->has_stats = true;
    answer->stats = (BuildStats){.materials = 1,
                                 .variants = 1,
                                 .modules = material->modules.count,
                                 .shaderc_calls = run->stats.shaderc_calls,
                                 .cross_compiled = run->stats.cross_compiled};
    VEC_EACH (module, material->modules)
        answer->stats.compiled += digests_find(&run->stats.specialised, module->id) != SIZE_MAX;
}
