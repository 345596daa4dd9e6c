#include "output/artifacts.h"

#include "base/fs.h"
#include "base/path.h"
#include "cache/key.h"
#include "output/header.h"
#include "output/json_write.h"
#include "output/pack/origin.h"
#include "output/pack/pack.h"

/* What packs and the header are made from, besides the materials. */
static Hash hash_settings(Output *output)
{
    Hash hash = hash_of(interface_to_json(output->arena, output->interface));
    Names shared = pack_shared_keywords(output->arena, output->workspace);
    VEC_EACH (keyword, shared)
        hash = hash_mix(hash, str_from(*keyword));
    return hash;
}

static Hash mix_materials(const Output *output, Hash hash)
{
    VEC_EACH (material, output->materials)
        hash = hash_mix(hash, hash_str(&material->json));
    return hash;
}

typedef struct {
    Output *output;
    Arena *arena;
    const char *file, *path;
    Hash key;    /* the cache has the hash of what these inputs gave */
    Str content; /* as it was found */
    size_t size; /* these two are of the file as it is now */
    Hash hash;
    bool made, written;
    const char *error; /* of the write */
} Artifact;

/* Whatever happens next, the file is not stale. */
static Artifact artifact_open(Output *output, const char *file)
{
    map_add(&output->wanted, str_from(file));
    return (Artifact){output, arena_create(), file,
                      .path = path_join(output->arena, output->folder, file)};
}

/* This and artifact_replace may be chores. */
static void artifact_read(Artifact *artifact)
{
    fs_read(artifact->arena, artifact->path, UINT32_MAX, &artifact->content);
    artifact->size = artifact->content.len;
    artifact->hash = hash_of(artifact->content);
}

static bool artifact_is_current(const Artifact *artifact)
{
    Str then;
    return artifact->content.len &&
           cache_get(artifact->output->cache, artifact->arena, artifact->key, &then) &&
           str_equal(then, hash_str(&artifact->hash));
}

/* No content means that it could not be made, and leaves the last good file. */
static void artifact_replace(Artifact *artifact, const Section *content, bool may_write)
{
    if (!content || !section_size(content))
        return;
    Hash hash = hash_of_pieces(section_next_piece, &(SectionReader){.section = content});
    artifact->made = true;
    artifact->written = may_write && !hash_equal(hash, artifact->hash);
    if (artifact->written)
        artifact->error =
            fs_replace_by_pieces(artifact->path, section_size(content), section_next_piece,
                                 &(SectionReader){.section = content});
    artifact->size = section_size(content);
    artifact->hash = hash;
}

/* Gives its entry in the manifest, or NULL when there is no such file. */
static json_t *artifact_close(Artifact *artifact, bool repeatable)
{
    Output *output = artifact->output;
    if (artifact->made && repeatable)
        cache_put_whole(output->cache, artifact->key, hash_str(&artifact->hash), &(CacheKeys){0});
    output->files_written +=
        artifact->written && output_check_write(output, artifact->path, artifact->error);
    json_t *json = artifact->size ? json_pack("{s:s, s:s, s:I}", "file", artifact->file, "hash",
                                              hash_hex(artifact->hash).text, "bytes",
                                              (json_int_t)artifact->size)
                                  : NULL;
    arena_destroy(artifact->arena);
    return json;
}

/* Only gathering its parts needs the main thread. */
typedef struct {
    Artifact artifact;
    ModuleSource source;
    Hash settings;
    PackParts *parts; /* NULL when it is current, or cannot be made */
    bool may_write;
    Chore reading, writing;
} PackFile;

static void read_pack(void *context, size_t index)
{
    (void)index;
    artifact_read(&((PackFile *)context)->artifact);
}

static void write_pack(void *context, size_t index)
{
    (void)index;
    PackFile *pack = context;
    artifact_replace(&pack->artifact, parts_assemble(pack->parts), pack->may_write);
}

static void open_pack(PackFile *pack, Output *output, const Target *target, Hash settings, int jobs)
{
    Artifact artifact =
        artifact_open(output, text_format(output->arena, "%s" PACK_ENDING, target->name));
    *pack = (PackFile){artifact,
                       {.arena = artifact.arena, .output = output, .target = target, .jobs = jobs},
                       settings,
                       .reading = {.run = read_pack, .context = pack, .count = 1}};
    threads_start(output->threads, &pack->reading);
}

