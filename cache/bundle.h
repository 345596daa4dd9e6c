/* Many entries in one, so that a material is one request. Only the remote holds bundles.
 *
 * A bundle is an entry of kind ENTRY_BUNDLE. Its links are the keys to fetch next, and its value is
 * any number of: key; u32 kind; the links and then the value, each after a u32 size. The values are
 * compressed together, since the shaders of a material are much alike. */
#ifndef MATGEN_CACHE_BUNDLE_H
#define MATGEN_CACHE_BUNDLE_H

#include "base/wire.h"
#include "cache/entry.h"

enum { BUNDLE_BYTES = 8 << 20 }; /* of its value; past this a new one starts */

typedef struct {
    Hash key;
    Entry entry; /* without its frame */
    Str value;
} Bundled;

static inline void bundle_put(Buf *bundle, const Bundled *item)
{
    wire_put_hash(bundle, item->key);
    wire_put_u32(bundle, item->entry.kind);
    wire_put_str(bundle,
                 (Str){(const char *)item->entry.links, item->entry.link_count * sizeof(Hash)});
    wire_put_str(bundle, item->value);
}

/* False at the end. The item points into the bundle. */
static inline bool bundle_next(Wire *bundle, Bundled *item)
{
    item->key = wire_hash(bundle);
    EntryKind kind = wire_u32(bundle) == ENTRY_PART ? ENTRY_PART : ENTRY_ROOT;
    Str links = wire_str(bundle);
    item->entry = (Entry){
        .kind = kind, .links = (const Hash *)links.ptr, .link_count = links.len / sizeof(Hash)};
    item->value = wire_str(bundle);
    return !bundle->failed;
}

#endif
