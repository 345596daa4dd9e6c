#include "output/sweep.h"

#include "base/fs.h"
#include "base/path.h"
#include "output/json_read.h"
#include "output/names.h"
#include "project/workspace.h"
#include "runtime/matgen_pack.h"

#include <stdatomic.h>

enum { HEX_LENGTH = 32, NAMES_PER_SLICE = 128 };

/* The last part of a name HASH.STAGE.ENDING, or NULL for any other name. */
static const char *hashed_name_ending(const char *name, Hash *hash)
{
    Str rest = str_from(name), hex = str_cut(&rest, '.'), extension = str_cut(&rest, '.');
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (str_is(extension, stage_extension(stage)) && hash_parse(hex, hash))
            return rest.len ? rest.ptr : NULL;
    return NULL;
}

/* An empty one is from a build that was killed between creating and writing it. */
static bool is_our_shader(const char *name, Str content)
{
    Hash hash;
    const char *ending = hashed_name_ending(name, &hash);
    for (const Target *target = TARGETS; target < TARGETS + TARGET_COUNT; target++)
        if (text_equal(ending, target->extension))
            return !content.len || hash_equal(hash_of(content), hash);
    return false;
}

static bool is_our_source(const char *name, Str content)
{
    Hash hash;
    const char *ending = hashed_name_ending(name, &hash);
    return ending && str_in(str_from(ending), "hlsl glsl") &&
           str_find(content, str_from("#pragma shader_stage(")) != SIZE_MAX;
}

/* A copy that the user made of one has a name that is not its slug. */
static bool is_our_material(const char *name, Str content)
{
    Arena *scratch = arena_create();
    const MaterialReflection *material = material_from_json(scratch, content);
    bool ours =
        material && text_equal(name, path_name(material_json_path(scratch, material->name)));
    arena_destroy(scratch);
    return ours;
}

static bool is_our_artifact(const char *name, Str content)
{
    matgen_pack pack;
    if (text_equal(name, HEADER_FILE))
        return str_starts_with(content, HEADER_FIRST_LINE);
    return !matgen_pack_open(&pack, content.ptr, content.len) &&
           str_starts_with(str_from(name), pack.target) &&
           text_equal(name + strlen(pack.target), PACK_ENDING);
}

typedef struct {
    const char *folder;  /* with its slash */
    const char *pattern; /* other files are not even read */
    bool (*is_ours)(const char *name, Str content);
} Place;

static const Place PLACES[] = {
    {"materials/", "*.json", is_our_material}, /* first, for it leads to the others */
    {"shaders/", "*", is_our_shader},
    {"source/", "*", is_our_source},
    {"", "*" PACK_ENDING, is_our_artifact},
    {"", HEADER_FILE, is_our_artifact}};

typedef struct {
    const Place *place;
    const char *path; /* of that folder */
    const Map *wanted;
    Names names; /* one becomes NULL as its file goes */
    atomic_bool failed;
} Sweep;

static bool is_stale(const Sweep *sweep, Arena *scratch, const char *name)
{
    const Place *place = sweep->place;
    if (map_get(sweep->wanted, str_from(text_format(scratch, "%s%s", place->folder, name))) ||
        (strlen(name) > HEX_LENGTH && map_get(sweep->wanted, (Str){name, HEX_LENGTH})))
        return false;
    Str content;
    return str_starts_with(str_from(name), FS_TEMPORARY_PREFIX) ||
           (path_matches(place->pattern, name) &&
            !fs_read(scratch, text_format(scratch, "%s%s", sweep->path, name), SIZE_MAX,
                     &content) &&
            place->is_ours(name, content));
}

static void sweep_slice(void *context, size_t index)
{
    Sweep *sweep = context;
    Arena *scratch = arena_create();
    for (size_t i = index * NAMES_PER_SLICE; i < sweep->names.count && i / NAMES_PER_SLICE == index;
         i++, arena_reset(scratch)) {
        const char *name = sweep->names.items[i];
        if (!is_stale(sweep, scratch, name))
            continue;
        if (fs_remove(text_format(scratch, "%s%s", sweep->path, name)))
            sweep->failed = true;
        else
            sweep->names.items[i] = NULL;
    }
    arena_destroy(scratch);
}

bool sweep_output(const char *folder, const Map *wanted, Names shaders, Threads *threads)
{
    Arena *arena = arena_create();
    bool failed = false;
    for (const Place *place = PLACES; place < PLACES + COUNT_OF(PLACES); place++) {
        const char *path = text_format(arena, "%s/%s", folder, place->folder);
        Sweep sweep = {place, path, wanted,
                       .names = place->is_ours == is_our_shader ? shaders : fs_list(arena, path)};
        threads_run(threads, (Chore){.run = sweep_slice,
                                     .context = &sweep,
                                     .count = 1 + sweep.names.count / NAMES_PER_SLICE});
        failed |= sweep.failed;
        bool emptied = sweep.names.count && *place->folder;
        VEC_EACH (name, sweep.names)
            emptied &= !*name;
        if (emptied)
            fs_remove(path);
    }
    arena_destroy(arena);
    return !failed;
}