static Hash origin_key(const PackFile *pack)
{
    return STEP_KEY(pack_create, "pack origin",
                    hash_mix(pack->settings, hash_str(&pack->artifact.hash)));
}

static void update_pack(PackFile *pack)
{
    ModuleSource *source = &pack->source;
    Output *output = source->output;
    threads_wait(output->threads, &pack->reading);
    VEC_EACH (post, output->workspace->project->post)
        if (post->target == source->target && !(source->tool = post_tool_open(output, post)))
            return;
    Hash inputs = mix_materials(output, pack->settings);
    if (source->tool)
        inputs = hash_mix(inputs, hash_str(&source->tool->identity));
    pack->artifact.key = STEP_KEY(pack_create, pack->artifact.file, inputs);
    if (artifact_is_current(&pack->artifact))
        return;
    source->old_pack = pack->artifact.content;
    /* A tool's results must count as used, so its frames always come from the cache. */
    if (!source->tool && source->old_pack.len)
        cache_get(output->cache, source->arena, origin_key(pack), &source->origin);
    pack->parts = pack_gather(source);
    pack->may_write = !output->failed;
    pack->writing = (Chore){.run = write_pack, .context = pack, .count = pack->parts != NULL};
    threads_start(output->threads, &pack->writing);
}

static void close_pack(PackFile *pack, json_t *packs)
{
    const ModuleSource *source = &pack->source;
    threads_wait(source->output->threads, &pack->writing);
    if (pack->parts && !pack->artifact.made)
        pack_report_too_large(source);
    else if (pack->parts && !source->tool)
        cache_put_whole(source->output->cache, origin_key(pack), origin_encode(pack->parts),
                        &(CacheKeys){0});
    json_object_set_new(packs, source->target->name,
                        artifact_close(&pack->artifact, post_tool_is_steady(source->tool)));
}

static json_t *write_packs(Output *output, Hash settings, int jobs)
{
    enum { MOST_AT_ONCE = 3 }; /* each holds its old bytes, and what is new */
    const Targets *targets = &output->workspace->project->targets;
    size_t at_once = jobs > 1 ? MOST_AT_ONCE : 1, opened = 0, closed = 0;
    PackFile *files = NEW_ARRAY(output->arena, PackFile, targets->count);
    json_t *packs = json_object();
    for (size_t next = 0; next < targets->count; next++) {
        while (closed < next &&
               (next - closed == at_once || threads_done(output->threads, &files[closed].writing)))
            close_pack(&files[closed++], packs);
        for (; opened < targets->count && opened - closed < at_once; opened++)
            open_pack(&files[opened], output, targets->items[opened], settings, jobs);
        update_pack(&files[next]);
    }
    while (closed < targets->count)
        close_pack(&files[closed++], packs);
    return packs;
}

static json_t *write_header(Output *output, Hash settings)
{
    Artifact header = artifact_open(output, HEADER_FILE);
    header.key = STEP_KEY(header_create, HEADER_FILE, mix_materials(output, settings));
    artifact_read(&header);
    Str text = artifact_is_current(&header) ? (Str){0} : header_create(header.arena, output);
    artifact_replace(&header, &(Section){.bytes = {.ptr = (char *)text.ptr, .len = text.len}},
                     !output->failed);
    return artifact_close(&header, true);
}

static void warn_of_idle_post(Output *output)
{
    const Project *project = output->workspace->project;
    if (project->post.count && !(project->emit & EMIT_PACK) && !project->emit_by_flag)
        diag_warning(output->diags, project->post.items[0].pos, ID_POST_UNUSED,
                     "'post' does not run: its results go into packs, and 'emit' has no 'pack'");
}

json_t *artifacts_write(Output *output, int jobs)
{
    const Project *project = output->workspace->project;
    warn_of_idle_post(output);
    if (!(project->emit & (EMIT_PACK | EMIT_HEADER)))
        return NULL;
    json_t *fields = json_object();
    Hash settings = hash_settings(output);
    if (project->emit & EMIT_PACK)
        json_object_set_new(fields, "packs", write_packs(output, settings, jobs));
    if (project->emit & EMIT_HEADER)
        json_object_set_new(fields, "header", write_header(output, settings));
    return fields;
}
