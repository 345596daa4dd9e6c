#include "output/pack/modules.h"

#include "base/fs.h"
#include "base/os/os.h"
#include "base/path.h"
#include "cache/module_key.h"
#include "interface/target_view.h"
#include "runtime/matgen_pack.h"

typedef struct {
    const ModuleSource *source;
    Arena *arena;
    const OutputMaterial *material;
    PackModule *modules;
    size_t count;
} Fetch;

Hash post_result_key(const PostTool *tool, Hash input)
{
    return STEP_KEY(post_tool_run, "post", hash_mix(tool->identity, hash_str(&input)));
}

static Hash content_key(const Fetch *fetch, const PackModule *module, bool results)
{
    return results ? post_result_key(fetch->source->tool, module->file.hash)
                   : module_file_key(module->spirv, fetch->source->target);
}

static bool is_complete(const Fetch *fetch)
{
    for (size_t i = 0; i < fetch->count; i++)
        if (!fetch->modules[i].content.len)
            return false;
    return true;
}

static bool take_from_cache(const Fetch *fetch, bool results)
{
    Cache *cache = fetch->source->output->cache;
    for (size_t i = 0; i < fetch->count; i++) {
        PackModule *module = &fetch->modules[i];
        Str content;
        if (!module->content.len &&
            cache_get(cache, fetch->arena, content_key(fetch, module, results), &content) &&
            (results || hash_equal(hash_of(content), module->file.hash)))
            module->content = content;
    }
    return is_complete(fetch);
}

static bool take_loose_files(const Fetch *fetch)
{
    for (PackModule *module = fetch->modules; module < fetch->modules + fetch->count; module++) {
        const char *path =
            module_file_path(fetch->arena, &module->file, module->stage, fetch->source->target);
        Str text;
        if (!module->content.len &&
            !fs_read(fetch->arena, path_join(fetch->arena, fetch->source->output->folder, path),
                     module->file.size, &text) &&
            hash_equal(hash_of(text), module->file.hash))
            module->content = text;
    }
    return is_complete(fetch);
}

/* `tool` must be the one that made the old pack: "" for shaders' texts. */
static bool take_from_old_pack(const Fetch *fetch, const char *tool)
{
    matgen_pack pack;
    matgen_material material;
    matgen_module old;
    if (matgen_pack_open(&pack, fetch->source->old_pack.ptr, fetch->source->old_pack.len) ||
        !text_equal(pack.post_tool, tool) ||
        matgen_find_material(&pack, fetch->material->name, &material))
        return false;
    Map lacking = {.arena = fetch->arena};
    for (PackModule *module = fetch->modules; module < fetch->modules + fetch->count; module++)
        if (!module->content.len)
            map_put(&lacking, hash_str(&module->file.hash), module);
    ZSTD_DCtx *context = ZSTD_createDCtx();
    for (uint32_t i = 0; matgen_module_at(&material, i, &old); i++) {
        PackModule *module = map_get(&lacking, KEY_OF(old.hash));
        Str content = {module ? arena_alloc(fetch->arena, old.size) : NULL, old.size};
        if (module && !matgen_decode(&old, context, (char *)content.ptr, content.len) &&
            (*tool || hash_equal(hash_of(content), module->file.hash)))
            module->content = content;
    }
    ZSTD_freeDCtx(context);
    return is_complete(fetch);
}

/* The material's record was a hit, but the cache has since lost some of its shaders. */
static bool compile_again(const Fetch *fetch)
{
    const Recompiler *recompiler = &fetch->source->output->recompiler;
    recompiler->run(recompiler->context, fetch->material->item);
    return take_from_cache(fetch, false);
}

static bool fetch_texts(const Fetch *fetch)
{
    if (take_from_cache(fetch, false) || take_loose_files(fetch) || take_from_old_pack(fetch, "") ||
        (fetch->material->item && compile_again(fetch)))
        return true;
    return !os_interrupted() &&
           diag_fail(fetch->source->output->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_LOST_SHADER,
                     "the %s pack is not updated: a shader of '%s' is in neither the cache nor the "
                     "output; build that material again",
                     fetch->source->target->name, fetch->material->name);
}

static const char *describe_first_user(const Fetch *fetch, const PackModule *module)
{
    const char *name = fetch->material->name;
    const MaterialReflection *material =
        output_read_material(fetch->source->output, fetch->arena, fetch->material);
    if (!material)
        return name;
    VEC_EACH (pass, material->passes) {
        VEC_EACH (variant, pass->variants) {
            const int *modules = variant_modules_for(material, variant, fetch->source->target);
            int used = modules ? modules[module->stage] : NO_MODULE;
            if (used != NO_MODULE && hash_equal(material->modules.items[used].id, module->spirv))
                return text_format(fetch->arena, "pass %s of '%s' with %s", pass->name, name,
                                   variant->keywords.count
                                       ? names_join(fetch->arena, &variant->keywords, " ")
                                       : "no keywords");
        }
    }
    return name;
}

static bool run_tool(const Fetch *fetch)
{
    const ModuleSource *source = fetch->source;
    Fetch texts = *fetch;
    texts.modules = NEW_ARRAY(fetch->arena, PackModule, fetch->count);
    texts.count = 0;
    for (size_t i = 0; i < fetch->count; i++)
        if (!fetch->modules[i].content.len)
            texts.modules[texts.count++] = fetch->modules[i];
    if (!fetch_texts(&texts))
        return false;
    PostRun *runs = NEW_ARRAY(fetch->arena, PostRun, texts.count);
    for (size_t i = 0; i < texts.count; i++)
        runs[i] = (PostRun){.hash = texts.modules[i].file.hash,
                            .stage = texts.modules[i].stage,
                            .input = texts.modules[i].content};
    post_tool_run(source->tool, fetch->arena, runs, texts.count, source->jobs);
    bool quiet = os_interrupted();
    for (size_t i = 0; i < texts.count; i++) {
        if (runs[i].result.len && post_tool_is_steady(source->tool))
            cache_put_part(source->output->cache, post_result_key(source->tool, runs[i].hash),
                           runs[i].result);
        if (runs[i].failure && !quiet)
            diag_error(source->output->diags, source->tool->post->pos, ID_POST,
                       "on the %s %s shader of %s, '%s' %s", source->target->name,
                       stage_name(runs[i].stage), describe_first_user(fetch, &texts.modules[i]),
                       source->tool->post->command.items[0], runs[i].failure);
        quiet |= runs[i].failure != NULL;
    }
    for (size_t i = 0, next = 0; i < fetch->count; i++)
        if (!fetch->modules[i].content.len)
            fetch->modules[i].content = runs[next++].result;
    return is_complete(fetch);
}

bool modules_fetch(const ModuleSource *source, Arena *arena, const OutputMaterial *material,
                   PackModule *modules, size_t count)
{
    Fetch fetch = {source, arena, material, modules, count};
    if (!source->tool)
        return fetch_texts(&fetch);
    /* Only a kept material looks in the old pack, so that --no-cache runs the tool. */
    return take_from_cache(&fetch, true) ||
           (!material->item && take_from_old_pack(&fetch, hash_hex(source->tool->identity).text)) ||
           run_tool(&fetch);
}
