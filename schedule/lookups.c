#include "schedule/lookups.h"

#include "base/path.h"

/* Of a file that the record cannot name. Such a record is never valid. */
static const uint32_t UNKNOWN_FILE = UINT32_MAX;

static uint32_t number_of(const Lookups *lookups, const Source *source)
{
    const uint32_t *number = map_get(&lookups->numbers, KEY_OF(source));
    return !source || source->builtin ? 0 : number ? *number : UNKNOWN_FILE;
}

static const Source *file_numbered(const Lookups *lookups, uint32_t number)
{
    return number && number <= lookups->files.count ? lookups->files.items[number - 1] : NULL;
}

static void add_file(Lookups *lookups, const Source *source)
{
    VEC_PUSH(lookups->arena, lookups->files, source);
    uint32_t number = (uint32_t)lookups->files.count;
    if (number_of(lookups, source) == UNKNOWN_FILE)
        map_put(&lookups->numbers, KEY_OF(source),
                arena_copy(lookups->arena, &number, sizeof number));
}

static uint32_t number_found(Lookups *lookups, const Source *source)
{
    if (number_of(lookups, source) == UNKNOWN_FILE)
        add_file(lookups, source);
    return number_of(lookups, source);
}

Lookups lookups_start(Arena *arena, const Workspace *workspace, const Plan *plan)
{
    Lookups lookups = {arena, workspace, .numbers = {.arena = arena}};
    add_file(&lookups, workspace->project->source);
    VEC_EACH (file, workspace->setting_files)
        add_file(&lookups, *file);
    VEC_EACH (file, plan->material->files)
        add_file(&lookups, *file);
    if (plan->lender)
        VEC_EACH (file, plan->lender->files)
            add_file(&lookups, *file);
    return lookups;
}

/* The file's own name counts because of __FILE__, and its path where debug shaders show that. */
static Hash answer(const Lookups *lookups, const Source *found)
{
    if (!found)
        return (Hash){{0}};
    const Project *project = lookups->workspace->project;
    const char *shown =
        project->debug ? path_within(project->root, found->path) : path_name(found->path);
    return hash_mix(found->hash, str_from(shown ? shown : found->path));
}

void lookups_put(Lookups *lookups, const Includes *includes, Buf *record)
{
    wire_put_u32(record, (uint32_t)includes->lookups.count);
    VEC_EACH (lookup, includes->lookups) {
        wire_put_u32(record, number_of(lookups, lookup->from));
        wire_put_str(record, str_from(lookup->name));
        wire_put_u32(record, number_found(lookups, lookup->found));
        wire_put_hash(record, answer(lookups, lookup->found));
    }
}

const char *lookups_check(Lookups *lookups, Wire *record)
{
    Arena *arena = lookups->arena;
    const Workspace *workspace = lookups->workspace;
    Includes *includes =
        includes_create(arena, workspace->reader.sources, &workspace->project->include_dirs);
    const char *change = NULL;
    for (uint32_t count = wire_u32(record); count && !record->failed; count--) {
        const Source *from = file_numbered(lookups, wire_u32(record));
        const char *name = str_dup(arena, wire_str(record));
        uint32_t number = wire_u32(record);
        const Source *found = from ? includes_find(includes, from, name) : NULL;
        Hash then = wire_hash(record), now = answer(lookups, found);
        lookups->answers = hash_mix(lookups->answers, hash_str(&now));
        bool same = number_found(lookups, found) == number && hash_equal(then, now) && from;
        if (same || change)
            continue;
        change =
            found ? text_format(arena, "'%s' %s", found->path, number ? "changed" : "has appeared")
                  : text_format(arena, "'%s' is gone", name);
    }
    return change;
}

void lookups_put_pos(const Lookups *lookups, Pos pos, Buf *record)
{
    uint32_t number = number_of(lookups, pos.source);
    wire_put_u32(record, number);
    wire_put_hash(record, number ? pos.source->hash : (Hash){{0}});
    wire_put_u32(record, pos.offset);
}

bool lookups_get_pos(const Lookups *lookups, Wire *record, Pos *pos)
{
    uint32_t number = wire_u32(record);
    Hash then = wire_hash(record);
    *pos = (Pos){file_numbered(lookups, number), wire_u32(record)};
    return !number || (pos->source && hash_equal(then, pos->source->hash));
}
