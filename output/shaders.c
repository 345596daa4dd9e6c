#include "output/shaders.h"

#include "base/digests.h"
#include "base/fs.h"
#include "base/path.h"
#include "cache/module_key.h"

#include <assert.h>

enum {
    FILES_PER_SLICE = 256,
    NAMES_PER_SLICE = 8192,
    HEX_LENGTH = 2 * sizeof(Hash),
    NAME_SIZE = 64
};

/* What follows the hash in a file's name. */
typedef struct {
    Str text;
    Hash hash;
} Ending;

struct ShaderFolder {
    Arena *arena;
    const Project *project;
    Cache *cache;
    Threads *threads;
    const char *path;
    bool existed;                              /* when it was opened */
    Ending endings[STAGE_COUNT][TARGET_COUNT]; /* by the project's targets */
    Digests files;                             /* see file_key */
    struct {
        ShaderCheck **items;
        size_t capacity;
    } owners; /* for each of those, the check that sees to it */

    bool some_absent; /* of those files, when they were checked */

    Chore listing;
    Arena *listing_arena;
    Names listed;
};

typedef struct {
    const BuiltModule *module;
    size_t target; /* among the project's */
} Shader;

typedef struct {
    size_t written;
    bool lost, some_absent;
    const Shader *failed; /* NULL when it is the folder that cannot be made */
    const char *error;
} Slice;

struct ShaderCheck {
    ShaderFolder *folder;
    const Built *built;
    int64_t trusted_before;
    Chore chore;
    bool ended, sound; /* sound: each file that it owns is as it should be */

    Arena *arena;        /* of the rest, until it ends */
    VEC(Shader) shaders; /* those that it owns */
    Slice *slices;
    VEC(ShaderCheck *) others; /* which own some of its files, and had not ended */
};

static void list_folder(void *context, size_t index)
{
    (void)index;
    ShaderFolder *folder = context;
    folder->listed = fs_list(folder->listing_arena, folder->path);
}

ShaderFolder *shaders_open(Arena *arena, const Project *project, Cache *cache, Threads *threads)
{
    ShaderFolder *folder = NEW(arena, ShaderFolder);
    *folder = (ShaderFolder){.arena = arena,
                             .project = project,
                             .cache = cache,
                             .threads = threads,
                             .path = path_join(arena, project->output, "shaders"),
                             .files = {.arena = arena},
                             .listing_arena = arena_create_in(arena)};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (size_t i = 0; i < project->targets.count; i++) {
            const char *path =
                module_file_path(arena, &(ModuleFile){0}, stage, project->targets.items[i]);
            Str text = str_from(path_name(path) + HEX_LENGTH);
            assert(HEX_LENGTH + text.len < NAME_SIZE);
            folder->endings[stage][i] = (Ending){text, hash_of(text)};
        }
    }
    folder->existed = fs_info(folder->path).kind != FS_ABSENT;
    return folder;
}

void shaders_expect(ShaderFolder *folder, size_t count)
{
    digests_reserve(&folder->files, count);
}

size_t shaders_count(const ShaderFolder *folder)
{
    return folder->files.count;
}

void shaders_list(ShaderFolder *folder)
{
    if (folder->listing.run)
        return;
    folder->listing = (Chore){.run = list_folder, .context = folder, .count = folder->existed};
    threads_start(folder->threads, &folder->listing);
}

void shaders_close(ShaderFolder *folder)
{
    threads_wait(folder->threads, &folder->listing);
}

static const ModuleFile *file_of(const Shader *shader)
{
    return &shader->module->files[shader->target];
}

static const Ending *ending_of(const ShaderFolder *folder, const Shader *shader)
{
    return &folder->endings[shader->module->stage][shader->target];
}

/* Stands for the name, which is too costly to spell on the main thread. */
static Hash file_key(Hash content, Hash ending)
{
    for (size_t i = 0; i < sizeof content.bytes; i++)
        content.bytes[i] ^= ending.bytes[i];
    return content;
}

static Hash key_of(const ShaderFolder *folder, const Shader *shader)
{
    return file_key(file_of(shader)->hash, ending_of(folder, shader)->hash);
}

