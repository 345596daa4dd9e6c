/* The remote. These do nothing without one, and nothing else waits for it. */
#ifndef MATGEN_CACHE_SHARE_H
#define MATGEN_CACHE_SHARE_H

#include "base/hash.h"

typedef struct Cache Cache;

bool cache_has_remote(const Cache *cache);
bool cache_uploads(const Cache *cache);
/* Fetches those of the keys that this machine lacks, together, each with its parts. */
void cache_prefetch(Cache *cache, const Hash *keys, size_t count);
void cache_share(Cache *cache, Hash key); /* uploads the entry with its parts */
/* From now on a fetch of `name` is a fetch of `keys`. Only the remote keeps that, so it may change.
 */
void cache_share_lead(Cache *cache, Hash name, const Hash *keys, size_t count);

#endif
