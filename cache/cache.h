/* A store of byte strings by key. Whatever goes wrong inside it is a warning and a miss, never a
 * wrong value and never a failed build. What a run has put, that run can always get back. */
#ifndef MATGEN_CACHE_CACHE_H
#define MATGEN_CACHE_CACHE_H

#include "schema/reader.h"

typedef struct Cache Cache;

typedef struct {
    const char *folder; /* NULL keeps nothing beyond this run */
} CacheSettings;

/* Reads the project's `cache` key, which may be NULL. `folder` is --cache, or NULL; then come
 * MATGEN_CACHE, the project's own folder setting, and .matgen in `root`. */
CacheSettings cache_settings_read(Reader *reader, const Node *node, const char *root,
                                  const char *folder, bool disabled);

Cache *cache_open(const CacheSettings *settings, Diags *diags); /* NULL after a diagnostic */
void cache_close(Cache *cache); /* saves what was put; accepts NULL */

/* Says that these keys are about to be asked for, so that they can be fetched together. */
void cache_prefetch(Cache *cache, const Hash *keys, size_t count);
bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value);
void cache_put(Cache *cache, Hash key, Str value); /* replaces an earlier value */

#endif
