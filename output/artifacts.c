#include "output/artifacts.h"

#include "base/fs.h"
#include "base/path.h"
#include "cache/key.h"
#include "output/header.h"
#include "output/json_write.h"
#include "output/pack/entries.h"
#include "output/pack/pack.h"

/* All that a pack or the header is made from. */
static Hash hash_inputs(Output *output)
{
    Hash hash = hash_of(interface_to_json(output->arena, output->interface));
    Names shared = pack_shared_keywords(output->arena, output->workspace);
    VEC_EACH (keyword, shared)
        hash = hash_mix(hash, str_from(*keyword));
    VEC_EACH (material, output->materials)
        hash = hash_mix(hash, hash_str(&material->json));
    return hash;
}

typedef struct {
    Output *output;
    Arena *arena;
    const char *file;
    Hash key; /* the cache has the hash of what these inputs gave */
    Str content;
    Hash hash; /* of the content */
} Artifact;

/* Reads the file as it is. Whatever happens next, it is not stale. */
static Artifact artifact_open(Output *output, const char *file, Hash key)
{
    Artifact artifact = {output, arena_create(), file, .key = key};
    fs_read(artifact.arena, path_join(artifact.arena, output->folder, file), UINT32_MAX,
            &artifact.content);
    artifact.hash = hash_of(artifact.content);
    map_add(&output->wanted, str_from(file));
    return artifact;
}

static bool artifact_is_current(const Artifact *artifact)
{
    Str then;
    return artifact->content.len &&
           cache_get(artifact->output->cache, artifact->arena, artifact->key, &then) &&
           str_equal(then, hash_str(&artifact->hash));
}

/* Empty content means that it could not be made, and leaves the last good file. */
static void artifact_replace(Artifact *artifact, Str content, bool repeatable)
{
    if (!content.len)
        return;
    Hash hash = hash_of(content);
    if (repeatable)
        cache_put_whole(artifact->output->cache, artifact->key, hash_str(&hash), &(CacheKeys){0});
    if (!hash_equal(hash, artifact->hash))
        output_write(artifact->output, artifact->file, content);
    artifact->content = content;
    artifact->hash = hash;
}

/* Gives its entry in the manifest, or NULL when there is no such file. */
static json_t *artifact_close(Artifact *artifact)
{
    json_t *json = artifact->content.len ? json_pack("{s:s, s:s, s:I}", "file", artifact->file,
                                                     "hash", hash_hex(artifact->hash).text, "bytes",
                                                     (json_int_t)artifact->content.len)
                                         : NULL;
    arena_destroy(artifact->arena);
    return json;
}

static json_t *write_pack(Output *output, const Target *target, Hash inputs, int jobs)
{
    ModuleSource source = {.output = output, .target = target, .jobs = jobs};
    bool ready = true;
    VEC_EACH (post, output->workspace->project->post)
        if (post->target == target)
            ready = (source.tool = post_tool_open(output, post)) != NULL;
    if (source.tool)
        inputs = hash_mix(inputs, hash_str(&source.tool->identity));
    const char *file = text_format(output->arena, "%s" PACK_ENDING, target->name);
    Artifact pack = artifact_open(output, file, STEP_KEY(pack_create, file, inputs));
    source.arena = pack.arena;
    source.old_pack = pack.content;
    if (ready && !artifact_is_current(&pack)) {
        Str content = pack_create(&source);
        artifact_replace(&pack, content, post_tool_is_steady(source.tool));
    }
    return artifact_close(&pack);
}

static json_t *write_header(Output *output, Hash inputs)
{
    Artifact header =
        artifact_open(output, HEADER_FILE, STEP_KEY(header_create, HEADER_FILE, inputs));
    if (!artifact_is_current(&header))
        artifact_replace(&header, header_create(header.arena, output), true);
    return artifact_close(&header);
}

static void warn_of_idle_post(Output *output)
{
    const Project *project = output->workspace->project;
    if (project->post.count && !(project->emit & EMIT_PACK) && !project->emit_by_flag)
        diag_warning(output->diags, project->post.items[0].pos, ID_POST_UNUSED,
                     "'post' does not run: its results go into packs, and 'emit' has no 'pack'");
}

const Str *artifacts_encode(Arena *arena, const Output *output, const MaterialReflection *material)
{
    return output->workspace->project->emit & EMIT_PACK ? entries_encode(arena, output, material)
                                                        : NULL;
}

void artifacts_prepare(Output *output, Hash json, const MaterialReflection *material,
                       const Str *encoded)
{
    if (encoded)
        entries_store(output, json, encoded);
    if (output->workspace->project->emit & EMIT_HEADER)
        header_prepare(output, json, material);
}

json_t *artifacts_write(Output *output, int jobs)
{
    const Project *project = output->workspace->project;
    warn_of_idle_post(output);
    if (!(project->emit & (EMIT_PACK | EMIT_HEADER)))
        return NULL;
    json_t *fields = json_object();
    Hash inputs = hash_inputs(output);
    if (project->emit & EMIT_PACK) {
        json_t *packs = json_object();
        VEC_EACH (target, project->targets)
            json_object_set_new(packs, (*target)->name, write_pack(output, *target, inputs, jobs));
        json_object_set_new(fields, "packs", packs);
    }
    if (project->emit & EMIT_HEADER)
        json_object_set_new(fields, "header", write_header(output, inputs));
    return fields;
}
