#include "cache/save.h"

#include "base/os/os.h"
#include "cache/state.h"

static const double UNSAVED_SECONDS = 0.5, POLL_SECONDS = 0.004;

void cache_report_fault(Cache *cache)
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
        cache_report_fault(cache);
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

bool cache_surely_lacks(const Cache *cache, Hash key)
{
    return cache->held && cache->put_bits &&
           !(cache->put_bits[bit_of(key) / 8] >> bit_of(key) % 8 & 1);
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

void cache_save(Cache *cache)
{
    start_save(cache);
    end_save(cache);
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
    cache_save(cache);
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
