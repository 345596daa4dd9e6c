#include "cache/state.h"

#include "base/fs.h"
#include "base/library.h"
#include "base/lock.h"
#include "base/os/os.h"
#include "base/path.h"
#include "cache/upkeep.h"

#include <time.h>

/* Puts gather in memory and are saved in one short transaction, so a kill loses little and other
 * builds hardly wait. A use is recorded once an hour, so a warm build writes nothing. */
enum { UNSAVED_BYTES = 4 << 20, USE_SECONDS = 3600, PUT_BITS = 1 << 22 };
static const double UNSAVED_SECONDS = 0.5, POLL_SECONDS = 0.004;

static void report_fault(Cache *cache)
{
    static const struct {
        DiagId id;
        const char *state;
    } FAULTS[] = {
        [STORE_FAILED] = {ID_CACHE_WRITE, "cannot be written, so this build's work is not kept"},
        [STORE_DAMAGED] = {ID_CACHE_DAMAGED, "is damaged, and will be replaced"},
        [STORE_NEWER] = {ID_CACHE_FORMAT, "is from a newer matgen, and is left alone"},
    };
    const Store *store = cache->store;
    if (!store || store->fault <= cache->reported)
        return;
    cache->reported = store->fault;
    diag_warning(cache->diags, (Pos){0}, FAULTS[store->fault].id, "the cache '%s' %s: %s",
                 store->path, FAULTS[store->fault].state, store->reason);
}

bool cache_is_new(const Cache *cache)
{
    return !cache->remote && (!cache->store || cache->put_bits);
}

void cache_hold(Cache *cache, bool held)
{
    mutex_lock(cache->mutex);
    cache->held = held;
    if (cache->store && !cache->put_bits)
        store_hold(cache->store, held);
    mutex_unlock(cache->mutex);
}

/* Waits for the batch that is being saved. */
static void end_save(Cache *cache)
{
    UnsavedBatch *batch = cache->saving;
    if (!batch->all.count)
        return;
    threads_wait(cache->threads, &batch->writing);
    cache->grew = batch->written;
    mutex_lock(cache->mutex);
    if (!batch->written)
        VEC_EACH (one, batch->all)
            overflow_put(&cache->overflow, (*one)->key, (*one)->bytes);
    if (cache->store) /* or gets would not see the batch */
        store_hold(cache->store, false);
    if (batch->store)
        store_fail(cache->store, batch->store->fault, batch->store->reason);
    if (batch->matters)
        report_fault(cache);
    cache->saving = unsaved_create();
    mutex_unlock(cache->mutex);
    unsaved_destroy(batch);
}

static void start_save(Cache *cache)
{
    UnsavedBatch *batch = cache->unsaved;
    if (!batch->all.count)
        return;
    end_save(cache);
    cache_hold(cache, false);
    mutex_lock(cache->mutex);
    cache->unsaved = cache->saving;
    cache->saving = batch;
    bool writable = cache->store && !cache->store->fault;
    mutex_unlock(cache->mutex);
    Store *store = cache->writer ? cache->writer : cache->store;
    unsaved_write(batch, cache->threads, writable ? store : NULL);
    if (!cache->threads)
        end_save(cache);
}

static size_t bit_of(Hash key)
{
    return ((size_t)key.bytes[0] << 16 | (size_t)key.bytes[1] << 8 | key.bytes[2]) % PUT_BITS;
}

void cache_keep(Cache *cache, Hash key, Entry entry, Str value, bool matters)
{
    if (cache->put_bits)
        cache->put_bits[bit_of(key) / 8] |= 1U << bit_of(key) % 8;
    mutex_lock(cache->mutex);
    unsaved_add(cache->unsaved, key, entry, value);
    cache->unsaved->matters |= matters;
    mutex_unlock(cache->mutex);
    if (cache->unsaved->bytes > cache->most_unsaved ||
        (cache->unsaved->bytes > UNSAVED_BYTES &&
         threads_done(cache->threads, &cache->saving->writing)))
        start_save(cache);
}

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
            report_fault(cache);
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
        report_fault(cache);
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
    report_fault(cache);
}

void cache_hurry(Cache *cache)
{
    if (threads_done(cache->threads, &cache->saving->writing))
        start_save(cache);
}

void cache_sync(Cache *cache)
{
    mutex_lock(cache->mutex);
    if (cache->put_bits && store_number(cache->store, "SELECT EXISTS (SELECT 1 FROM entries)"))
        cache->put_bits = NULL;
    mutex_unlock(cache->mutex);
    start_save(cache);
    end_save(cache);
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    start_save(cache);
    end_save(cache);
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

void cache_poll(Cache *cache)
{
    double now = os_seconds();
    if (now - cache->last_poll < POLL_SECONDS)
        return;
    if (threads_done(cache->threads, &cache->saving->writing)) {
        end_save(cache);
        if (now - cache->unsaved->since > UNSAVED_SECONDS)
            start_save(cache);
    }
    if (cache->remote)
        remote_poll(cache->remote);
    cache->last_poll = os_seconds();
}

Hash cache_toolchain(const Cache *cache)
{
    return cache->toolchain;
}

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

static bool get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    if (cache->held && cache->put_bits &&
        !(cache->put_bits[bit_of(key) / 8] >> bit_of(key) % 8 & 1))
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
