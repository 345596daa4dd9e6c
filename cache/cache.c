#include "cache/cache.h"

#include "base/fs.h"
#include "base/library.h"
#include "base/lock.h"
#include "base/os/os.h"
#include "base/path.h"
#include "cache/bundle.h"
#include "cache/overflow.h"
#include "cache/remote.h"
#include "cache/unsaved.h"
#include "cache/upkeep.h"

#include <time.h>

/* Puts gather in memory and are saved in one short transaction, so a kill loses little and other
 * builds hardly wait. A use is recorded once an hour, so a warm build writes nothing. */
enum { UNSAVED_BYTES = 4 << 20, USE_SECONDS = 3600, MOST_SPARE = 64, PUT_BITS = 1 << 22 };
static const double UNSAVED_SECONDS = 0.5, POLL_SECONDS = 0.004;

struct Cache {
    Arena *arena, *scratch;
    Diags *diags;
    CacheSettings settings;
    Hash toolchain;
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;

    Threads *threads; /* or NULL */

    /* A get tries these four in turn. Any thread may, so using the store, or changing the others,
     * takes the mutex. */
    Mutex *mutex;
    UnsavedBatch *unsaved, *saving;
    size_t most_unsaved; /* bytes, beyond which a put waits for the save before */
    Overflow overflow;
    Store *store; /* NULL without a folder */

    Store *writer; /* a second connection, with threads, so that no get waits for a save */
    Store *spare[MOST_SPARE]; /* more connections, which readers borrow under the mutex */
    size_t spare_count;
    Remote *remote; /* or NULL */

    /* A new store has only what this build put: a key whose bit is clear is not in it. */
    uint8_t *put_bits; /* NULL unless it is new */
    bool held;

    int lock;
    int64_t opened;
    double last_poll;
    CacheKeys used; /* roots */
    bool grew;
    StoreFault reported;
};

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

static void keep(Cache *cache, Hash key, Entry entry, Str value, bool matters)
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

static const Unsaved *find_unsaved(const Cache *cache, Hash key)
{
    const Unsaved *unsaved = unsaved_find(cache->unsaved, key);
    return unsaved ? unsaved : unsaved_find(cache->saving, key);
}

static void ask_unless_here(Cache *cache, Hash key)
{
    mutex_lock(cache->mutex);
    bool here = find_unsaved(cache, key) || overflow_has(&cache->overflow, key) ||
                (cache->store && store_row(cache->store, key));
    mutex_unlock(cache->mutex);
    if (!here)
        remote_ask(cache->remote, key);
}

/* Also what is here already is kept anew: that copy may be damaged. */
static void unbundle(Cache *cache, Str bundle)
{
    Wire wire = {bundle, false};
    for (Bundled item; bundle_next(&wire, &item);)
        keep(cache, item.key, item.entry, item.value, true);
}

/* A root that comes alone has its parts under their own keys, as the first release stored them. */
static void receive(void *context, Hash key, const Entry *entry)
{
    Cache *cache = context;
    for (size_t i = 0; i < entry->link_count; i++)
        ask_unless_here(cache, entry->links[i]);
    Arena *arena = arena_create();
    Str value;
    bool whole = entry_value(arena, cache->unpacker, entry, &value);
    if (whole && entry->kind == ENTRY_BUNDLE)
        unbundle(cache, value);
    else if (whole)
        keep(cache, key, *entry, value, true);
    arena_destroy(arena);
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
        cache->remote = remote_create(&settings->remote, diags, receive, cache);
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

static Hash stored_key(const Cache *cache, Hash key)
{
    for (size_t i = 0; i < sizeof key.bytes; i++)
        key.bytes[i] ^= cache->toolchain.bytes[i];
    return key;
}

static Entry linking(const Cache *cache, Arena *arena, EntryKind kind, const Hash *keys,
                     size_t count)
{
    Hash *links = NEW_ARRAY(arena, Hash, count);
    for (size_t i = 0; i < count; i++)
        links[i] = stored_key(cache, keys[i]);
    return (Entry){.kind = kind, .links = links, .link_count = count};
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

static bool find(Cache *cache, Arena *arena, Hash key, Bundled *item)
{
    Found found = look_up(&(CacheReader){cache, cache->unpacker, NULL}, arena, key, item);
    if (found == FOUND_DAMAGED)
        diag_warning(cache->diags, (Pos){0}, ID_CACHE_DAMAGED,
                     "the cache has damaged entries; they count as misses");
    return found == FOUND_WHOLE;
}

static bool get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    if (cache->held && cache->put_bits &&
        !(cache->put_bits[bit_of(key) / 8] >> bit_of(key) % 8 & 1))
        return false;
    Bundled item;
    bool found = find(cache, arena, key, &item);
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
    keep(cache, key, entry, value, matters);
    arena_reset(cache->scratch);
}

bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    return get(cache, arena, stored_key(cache, key), value);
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
    key = stored_key(reader->cache, key);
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
    return reader->store ? store_row(reader->store, stored_key(reader->cache, key)) : 0;
}

