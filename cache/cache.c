#include "cache/cache.h"

#include "base/fs.h"
#include "base/library.h"
#include "base/lock.h"
#include "base/os/os.h"
#include "base/path.h"
#include "cache/state.h"
#include "cache/upkeep.h"

#include <time.h>

enum { USE_SECONDS = 3600 }; /* a use is recorded once an hour, so a warm build writes nothing */

static const char *path_of(Cache *cache, const char *file)
{
    return path_join(cache->arena, cache->settings.folder, file);
}

Cache *cache_open(const CacheSettings *settings, Diags *diags)
{
    Arena *arena = arena_create();
    Cache *cache = NEW(arena, Cache);
    *cache = (Cache){.arena = arena,
                     .scratch = arena_create(),
                     .diags = diags,
                     .settings = *settings,
                     .toolchain = library_identity("spirv SPIRV shaderc glslang"),
                     .packer = ZSTD_createCCtx(),
                     .unpacker = ZSTD_createDCtx(),
                     .mutex = mutex_create(arena),
                     .unsaved = unsaved_create(),
                     .saving = unsaved_create(),
                     .most_unsaved = UNSAVED_BYTES * (1 + (size_t)os_core_count() / 4),
                     .overflow = overflow_create(arena),
                     .lock = -1,
                     .opened = (int64_t)time(NULL)};
    if (settings->folder) {
        fs_make_folders(settings->folder);
        cache->lock = lock_or_wait(diags, path_of(cache, STORE_LOCK_FILE), false);
        cache->store = store_open(path_of(cache, STORE_FILE), true);
        /* That it cannot be written matters only once there is something to write. */
        if (cache->store->fault != STORE_FAILED)
            cache_report_fault(cache);
        if (cache->store->is_new)
            cache->put_bits = arena_alloc(arena, PUT_BITS / 8);
    }
    if (settings->remote.url)
        cache->remote = remote_create(&settings->remote, diags, cache_receive, cache);
    return cache;
}

void cache_use_threads(Cache *cache, Threads *threads)
{
    cache->threads = threads;
    if (!threads || !cache->store || cache->store->fault)
        return;
    cache->writer = store_open(cache->store->path, true);
    store_run(cache->store, "PRAGMA cache_size = -1024"); /* each save empties it anyway */
}

static void record_uses(Cache *cache, int64_t unless_since)
{
    size_t stale = 0;
    store_hold(cache->store, true);
    while (stale < cache->used.count &&
           store_last_use(cache->store, cache->used.items[stale]) >= unless_since)
        stale++;
    store_hold(cache->store, false);
    if (stale == cache->used.count)
        return;
    int64_t date = (int64_t)time(NULL);
    store_begin(cache->store);
    VEC_EACH (key, cache->used)
        store_use(cache->store, *key, date);
    store_commit(cache->store);
}

static void replace_damaged(Cache *cache)
{
    Store *store = cache->store = upkeep_rebuild(cache->store);
    store_begin(store);
    VEC_EACH (key, cache->overflow.keys) {
        Str bytes;
        if (overflow_get(&cache->overflow, cache->scratch, *key, &bytes))
            store_put(store, *key, bytes, cache->opened);
        arena_reset(cache->scratch);
    }
    store_commit(store);
    cache->reported = STORE_OK;
}

static void shrink(Cache *cache)
{
    uint64_t limit = cache->settings.max_size;
    record_uses(cache, INT64_MAX);
    /* Well below the limit, so that the next builds need not do it again. */
    if (upkeep_collect(cache->store, limit - limit / 5, 0).newest >= cache->opened)
        diag_warning(cache->diags, (Pos){0}, ID_CACHE_SIZE,
                     "the cache's 'max_size' of %s is too small to keep all of this build",
                     cache_size_text(cache->arena, limit));
}

/* Removing entries could fail a build that is under way, so it falls to the last one to leave. */
static void tidy_store(Cache *cache)
{
    record_uses(cache, cache->opened - USE_SECONDS);
    bool damaged = cache->store->fault == STORE_DAMAGED,
         full = cache->grew && cache->settings.max_size &&
                store_size(cache->store) > cache->settings.max_size;
    if (damaged)
        cache_report_fault(cache);
    if ((!damaged && !full) || os_interrupted())
        return;
    bool taken;
    fs_unlock(cache->lock);
    cache->lock = fs_lock_file(path_of(cache, STORE_LOCK_FILE), FS_LOCK_ALONE_NOW, &taken);
    if (taken)
        return;
    if (damaged)
        replace_damaged(cache);
    else
        shrink(cache);
    cache_report_fault(cache);
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    cache_save(cache);
    store_close(cache->writer);
    while (cache->spare_count)
        store_close(cache->spare[--cache->spare_count]);
    if (cache->remote)
        remote_destroy(cache->remote);
    if (cache->store)
        tidy_store(cache);
    store_close(cache->store);
    fs_unlock(cache->lock);
    overflow_close(&cache->overflow);
    ZSTD_freeCCtx(cache->packer);
    ZSTD_freeDCtx(cache->unpacker);
    unsaved_destroy(cache->unsaved);
    unsaved_destroy(cache->saving);
    arena_destroy(cache->scratch);
    arena_destroy(cache->arena);
}

Hash cache_toolchain(const Cache *cache)
{
    return cache->toolchain;
}

static bool get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    if (cache_surely_lacks(cache, key))
        return false;
    Bundled item;
    bool found = cache_find(cache, arena, key, &item);
    if (found)
        *value = item.value;
    if (found && item.entry.kind == ENTRY_ROOT)
        VEC_PUSH(cache->arena, cache->used, key);
    return found;
}

static void put(Cache *cache, Hash key, Entry entry, Str value, bool matters)
{
    if (entry.kind == ENTRY_ROOT)
        VEC_PUSH(cache->arena, cache->used, key);
    cache_keep(cache, key, entry, value, matters);
    arena_reset(cache->scratch);
}

bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    return get(cache, arena, cache_stored_key(cache, key), value);
}

void cache_put(Cache *cache, Hash key, Str value)
{
    cache_put_whole(cache, key, value, &(CacheKeys){0});
    cache_share(cache, key);
}

void cache_put_part(Cache *cache, Hash key, Str value)
{
    put(cache, cache_stored_key(cache, key), (Entry){.kind = ENTRY_PART}, value, true);
}

void cache_put_whole(Cache *cache, Hash key, Str value, const CacheKeys *parts)
{
    put(cache, cache_stored_key(cache, key),
        cache_linking(cache, cache->scratch, ENTRY_ROOT, parts->items, parts->count), value, true);
}

bool cache_get_memo(Cache *cache, Arena *arena, Hash key, Str *value)
{
    return get(cache, arena, key, value);
}

void cache_put_memo(Cache *cache, Hash key, Str value)
{
    put(cache, key, (Entry){.kind = ENTRY_ROOT}, value, false);
}
