/* Where the cache is and how it behaves: flags, then the environment, then the project. */
#ifndef MATGEN_SCHEMA_CACHE_SETTINGS_H
#define MATGEN_SCHEMA_CACHE_SETTINGS_H

#include "schema/reader.h"

typedef enum { REMOTE_PLAIN, REMOTE_BAZEL, REMOTE_S3 } RemoteLayout;

typedef struct {
    const char *url; /* without a final slash; NULL when there is no remote */
    RemoteLayout layout;
    const char *ca_file; /* or NULL */
    /* From the environment, or NULL; never print them. For S3: its two keys and session token. */
    const char *user, *password, *token;
    const char *region;
    bool read_only;
    double timeout;
} RemoteSettings;

typedef struct {
    const char *folder; /* NULL keeps nothing beyond this run */
    uint64_t max_size;  /* 0 is no limit */
    RemoteSettings remote;
} CacheSettings;

/* Reads a project's `cache` key, which may be NULL. The folder is .matgen in `root` by default. */
CacheSettings cache_settings_read(Reader *reader, const Node *node, const char *root);
/* Lays the environment and then the flags over them. `folder` is --cache, or NULL. */
CacheSettings cache_settings_override(Reader *reader, CacheSettings settings, const char *folder,
                                      bool disabled);

/* "500MB" in bytes and "30d" in seconds, in the manner of schema/reader.h. */
uint64_t cache_read_size(Reader *reader, const Node *node, uint64_t fallback);
uint64_t cache_read_age(Reader *reader, const Node *node, uint64_t fallback);
const char *cache_size_text(Arena *arena, uint64_t bytes);

#endif
