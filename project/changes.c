#include "project/changes.h"

#include "project/discover.h"

static void note_change(Changes *changes, const char *path, Hash now)
{
    changes->count++;
    changes->state = hash_mix(hash_mix(changes->state, str_from(path)), hash_str(&now));
}

static void compare(Changes *changes, const Sources *then, Sources *now, const char *path)
{
    const Source *before = map_get(&then->by_path, str_from(path));
    const Source *after = sources_load(now, path);
    if (!before || !hash_equal(before->hash, after->hash))
        note_change(changes, path, after->hash);
}

Changes changes_find(const Workspace *workspace, Names paths)
{
    Arena *arena = arena_create();
    const Sources *then = workspace->reader.sources;
    Reader quiet = {arena, diags_create(arena, NULL), sources_create(arena)};
    Changes changes = {0};
    VEC_EACH (source, then->all)
        compare(&changes, then, quiet.sources, (*source)->path);
    VEC_EACH (file, then->tracked) {
        Hash now = tracked_hash(file->path);
        if (!hash_equal(now, file->hash))
            note_change(&changes, file->path, now);
    }

    const char *project = discover_project(&quiet, &paths);
    Discovery found = discover_paths(&quiet, &paths);
    if (!paths.count || workspace->searched_project) {
        Discovery all = discover_project_materials(&quiet, workspace->project);
        VEC_EACH (file, all.files)
            VEC_PUSH(arena, found.files, *file);
    }
    if (project)
        VEC_PUSH(arena, found.files, (MaterialFile){.path = project});
    VEC_EACH (file, found.files)
        if (!map_get(&then->by_path, str_from(file->path)))
            compare(&changes, then, quiet.sources, file->path);
    arena_destroy(arena);
    return changes;
}
