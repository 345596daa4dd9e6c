#include "cache/upkeep.h"

#include "base/fs.h"
#include "base/map.h"

#include <stdlib.h>

/* Builds that wait to write must get their turn. */
enum { TRANSACTION_BYTES = 8 << 20 };

static Hash column_key(sqlite3_stmt *row)
{
    Hash key = {{0}};
    Str bytes = store_column(row, 0);
    if (bytes.len == sizeof key.bytes)
        memcpy(key.bytes, bytes.ptr, bytes.len);
    return key;
}

uint64_t upkeep_count(Store *store)
{
    return (uint64_t)store_number(store, "SELECT count(*) FROM entries");
}

/* `into` may be NULL. */
static Census read_all(Store *from, Store *into)
{
    Census census = {0};
    sqlite3_stmt *row = store_prepare(from, "SELECT key, data, max(made, coalesce(used, 0)) "
                                            "FROM entries LEFT JOIN uses USING (key)");
    while (!(into && into->fault) && store_step(from, row)) {
        Hash key = column_key(row);
        Str bytes = store_column(row, 1);
        bool whole = entry_open(key, bytes, &(Entry){0});
        census.entries += whole;
        census.damaged += !whole;
        if (!whole || !into)
            continue;
        store_put(into, key, bytes, sqlite3_column_int64(row, 2));
        if (into->transaction_bytes > TRANSACTION_BYTES && store_commit(into))
            store_begin(into);
    }
    sqlite3_finalize(row);
    return census;
}

Census upkeep_verify(Store *store)
{
    Census census = read_all(store, NULL);
    sqlite3_stmt *row = store_prepare(store, "PRAGMA integrity_check(1)");
    if (store_step(store, row) && !str_is(store_column(row, 0), "ok"))
        store_fail(store, STORE_DAMAGED, "it fails SQLite's integrity check");
    sqlite3_finalize(row);
    return census;
}

Census upkeep_merge(Store *into, Store *from)
{
    store_begin(into);
    Census census = read_all(from, into);
    store_commit(into);
    return census;
}

typedef struct {
    int64_t row, used;
    bool is_root;
} Age;

typedef VEC(Age *) Ages;

/* A root goes before its parts, since it is of no use without them and they are without it. */
static int compare_ages(const void *left, const void *right)
{
    const Age *a = *(Age *const *)left, *b = *(Age *const *)right;
    if (a->used != b->used)
        return a->used < b->used ? -1 : 1;
    if (a->is_root != b->is_root)
        return a->is_root ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void use_at(Age *age, int64_t date)
{
    if (age && age->used < date)
        age->used = date;
}

static Ages oldest_first(Arena *arena, Store *store)
{
    Ages ages = {0};
    Map by_key = {.arena = arena};
    sqlite3_stmt *row = store_prepare(store, "SELECT key, rowid, made FROM entries");
    while (store_step(store, row)) {
        Age age = {sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2), false};
        VEC_PUSH(arena, ages, arena_copy(arena, &age, sizeof age));
        map_put(&by_key, store_column(row, 0), ages.items[ages.count - 1]);
    }
    sqlite3_finalize(row);
    row = store_prepare(store, "SELECT key, data, used FROM uses CROSS JOIN entries USING (key)");
    while (store_step(store, row)) {
        Age *root = map_get(&by_key, store_column(row, 0));
        int64_t used = sqlite3_column_int64(row, 2);
        Entry entry;
        if (!root || !entry_open(column_key(row), store_column(row, 1), &entry))
            continue;
        root->is_root = true;
        use_at(root, used);
        for (size_t i = 0; i < entry.link_count; i++)
            use_at(map_get(&by_key, hash_str(&entry.links[i])), used);
    }
    sqlite3_finalize(row);
    if (ages.count > 1)
        qsort(ages.items, ages.count, sizeof *ages.items, compare_ages);
    return ages;
}

Collection upkeep_collect(Store *store, uint64_t size, int64_t date)
{
    enum { MEASURE_EVERY = 8 };
    Collection done = {0};
    Arena *arena = arena_create();
    Ages ages = oldest_first(arena, store);
    sqlite3_stmt *remove = store_prepare(store, "DELETE FROM entries WHERE rowid = ?");
    store_begin(store);
    VEC_EACH (age, ages) {
        bool measure =
            (*age)->is_root || done.removed % MEASURE_EVERY == 0 || (*age)->used != done.newest;
        if (store->fault || ((*age)->used >= date && measure && store_size(store) <= size))
            break;
        sqlite3_bind_int64(remove, 1, (*age)->row);
        store_step(store, remove);
        done = (Collection){done.removed + 1, (*age)->used};
    }
    sqlite3_finalize(remove);
    store_run(store, "DELETE FROM uses WHERE key NOT IN (SELECT key FROM entries)");
    if (!store_commit(store))
        done = (Collection){0};
    store_run(store, "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
    arena_destroy(arena);
    return done;
}

Store *upkeep_rebuild(Store *store)
{
    Arena *arena = arena_create();
    const char *path = str_dup(arena, str_from(store->path)),
               *aside = text_format(arena, "%s.damaged", path);
    store_close(store);
    const char *error = fs_rename(path, aside);
    if (!error) {
        fs_remove(text_format(arena, "%s-wal", path));
        fs_remove(text_format(arena, "%s-shm", path));
    }
    store = store_open(path, true);
    if (!error) {
        Store *old = store_open(aside, false);
        bool ours = old->db != NULL;
        upkeep_merge(store, old);
        store_close(old);
        if (ours)
            fs_remove(aside);
    }
    arena_destroy(arena);
    return store;
}
