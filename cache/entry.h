/* One entry as the database and the remote hold it. Numbers are little-endian.
 *
 *   4 bytes    "MGC1"
 *   16 bytes   hash_mix(key, all that follows), so an entry is valid only under its own key
 *   u32        EntryKind
 *   u32        the number of links, and then 16 bytes for each: the keys that it keeps alive
 *   the rest   the value, as one zstd frame */
#ifndef MATGEN_CACHE_ENTRY_H
#define MATGEN_CACHE_ENTRY_H

#include "base/hash.h"

#include <zstd.h>

#define ENTRY_MAGIC "MGC1"

/* The use of a root is recorded. A part lives as long as a root that links to it.
 * cache/bundle.h has the third kind. */
typedef enum { ENTRY_ROOT, ENTRY_PART, ENTRY_BUNDLE } EntryKind;

typedef struct {
    EntryKind kind;
    const Hash *links;
    size_t link_count;
    Str frame;
} Entry;

/* Ignores `entry.frame`. */
Str entry_encode(Arena *arena, ZSTD_CCtx *packer, Hash key, Entry entry, Str value);
/* False unless `bytes` are a whole entry for `key`. The entry points into them. */
bool entry_open(Hash key, Str bytes, Entry *entry);
EntryKind entry_kind(Str bytes); /* of bytes known to be whole */
bool entry_value(Arena *arena, ZSTD_DCtx *unpacker, const Entry *entry, Str *value);

#endif