static const char *spell_name(const ShaderFolder *folder, const Shader *shader,
                              char name[NAME_SIZE])
{
    Str ending = ending_of(folder, shader)->text;
    memcpy(name, hash_hex(file_of(shader)->hash).text, HEX_LENGTH);
    memcpy(name + HEX_LENGTH, ending.ptr, ending.len + 1);
    return name;
}

static const char *path_of(Arena *arena, const ShaderFolder *folder, const Shader *shader)
{
    char name[NAME_SIZE];
    return path_join(arena, folder->path, spell_name(folder, shader, name));
}

static bool is_intact(const ShaderCheck *check, Arena *scratch, const Shader *shader, FsInfo info)
{
    const ModuleFile *file = file_of(shader);
    Str content;
    return info.kind == FS_FILE && info.size == file->size &&
           (info.changed_ns < check->trusted_before ||
            (!fs_read(scratch, path_of(scratch, check->folder, shader), file->size, &content) &&
             hash_equal(hash_of(content), file->hash)));
}

static void write_shader(const ShaderCheck *check, Arena *scratch, CacheReader *reader,
                         size_t index, bool replace)
{
    const ShaderFolder *folder = check->folder;
    const Shader *shader = &check->shaders.items[index];
    Slice *slice = &check->slices[index / FILES_PER_SLICE];
    Hash key =
        module_file_key(shader->module->spirv, folder->project->targets.items[shader->target]);
    Str text;
    slice->lost = !cache_read(reader, scratch, key, &text) ||
                  !hash_equal(hash_of(text), file_of(shader)->hash);
    if (slice->lost || (!slice->written && (slice->error = fs_make_folders(folder->path))))
        return;
    slice->failed = shader;
    const char *path = path_of(scratch, folder, shader);
    slice->error = replace ? fs_update(path, text, NULL) : fs_write(path, text);
    slice->written += !slice->error;
}

static void check_slice(void *context, size_t index)
{
    const ShaderCheck *check = context;
    Slice *slice = &check->slices[index];
    size_t first = index * FILES_PER_SLICE, count = check->shaders.count - first;
    count = count < FILES_PER_SLICE ? count : FILES_PER_SLICE;
    const Shader *shaders = check->shaders.items + first;
    char spellings[FILES_PER_SLICE][NAME_SIZE];
    const char *names[FILES_PER_SLICE] = {0};
    for (size_t i = 0; i < count; i++)
        names[i] = spell_name(check->folder, &shaders[i], spellings[i]);
    FsInfo infos[FILES_PER_SLICE] = {0};
    if (check->folder->existed)
        fs_info_all(check->folder->path, names, count, infos);
    Arena *arena = arena_create(), *scratch = arena_create();
    CacheReader *reader = NULL;
    for (size_t i = 0; i < count && !slice->lost && !slice->error; i++, arena_reset(scratch)) {
        bool exists = infos[i].kind != FS_ABSENT;
        slice->some_absent |= !exists;
        if (exists ? is_intact(check, scratch, &shaders[i], infos[i])
                   : !(check->folder->project->emit & EMIT_FILES))
            continue;
        reader = reader ? reader : cache_reader_open(check->folder->cache, arena);
        write_shader(check, scratch, reader, first + i, exists);
    }
    if (reader)
        cache_reader_close(reader);
    arena_destroy(scratch);
    arena_destroy(arena);
}

static void claim(ShaderCheck *check, Shader shader)
{
    ShaderFolder *folder = check->folder;
    size_t known = folder->files.count,
           number = digests_add(&folder->files, key_of(folder, &shader));
    if (number == folder->owners.capacity) {
        folder->owners.capacity = folder->files.capacity;
        folder->owners.items =
            arena_resize(folder->arena, folder->owners.items, number * sizeof(ShaderCheck *),
                         folder->owners.capacity * sizeof(ShaderCheck *));
    }
    ShaderCheck *owner = number < known ? folder->owners.items[number] : NULL;
    if (!owner || (owner->ended && !owner->sound)) {
        folder->owners.items[number] = check;
        VEC_PUSH(check->arena, check->shaders, shader);
    } else if (owner != check && !owner->ended) {
        VEC_PUSH(check->arena, check->others, owner);
    }
}

