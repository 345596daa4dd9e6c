#include "output/shaders.h"

#include "base/digests.h"
#include "base/fs.h"
#include "base/path.h"
#include "cache/module_key.h"

#include <assert.h>

enum { FILES_PER_SLICE = 320, LOCK_COUNT = 256, HEX_LENGTH = 2 * sizeof(Hash), NAME_SIZE = 64 };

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
    Digests modules;                           /* see module_key */
    struct {
        ShaderCheck **items;
        size_t capacity;
    } owners; /* for each of those, the check that sees to it */
    VEC(const ShaderCheck *) checks;
    Mutex *locks[LOCK_COUNT]; /* for writing, by the first byte of a file's hash */

    Chore listing;
    Arena *listing_arena;
    Names listed;
    Digests listed_keys; /* see file_key; a name that is no shader's has the hash of its text */
};

typedef struct {
    const BuiltModule *module;
    size_t target; /* among the project's */
} Shader;

typedef struct {
    size_t written;
    int64_t newest_ns;
    bool lost;
    const Shader *failed; /* NULL when it is the folder that cannot be made */
    const char *error;
} Slice;

struct ShaderCheck {
    ShaderFolder *folder;
    const Built *built;
    int64_t trusted_before;
    Chore chore;
    bool ended, sound; /* sound: each file that it owns is as it should be */

    Hash *keys; /* of those files; see file_key */

    Arena *arena;        /* of the rest, until it ends */
    VEC(Shader) shaders; /* those that it owns */
    Slice *slices;
    VEC(ShaderCheck *) others; /* which own some of its files, and had not ended */
};

/* Stands for the name. */
static Hash file_key(Hash content, Hash ending)
{
    for (size_t i = 0; i < sizeof content.bytes; i++)
        content.bytes[i] ^= ending.bytes[i];
    return content;
}

static void set_listed(ShaderFolder *folder, Names names)
{
    folder->listed = (Names){0};
    folder->listed_keys = (Digests){.arena = folder->listing_arena};
    digests_reserve(&folder->listed_keys, names.count);
    VEC_EACH (name, names) {
        Str text = str_from(*name);
        Hash content,
            key = text.len > HEX_LENGTH && hash_parse((Str){text.ptr, HEX_LENGTH}, &content)
                      ? file_key(content, hash_of(str_from(*name + HEX_LENGTH)))
                      : hash_of(text);
        if (digests_add(&folder->listed_keys, key) == folder->listed.count)
            VEC_PUSH(folder->listing_arena, folder->listed, *name);
    }
}

static void list_folder(void *context, size_t index)
{
    (void)index;
    ShaderFolder *folder = context;
    set_listed(folder, fs_list(folder->listing_arena, folder->path));
}

ShaderFolder *shaders_open(Arena *arena, const Project *project, Cache *cache, Threads *threads)
{
    ShaderFolder *folder = NEW(arena, ShaderFolder);
    *folder = (ShaderFolder){.arena = arena,
                             .project = project,
                             .cache = cache,
                             .threads = threads,
                             .path = path_join(arena, project->output, "shaders"),
                             .modules = {.arena = arena},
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
    for (size_t i = 0; i < LOCK_COUNT; i++)
        folder->locks[i] = mutex_create(arena);
    folder->existed = fs_info(folder->path).kind != FS_ABSENT;
    return folder;
}

void shaders_expect(ShaderFolder *folder, size_t count)
{
    digests_reserve(&folder->modules, count);
}

size_t shaders_count(const ShaderFolder *folder)
{
    return folder->modules.count;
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
                         size_t index)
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
    /* Two modules may come to the same file, so another thread may have written it since. */
    Mutex *lock = folder->locks[file_of(shader)->hash.bytes[0] % LOCK_COUNT];
    bool written;
    mutex_lock(lock);
    slice->error = fs_create(path, text, &written);
    mutex_unlock(lock);
    slice->written += written;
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
    for (size_t i = 0; i < count; i++) {
        names[i] = spell_name(check->folder, &shaders[i], spellings[i]);
        check->keys[first + i] =
            file_key(file_of(&shaders[i])->hash, ending_of(check->folder, &shaders[i])->hash);
    }
    FsInfo infos[FILES_PER_SLICE] = {0};
    if (check->folder->existed)
        fs_info_all(check->folder->path, names, count, infos);
    Arena *arena = arena_create(), *scratch = arena_create();
    CacheReader *reader = NULL;
    for (size_t i = 0; i < count && !slice->lost && !slice->error; i++, arena_reset(scratch)) {
        if (infos[i].changed_ns > slice->newest_ns)
            slice->newest_ns = infos[i].changed_ns;
        if (infos[i].kind == FS_ABSENT ? !(check->folder->project->emit & EMIT_FILES)
                                       : is_intact(check, scratch, &shaders[i], infos[i]))
            continue;
        reader = reader ? reader : cache_reader_open(check->folder->cache, arena);
        write_shader(check, scratch, reader, first + i);
    }
    if (reader)
        cache_reader_close(reader);
    arena_destroy(scratch);
    arena_destroy(arena);
}

