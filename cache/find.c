#include "cache/find.h"

#include "cache/state.h"

Hash cache_stored_key(const Cache *cache, Hash key)
{
    for (size_t i = 0; i < sizeof key.bytes; i++)
        key.bytes[i] ^= cache->toolchain.bytes[i];
    return key;
}

Entry cache_linking(const Cache *cache, Arena *arena, EntryKind kind, const Hash *keys,
                    size_t count)
{
    Hash *links = NEW_ARRAY(arena, Hash, count);
    for (size_t i = 0; i < count; i++)
        links[i] = cache_stored_key(cache, keys[i]);
    return (Entry){.kind = kind, .links = links, .link_count = count};
}

static const Unsaved *find_unsaved(const Cache *cache, Hash key)
{
    const Unsaved *unsaved = unsaved_find(cache->unsaved, key);
    return unsaved ? unsaved : unsaved_find(cache->saving, key);
}

bool cache_has(Cache *cache, Hash key)
{
    mutex_lock(cache->mutex);
    bool here = find_unsaved(cache, key) || overflow_has(&cache->overflow, key) ||
                (cache->store && store_row(cache->store, key));
    mutex_unlock(cache->mutex);
    return here;
}

typedef enum { FOUND_NOTHING, FOUND_DAMAGED, FOUND_WHOLE } Found;

struct CacheReader {
    Cache *cache;
    ZSTD_DCtx *unpacker;
    Store *store; /* its own connection, so that readers do not wait for each other; or NULL */
};

static bool copy_stored(Store *store, Arena *arena, Hash key, Str *bytes)
{
    if (!store || !store_get(store, key, bytes))
        return false;
    bytes->ptr = arena_copy(arena, bytes->ptr, bytes->len);
    store_release(store);
    return true;
}

static Store *borrow_store(Cache *cache)
{
    mutex_lock(cache->mutex);
    Store *store = cache->spare_count ? cache->spare[--cache->spare_count] : NULL;
    mutex_unlock(cache->mutex);
    if (!store) {
        store = store_open(cache->writer->path, false);
        store_run(store, "PRAGMA cache_size = -1024");
    }
    return store;
}

/* Copies into `arena`, so that the costly part needs no mutex. */
static Found look_up(CacheReader *reader, Arena *arena, Hash key, Bundled *item)
{
    Cache *cache = reader->cache;
    Str bytes = {0};
    item->key = key;
    mutex_lock(cache->mutex);
    const Unsaved *unsaved = find_unsaved(cache, key);
    if (unsaved) {
        item->entry = unsaved->entry;
        item->entry.links =
            arena_copy(arena, unsaved->entry.links, unsaved->entry.link_count * sizeof(Hash));
        item->value = (Str){str_dup(arena, unsaved->value), unsaved->value.len};
    }
    bool stored = !unsaved && (overflow_get(&cache->overflow, arena, key, &bytes) ||
                               (!reader->store && copy_stored(cache->store, arena, key, &bytes)));
    mutex_unlock(cache->mutex);
    stored = stored || (!unsaved && copy_stored(reader->store, arena, key, &bytes));
    if (!stored)
        return unsaved ? FOUND_WHOLE : FOUND_NOTHING;
    return entry_open(key, bytes, &item->entry) &&
                   entry_value(arena, reader->unpacker, &item->entry, &item->value)
               ? FOUND_WHOLE
               : FOUND_DAMAGED;
}

bool cache_find(Cache *cache, Arena *arena, Hash key, Bundled *item)
{
    Found found = look_up(&(CacheReader){cache, cache->unpacker, NULL}, arena, key, item);
    if (found == FOUND_DAMAGED)
        diag_warning(cache->diags, (Pos){0}, ID_CACHE_DAMAGED,
                     "the cache has damaged entries; they count as misses");
    return found == FOUND_WHOLE;
}

CacheReader *cache_reader_open(Cache *cache, Arena *arena)
{
    CacheReader reader = {cache, ZSTD_createDCtx(), cache->writer ? borrow_store(cache) : NULL};
    if (reader.store && reader.store->fault) {
        store_close(reader.store);
        reader.store = NULL;
    }
    if (reader.store) /* what is saved meanwhile, cache_read finds through the shared one */
        store_hold(reader.store, true);
    return arena_copy(arena, &reader, sizeof reader);
}

void cache_reader_close(CacheReader *reader)
{
    Cache *cache = reader->cache;
    ZSTD_freeDCtx(reader->unpacker);
    if (reader->store)
        store_hold(reader->store, false);
    mutex_lock(cache->mutex);
    bool kept = reader->store && cache->spare_count < MOST_SPARE;
    if (kept)
        cache->spare[cache->spare_count++] = reader->store;
    mutex_unlock(cache->mutex);
    if (!kept)
        store_close(reader->store);
}

bool cache_read(CacheReader *reader, Arena *arena, Hash key, Str *value)
{
    Bundled item;
    key = cache_stored_key(reader->cache, key);
    /* The shared connection must meet any damage too, or the build would go on saving into it. */
    CacheReader shared = {reader->cache, reader->unpacker, NULL};
    if (look_up(reader, arena, key, &item) != FOUND_WHOLE &&
        (!reader->store || look_up(&shared, arena, key, &item) != FOUND_WHOLE))
        return false;
    *value = item.value;
    return true;
}

int64_t cache_place(CacheReader *reader, Hash key)
{
    return reader->store ? store_row(reader->store, cache_stored_key(reader->cache, key)) : 0;
}

bool cache_read_at(CacheReader *reader, Arena *arena, Hash key, int64_t place, Str *value)
{
    Str bytes;
    Entry entry;
    if (!place || !reader->store || !store_get_row(reader->store, place, &bytes))
        return cache_read(reader, arena, key, value);
    bool whole = entry_open(cache_stored_key(reader->cache, key), bytes, &entry) &&
                 entry_value(arena, reader->unpacker, &entry, value);
    store_release(reader->store);
    return whole || cache_read(reader, arena, key, value);
}
