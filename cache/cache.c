#include "cache/cache.h"

#include "base/fs.h"
#include "base/library.h"
#include "base/lock.h"
#include "base/path.h"
#include "base/system.h"
#include "cache/bundle.h"
#include "cache/overflow.h"
#include "cache/remote.h"
#include "cache/upkeep.h"

/* Puts gather in memory and are saved in one short transaction, so a kill loses little and other
 * builds hardly wait. A use is recorded once an hour, so a warm build writes nothing. */
enum { UNSAVED_BYTES = 4 << 20, USE_SECONDS = 3600 };
static const double UNSAVED_SECONDS = 0.5, POLL_SECONDS = 0.004;

typedef struct {
    Hash key;
    Str bytes;
} Unsaved;

typedef struct {
    Arena *arena;
    VEC(Unsaved *) all;
    Map by_key;
    size_t bytes;
    double since;
    bool matters; /* it holds more than memos */
} Batch;

struct Cache {
    Arena *arena, *scratch;
    Diags *diags;
    CacheSettings settings;
    Hash toolchain;
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;

    /* A get tries the first three in turn. */
    Batch unsaved;
    Overflow overflow;
    Store *store;   /* NULL without a folder */
    Remote *remote; /* or NULL */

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

static void save(Cache *cache)
{
    Batch *batch = &cache->unsaved;
    if (!batch->all.count)
        return;
    bool saved = false;
    if (cache->store) {
        int64_t date = system_date();
        store_begin(cache->store);
        VEC_EACH (entry, batch->all)
            store_put(cache->store, (*entry)->key, (*entry)->bytes, date);
        cache->grew = saved = store_commit(cache->store);
        if (batch->matters)
            report_fault(cache);
    }
    if (!saved)
        VEC_EACH (entry, batch->all)
            overflow_put(&cache->overflow, (*entry)->key, (*entry)->bytes);
    arena_reset(batch->arena);
    *batch = (Batch){.arena = batch->arena, .by_key = {.arena = batch->arena}};
}

/* `bytes` must last until they are saved. */
static void add_unsaved(Cache *cache, Hash key, Str bytes)
{
    Batch *batch = &cache->unsaved;
    if (!batch->all.count)
        batch->since = system_seconds();
    Unsaved *entry = arena_copy(batch->arena, &(Unsaved){key, bytes}, sizeof(Unsaved));
    VEC_PUSH(batch->arena, batch->all, entry);
    map_put(&batch->by_key, hash_str(&key), entry);
    batch->bytes += bytes.len;
    if (batch->bytes > UNSAVED_BYTES)
        save(cache);
}

static void keep(Cache *cache, Hash key, Str bytes)
{
    /* A large one is saved before this returns, and so needs no copy. */
    if (bytes.len <= UNSAVED_BYTES)
        bytes.ptr = arena_copy(cache->unsaved.arena, bytes.ptr, bytes.len);
    add_unsaved(cache, key, bytes);
}

static void ask_unless_here(Cache *cache, Hash key)
{
    if (!map_get(&cache->unsaved.by_key, hash_str(&key)) && !overflow_has(&cache->overflow, key) &&
        !(cache->store && store_has(cache->store, key)))
        remote_ask(cache->remote, key);
}

/* Also what is here already is kept anew: that copy may be damaged. */
static void unbundle(Cache *cache, const Entry *bundle)
{
    Arena *arena = arena_create(), *scratch = arena_create_in(arena);
    Wire wire = {0};
    Bundled item;
    entry_value(arena, cache->unpacker, bundle, &wire.rest);
    for (; bundle_next(&wire, &item); arena_reset(scratch)) {
        cache->unsaved.matters = true;
        keep(cache, item.key,
             entry_encode(scratch, cache->packer, item.key, item.entry, item.value));
    }
    arena_destroy(arena);
}

/* A root that comes alone has its parts under their own keys, as the first release stored them. */
static void receive(void *context, Hash key, Str bytes, const Entry *entry)
{
    Cache *cache = context;
    for (size_t i = 0; i < entry->link_count; i++)
        ask_unless_here(cache, entry->links[i]);
    if (entry->kind == ENTRY_BUNDLE) {
        unbundle(cache, entry);
    } else {
        cache->unsaved.matters = true;
        keep(cache, key, bytes);
    }
}

static const char *path_of(Cache *cache, const char *file)
{
    return path_join(cache->arena, cache->settings.folder, file);
}

Cache *cache_open(const CacheSettings *settings, Diags *diags)
{
    Arena *arena = arena_create(), *unsaved = arena_create();
    Cache *cache = NEW(arena, Cache);
    *cache = (Cache){.arena = arena,
                     .scratch = arena_create(),
                     .diags = diags,
                     .settings = *settings,
                     .toolchain = library_identity("spirv SPIRV shaderc glslang"),
                     .packer = ZSTD_createCCtx(),
                     .unpacker = ZSTD_createDCtx(),
                     .unsaved = {.arena = unsaved, .by_key = {.arena = unsaved}},
                     .overflow = overflow_create(arena),
                     .lock = -1,
                     .opened = system_date()};
    if (settings->folder) {
        fs_make_folders(settings->folder);
        cache->lock = lock_or_wait(diags, path_of(cache, STORE_LOCK_FILE), false);
        cache->store = store_open(path_of(cache, STORE_FILE), true);
        /* That it cannot be written matters only once there is something to write. */
        if (cache->store->fault != STORE_FAILED)
            report_fault(cache);
    }
    if (settings->remote.url)
        cache->remote = remote_create(&settings->remote, diags, receive, cache);
    return cache;
}

static void record_uses(Cache *cache, int64_t unless_since)
{
    size_t stale = 0;
    while (stale < cache->used.count &&
           store_last_use(cache->store, cache->used.items[stale]) >= unless_since)
        stale++;
    if (stale == cache->used.count)
        return;
    int64_t date = system_date();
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
    if ((!damaged && !full) || system_interrupted())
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

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    save(cache);
    if (cache->remote)
        remote_destroy(cache->remote);
    if (cache->store)
        tidy_store(cache);
    store_close(cache->store);
    fs_unlock(cache->lock);
    overflow_close(&cache->overflow);
    ZSTD_freeCCtx(cache->packer);
    ZSTD_freeDCtx(cache->unpacker);
    arena_destroy(cache->unsaved.arena);
    arena_destroy(cache->scratch);
    arena_destroy(cache->arena);
}

void cache_poll(Cache *cache)
{
    double now = system_seconds();
    if (now - cache->last_poll < POLL_SECONDS)
        return;
    if (now - cache->unsaved.since > UNSAVED_SECONDS)
        save(cache);
    if (cache->remote)
        remote_poll(cache->remote);
    cache->last_poll = system_seconds();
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

static bool find(Cache *cache, Arena *arena, Hash key, bool with_links, Bundled *item)
{
    const Unsaved *unsaved = map_get(&cache->unsaved.by_key, hash_str(&key));
    Str bytes = unsaved ? unsaved->bytes : (Str){0};
    bool in_store = !unsaved && !overflow_get(&cache->overflow, cache->scratch, key, &bytes);
    if (in_store && !(cache->store && store_get(cache->store, key, &bytes)))
        return false;
    Entry *entry = &item->entry;
    item->key = key;
    bool whole =
        entry_open(key, bytes, entry) && entry_value(arena, cache->unpacker, entry, &item->value);
    if (!whole)
        diag_warning(cache->diags, (Pos){0}, ID_CACHE_DAMAGED,
                     "the cache has damaged entries; they count as misses");
    else if (with_links)
        entry->links = arena_copy(arena, entry->links, entry->link_count * sizeof(Hash));
    if (in_store)
        store_release(cache->store);
    else
        arena_reset(cache->scratch);
    return whole;
}

static bool get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    Bundled item;
    bool found = find(cache, arena, key, false, &item);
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
    cache->unsaved.matters |= matters;
    keep(cache, key, entry_encode(cache->scratch, cache->packer, key, entry, value));
    arena_reset(cache->scratch);
}

bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    return get(cache, arena, stored_key(cache, key), value);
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
    if (find(cache, arena, stored_key(cache, key), true, &root)) {
        for (size_t i = 0; i < root.entry.link_count; i++, arena_reset(scratch)) {
            const Hash *link = &root.entry.links[i];
            if (map_add(&seen, hash_str(link)) && find(cache, scratch, *link, true, &part))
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
