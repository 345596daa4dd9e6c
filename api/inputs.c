#include "api/inputs.h"

#include "base/wire.h"
#include "project/discover.h"

static void put_file(Buf *saved, const char *path, Hash hash, bool tracked)
{
    wire_put_str(saved, str_from(path));
    wire_put_hash(saved, hash);
    wire_put_u32(saved, tracked);
}

Str inputs_save(Arena *arena, const Sources *read, bool searched)
{
    Buf saved = {.arena = arena};
    wire_put_u32(&saved, searched);
    VEC_EACH (source, read->all)
        put_file(&saved, (*source)->path, (*source)->hash, false);
    VEC_EACH (file, read->tracked)
        put_file(&saved, file->path, file->hash, true);
    return buf_str(&saved);
}

static bool has_new_material(Arena *arena, const Selection *selection)
{
    Reader quiet = {arena, diags_create(arena, NULL), selection->sources};
    Names paths = selection->paths;
    const Project *project = project_read(&quiet, discover_project(&quiet, &paths),
                                          selection->profile, selection->flags);
    Discovery found = project ? discover_project_materials(&quiet, project) : (Discovery){0};
    VEC_EACH (file, found.files)
        if (!map_get(&quiet.sources->by_path, str_from(file->path)))
            return true;
    return false;
}

bool inputs_changed(Arena *arena, Str saved, const Selection *selection)
{
    Wire wire = {saved, false};
    bool searched = wire_u32(&wire) != 0;
    while (wire.rest.len && !wire.failed) {
        const char *path = str_dup(arena, wire_str(&wire));
        Hash then = wire_hash(&wire);
        if (!hash_equal(then, wire_u32(&wire) ? tracked_hash(path)
                                              : sources_load(selection->sources, path)->hash))
            return true;
    }
    return wire.failed || (searched && has_new_material(arena, selection));
}