bool cache_read_at(CacheReader *reader, Arena *arena, Hash key, int64_t place, Str *value)
{
    Str bytes;
    Entry entry;
    if (!place || !reader->store || !store_get_row(reader->store, place, &bytes))
        return cache_read(reader, arena, key, value);
    bool whole = entry_open(stored_key(reader->cache, key), bytes, &entry) &&
                 entry_value(arena, reader->unpacker, &entry, value);
    store_release(reader->store);
    return whole || cache_read(reader, arena, key, value);
}

void cache_put(Cache *cache, Hash key, Str value)
{
    cache_put_whole(cache, key, value, &(CacheKeys){0});
    cache_share(cache, key);
}

void cache_put_part(Cache *cache, Hash key, Str value)
{
    put(cache, stored_key(cache, key), (Entry){.kind = ENTRY_PART}, value, true);
}

void cache_put_whole(Cache *cache, Hash key, Str value, const CacheKeys *parts)
{
    put(cache, stored_key(cache, key),
        linking(cache, cache->scratch, ENTRY_ROOT, parts->items, parts->count), value, true);
}

bool cache_get_memo(Cache *cache, Arena *arena, Hash key, Str *value)
{
    return get(cache, arena, key, value);
}

void cache_put_memo(Cache *cache, Hash key, Str value)
{
    put(cache, key, (Entry){.kind = ENTRY_ROOT}, value, false);
}

bool cache_has_remote(const Cache *cache)
{
    return cache->remote;
}

bool cache_uploads(const Cache *cache)
{
    return cache->remote && !cache->settings.remote.read_only;
}

void cache_prefetch(Cache *cache, const Hash *keys, size_t count)
{
    if (!cache->remote)
        return;
    for (size_t i = 0; i < count; i++)
        ask_unless_here(cache, stored_key(cache, keys[i]));
    remote_wait(cache->remote);
}

static void upload(Cache *cache, Hash key, Entry entry, Str value)
{
    remote_put(cache->remote, key, entry_encode(cache->scratch, cache->packer, key, entry, value));
    arena_reset(cache->scratch);
}

void cache_share(Cache *cache, Hash key)
{
    if (!cache_uploads(cache))
        return;
    Arena *arena = arena_create(), *scratch = arena_create_in(arena);
    Buf bundle = {.arena = arena};
    Map seen = {.arena = arena};
    CacheKeys others = {0};
    Bundled root, part;
    if (find(cache, arena, stored_key(cache, key), &root)) {
        for (size_t i = 0; i < root.entry.link_count; i++, arena_reset(scratch)) {
            const Hash *link = &root.entry.links[i];
            if (map_add(&seen, hash_str(link)) && find(cache, scratch, *link, &part))
                bundle_put(&bundle, &part);
            if (bundle.len < BUNDLE_BYTES)
                continue;
            VEC_PUSH(arena, others, hash_of(buf_str(&bundle)));
            upload(cache, others.items[others.count - 1], (Entry){.kind = ENTRY_BUNDLE},
                   buf_str(&bundle));
            bundle.len = 0;
        }
        bundle_put(&bundle, &root);
        upload(cache, root.key,
               (Entry){.kind = ENTRY_BUNDLE, .links = others.items, .link_count = others.count},
               buf_str(&bundle));
    }
    arena_destroy(arena);
}

void cache_share_lead(Cache *cache, Hash name, const Hash *keys, size_t count)
{
    if (cache_uploads(cache))
        upload(cache, stored_key(cache, name),
               linking(cache, cache->scratch, ENTRY_BUNDLE, keys, count), str_from(""));
}
