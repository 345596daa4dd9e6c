/* What walks a whole store. A failure is the store's `fault`. */
#ifndef MATGEN_CACHE_UPKEEP_H
#define MATGEN_CACHE_UPKEEP_H

#include "cache/store.h"

typedef struct {
    uint64_t entries; /* the whole ones */
    uint64_t damaged;
} Census;

typedef struct {
    uint64_t removed;
    int64_t newest; /* the latest use among those removed */
} Collection;

uint64_t upkeep_count(Store *store);
Census upkeep_verify(Store *store);
/* Copies the whole entries, with their dates. */
Census upkeep_merge(Store *into, Store *from);

/* The caller of these two holds STORE_LOCK_FILE alone. */

/* Removes what was last used before `date`, then the least recently used until `size` is met. */
Collection upkeep_collect(Store *store, uint64_t size, int64_t date);
/* Closes the store, and gives a new one in its place, with whatever could still be read. A file
 * that cannot be opened as a cache may be someone's data, and is kept with ".damaged" added. */
Store *upkeep_rebuild(Store *store);

#endif
