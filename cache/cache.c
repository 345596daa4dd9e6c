#include "cache/cache.h"

#include "base/fs.h"
#include "base/path.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <zstd.h>

struct Cache {
    Arena *arena;
    sqlite3 *db;
    sqlite3_stmt *get, *put;
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
};

CacheSettings cache_settings_read(Reader *reader, const Node *node, const char *root,
                                  const char *folder, bool disabled)
{
    (void)node;
    folder = folder ? folder : getenv("MATGEN_CACHE");
    return (CacheSettings){disabled            ? NULL
                           : folder && *folder ? folder
                                               : path_join(reader->arena, root, ".matgen")};
}

Cache *cache_open(const CacheSettings *settings, Diags *diags)
{
    Arena *arena = arena_create();
    Cache *cache = NEW(arena, Cache);
    *cache = (Cache){.arena = arena, .packer = ZSTD_createCCtx(), .unpacker = ZSTD_createDCtx()};
    if (settings->folder)
        fs_make_folders(settings->folder);
    sqlite3_open(settings->folder ? path_join(arena, settings->folder, "cache.db") : "",
                 &cache->db);
    sqlite3_busy_timeout(cache->db, 60000);
    sqlite3_exec(cache->db,
                 "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE IF NOT EXISTS "
                 "entries(key BLOB PRIMARY KEY, value BLOB); BEGIN",
                 NULL, NULL, NULL);
    if (sqlite3_prepare_v2(cache->db, "SELECT value FROM entries WHERE key = ?", -1, &cache->get,
                           NULL) ||
        sqlite3_prepare_v2(cache->db, "REPLACE INTO entries VALUES (?, ?)", -1, &cache->put,
                           NULL)) {
        diag_cannot_write(diags, settings->folder, sqlite3_errmsg(cache->db));
        cache_close(cache);
        return NULL;
    }
    return cache;
}

void cache_close(Cache *cache)
{
    if (!cache)
        return;
    sqlite3_finalize(cache->get);
    sqlite3_finalize(cache->put);
    sqlite3_exec(cache->db, "COMMIT", NULL, NULL, NULL);
    sqlite3_close(cache->db);
    ZSTD_freeCCtx(cache->packer);
    ZSTD_freeDCtx(cache->unpacker);
    arena_destroy(cache->arena);
}

void cache_prefetch(Cache *cache, const Hash *keys, size_t count)
{
    (void)cache, (void)keys, (void)count;
}

bool cache_get(Cache *cache, Arena *arena, Hash key, Str *value)
{
    sqlite3_bind_blob(cache->get, 1, key.bytes, sizeof key.bytes, SQLITE_STATIC);
    bool found = sqlite3_step(cache->get) == SQLITE_ROW;
    if (found) {
        const void *packed = sqlite3_column_blob(cache->get, 0);
        size_t packed_size = (size_t)sqlite3_column_bytes(cache->get, 0),
               size = ZSTD_getFrameContentSize(packed, packed_size);
        char *bytes = arena_alloc(arena, size + 1);
        found = ZSTD_decompressDCtx(cache->unpacker, bytes, size, packed, packed_size) == size;
        *value = (Str){bytes, size};
    }
    sqlite3_reset(cache->get);
    return found;
}

void cache_put(Cache *cache, Hash key, Str value)
{
    size_t bound = ZSTD_compressBound(value.len);
    void *packed = malloc(bound);
    size_t size = ZSTD_compressCCtx(cache->packer, packed, bound, value.ptr, value.len, 1);
    sqlite3_bind_blob(cache->put, 1, key.bytes, sizeof key.bytes, SQLITE_STATIC);
    sqlite3_bind_blob(cache->put, 2, packed, (int)size, SQLITE_STATIC);
    sqlite3_step(cache->put);
    sqlite3_reset(cache->put);
    free(packed);
}