/* All of their slots are asked for first, as each is a cache miss. */
static void claim_all(ShaderCheck *check)
{
    const ShaderFolder *folder = check->folder;
    VEC(Shader) all = {0};
    VEC_EACH (module, check->built->modules) {
        for (size_t i = 0; i < folder->project->targets.count; i++) {
            Shader shader = {module, i};
            if (!module->files[i].size)
                continue;
            digests_prefetch(&folder->files, key_of(folder, &shader));
            VEC_PUSH(check->arena, all, shader);
        }
    }
    VEC_EACH (shader, all)
        claim(check, *shader);
}

ShaderCheck *shaders_check(ShaderFolder *folder, const Built *built, int64_t trusted_before)
{
    ShaderCheck *check = NEW(folder->arena, ShaderCheck);
    *check = (ShaderCheck){folder, built, trusted_before, .arena = arena_create()};
    if (folder->existed || folder->project->emit & EMIT_FILES)
        claim_all(check);
    size_t slices = (check->shaders.count + FILES_PER_SLICE - 1) / FILES_PER_SLICE;
    check->slices = NEW_ARRAY(folder->arena, Slice, slices);
    check->chore = (Chore){.run = check_slice, .context = check, .count = slices};
    threads_start(folder->threads, &check->chore);
    return check;
}

bool shaders_check_is_done(const ShaderCheck *check)
{
    return threads_done(check->folder->threads, &check->chore);
}

/* Of the files that it owns. */
static ShaderOutcome wait_for(ShaderCheck *check)
{
    ShaderFolder *folder = check->folder;
    ShaderOutcome outcome = {0};
    if (!check->ended)
        threads_wait(folder->threads, &check->chore);
    for (const Slice *slice = check->slices; slice < check->slices + check->chore.count; slice++) {
        outcome.written += slice->written;
        outcome.lost |= slice->lost;
        folder->some_absent |= slice->some_absent || slice->lost || slice->error;
        outcome.error = outcome.error ? outcome.error : slice->error;
    }
    check->sound = !outcome.lost && !outcome.error;
    check->ended = true;
    return outcome;
}

ShaderOutcome shaders_check_end(ShaderCheck *check)
{
    assert(check->arena);
    ShaderFolder *folder = check->folder;
    ShaderOutcome outcome = wait_for(check);
    for (const Slice *slice = check->slices; outcome.error && !outcome.path; slice++)
        if (slice->error)
            outcome.path =
                slice->failed ? path_of(folder->arena, folder, slice->failed) : folder->path;
    bool let_down = false;
    VEC_EACH (other, check->others) {
        if (!(*other)->ended)
            wait_for(*other);
        let_down |= !(*other)->sound;
    }
    arena_destroy(check->arena);
    check->arena = NULL;
    if (!let_down || !check->sound)
        return outcome;
    /* This time it owns the files that the other left. */
    ShaderOutcome again =
        shaders_check_end(shaders_check(folder, check->built, check->trusted_before));
    again.written += outcome.written;
    return again;
}

static bool was_checked(const ShaderFolder *folder, const char *name)
{
    size_t length = strlen(name);
    Hash content;
    return length > HEX_LENGTH && hash_parse((Str){name, HEX_LENGTH}, &content) &&
           digests_find(&folder->files, file_key(content, hash_of((Str){name + HEX_LENGTH,
                                                                        length - HEX_LENGTH}))) !=
               SIZE_MAX;
}

static void forget_checked(void *context, size_t index)
{
    ShaderFolder *folder = context;
    Names *names = &folder->listed;
    for (size_t i = index * NAMES_PER_SLICE; i < names->count && i / NAMES_PER_SLICE == index; i++)
        if (was_checked(folder, names->items[i]))
            names->items[i] = NULL;
}

Names shaders_unchecked(ShaderFolder *folder, const Names *suspects)
{
    if (!suspects)
        shaders_list(folder);
    threads_wait(folder->threads, &folder->listing);
    if (suspects)
        folder->listed = *suspects;
    else if (!folder->some_absent && folder->listed.count == folder->files.count)
        return (Names){0};
    threads_run(folder->threads, (Chore){.run = forget_checked,
                                         .context = folder,
                                         .count = 1 + folder->listed.count / NAMES_PER_SLICE});
    Names names = {0};
    VEC_EACH (name, folder->listed)
        if (*name)
            VEC_PUSH(folder->arena, names, *name);
    folder->listed = names;
    return names;
}
