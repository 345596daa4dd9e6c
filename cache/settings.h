/* Where the cache is and how it behaves: flags, then the environment, then the project. */
#ifndef MATGEN_CACHE_SETTINGS_H
#define MATGEN_CACHE_SETTINGS_H

#include "schema/reader.h"

typedef struct {
    const char *url;   /* without a final slash; NULL when there is no remote */
    const char *token; /* or NULL; never print it */
    bool read_only;
    double timeout;
} RemoteSettings;

typedef struct {
    const char *folder; /* NULL keeps nothing beyond this run */
    uint64_t max_size;  /* 0 is no limit */
    RemoteSettings remote;
} CacheSettings;

/* Reads the project's `cache` key, which may be NULL. `folder` is --cache, or NULL; then come
 * MATGEN_CACHE, the project's own folder setting, and .matgen in `root`. */
CacheSettings cache_settings_read(Reader *reader, const Node *node, const char *root,
                                  const char *folder, bool disabled);

/* "500MB" in bytes and "30d" in seconds, in the manner of schema/reader.h. */
uint64_t cache_read_size(Reader *reader, const Node *node, uint64_t fallback);
uint64_t cache_read_age(Reader *reader, const Node *node, uint64_t fallback);
const char *cache_size_text(Arena *arena, uint64_t bytes);

#endif
