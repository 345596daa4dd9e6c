/* The inside of a Cache, for the files that implement cache/cache.h. */
#ifndef MATGEN_CACHE_STATE_H
#define MATGEN_CACHE_STATE_H

#include "cache/bundle.h"
#include "cache/overflow.h"
#include "cache/remote.h"
#include "cache/unsaved.h"
#include "schema/cache_settings.h"

enum { UNSAVED_BYTES = 4 << 20, MOST_SPARE = 64, PUT_BITS = 1 << 22 };

typedef struct Cache Cache;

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
    VEC(Hash) used; /* roots */
    bool grew;
    StoreFault reported;
};

Hash cache_stored_key(const Cache *cache, Hash key); /* with the toolchain folded in */
Entry cache_linking(const Cache *cache, Arena *arena, EntryKind kind, const Hash *keys,
                    size_t count);

void cache_save(Cache *cache);         /* and waits for that */
void cache_report_fault(Cache *cache); /* the store's, once */

/* These take stored keys. */
void cache_keep(Cache *cache, Hash key, Entry entry, Str value, bool matters);
bool cache_surely_lacks(const Cache *cache, Hash key); /* costs no look-up */
bool cache_has(Cache *cache, Hash key);
bool cache_find(Cache *cache, Arena *arena, Hash key, Bundled *item); /* warns of damage */
void cache_receive(void *context, Hash key, const Entry *entry);      /* from the remote */

#endif