/* By its files, since a material that an earlier build left may have others for the same id. */
static Hash module_key(const ShaderFolder *folder, const BuiltModule *module)
{
    Str files = {(const char *)module->files, folder->project->targets.count * sizeof(ModuleFile)};
    return file_key(hash_of(files), folder->endings[module->stage][0].hash);
}

static void claim(ShaderCheck *check, const BuiltModule *module, Hash key)
{
    ShaderFolder *folder = check->folder;
    size_t known = folder->modules.count, number = digests_add(&folder->modules, key);
    if (number == folder->owners.capacity) {
        folder->owners.capacity = folder->modules.capacity;
        folder->owners.items =
            arena_resize(folder->arena, folder->owners.items, number * sizeof(ShaderCheck *),
                         folder->owners.capacity * sizeof(ShaderCheck *));
    }
    ShaderCheck *owner = number < known ? folder->owners.items[number] : NULL;
    if (!owner || (owner->ended && !owner->sound)) {
        folder->owners.items[number] = check;
        for (size_t i = 0; i < folder->project->targets.count; i++)
            if (module->files[i].size)
                check->shaders.items[check->shaders.count++] = (Shader){module, i};
    } else if (owner != check && !owner->ended) {
        VEC_PUSH(check->arena, check->others, owner);
    }
}

/* All of their slots are asked for first, as each is a cache miss. */
static void claim_all(ShaderCheck *check)
{
    const ShaderFolder *folder = check->folder;
    const BuiltModule *modules = check->built->modules.items;
    size_t count = check->built->modules.count;
    check->shaders.items =
        arena_take(check->arena, count * folder->project->targets.count * sizeof(Shader));
    Hash *keys = arena_take(check->arena, count * sizeof(Hash));
    for (size_t i = 0; i < count; i++) {
        keys[i] = module_key(folder, &modules[i]);
        digests_prefetch(&folder->modules, keys[i]);
    }
    for (size_t i = 0; i < count; i++)
        claim(check, &modules[i], keys[i]);
}

ShaderCheck *shaders_check(ShaderFolder *folder, const Built *built, int64_t trusted_before)
{
    ShaderCheck *check = NEW(folder->arena, ShaderCheck);
    *check = (ShaderCheck){folder, built, trusted_before, .arena = arena_create()};
    if (folder->existed || folder->project->emit & EMIT_FILES)
        claim_all(check);
    size_t slices = (check->shaders.count + FILES_PER_SLICE - 1) / FILES_PER_SLICE;
    check->slices = NEW_ARRAY(folder->arena, Slice, slices);
    check->keys = arena_take(folder->arena, check->shaders.count * sizeof(Hash));
    VEC_PUSH(folder->arena, folder->checks, check);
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
        if (slice->newest_ns > outcome.newest_ns)
            outcome.newest_ns = slice->newest_ns;
        outcome.lost |= slice->lost;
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

Names shaders_unchecked(ShaderFolder *folder, const Names *suspects)
{
    if (!suspects)
        shaders_list(folder);
    threads_wait(folder->threads, &folder->listing);
    if (suspects)
        set_listed(folder, *suspects);
    if (!folder->listed.count)
        return (Names){0};
    VEC_EACH (check, folder->checks) {
        for (size_t i = 0; i < (*check)->shaders.count; i++) {
            size_t number = digests_find(&folder->listed_keys, (*check)->keys[i]);
            if (number != SIZE_MAX)
                folder->listed.items[number] = NULL;
        }
    }
    Names names = {0};
    VEC_EACH (name, folder->listed)
        if (*name)
            VEC_PUSH(folder->arena, names, *name);
    return names;
}
