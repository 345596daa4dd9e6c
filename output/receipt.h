/* Listing a large folder of shaders takes a tenth of a build that has nothing to do. So the cache
 * notes which materials the folder was last swept for. While no name in it has come or gone since,
 * only the shaders of materials that were replaced can be stale. */
#ifndef MATGEN_OUTPUT_RECEIPT_H
#define MATGEN_OUTPUT_RECEIPT_H

#include "cache/cache.h"

typedef struct {
    Cache *cache;
    Hash key;
    const char *folder;
    bool holds;        /* the folder is as that sweep left it */
    Hash materials;    /* the hashes of their JSON, mixed in order */
    int64_t newest_ns; /* the latest time among those files */
} Receipt;

Receipt receipt_find(Arena *arena, Cache *cache, const char *real_output);
void receipt_renew(const Receipt *receipt, Hash materials,
                   int64_t newest_ns); /* after a whole sweep */

#endif
