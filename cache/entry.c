#include "cache/entry.h"

#include "base/wire.h"

enum { MAGIC_SIZE = sizeof ENTRY_MAGIC - 1, CHECKED_FROM = MAGIC_SIZE + sizeof(Hash) };
/* Every shader of a cold build passes through it. Roots are mostly hashes and frames, on which
 * the entropy coding of the positive levels is wasted. */
enum { LEVEL = 1, ROOT_LEVEL = -1 };

Str entry_encode(Arena *arena, ZSTD_CCtx *packer, Hash key, Entry entry, Str value)
{
    Buf head = {.arena = arena};
    buf_add_text(&head, ENTRY_MAGIC);
    wire_put_hash(&head, key);
    wire_put_u32(&head, entry.kind);
    wire_put_u32(&head, (uint32_t)entry.link_count);
    size_t links = entry.link_count * sizeof(Hash), bound = ZSTD_compressBound(value.len);
    Buf all = {.arena = arena};
    char *bytes = buf_extend(&all, head.len + links + bound);
    memcpy(bytes, head.ptr, head.len);
    if (links)
        memcpy(bytes + head.len, entry.links, links);
    size_t size = head.len + links,
           frame = ZSTD_compressCCtx(packer, bytes + size, bound, value.ptr, value.len,
                                     entry.kind == ENTRY_ROOT ? ROOT_LEVEL : LEVEL);
    size += ZSTD_isError(frame) ? 0 : frame;
    Hash check = hash_mix(key, (Str){bytes + CHECKED_FROM, size - CHECKED_FROM});
    memcpy(bytes + MAGIC_SIZE, check.bytes, sizeof check.bytes);
    return (Str){bytes, size};
}

bool entry_open(Hash key, Str bytes, Entry *entry)
{
    Wire wire = {bytes, false};
    if (!str_is(wire_bytes(&wire, MAGIC_SIZE), ENTRY_MAGIC))
        return false;
    Hash check = wire_hash(&wire);
    if (!hash_equal(check, hash_mix(key, wire.rest)))
        return false;
    uint32_t kind = wire_u32(&wire);
    entry->kind = kind <= ENTRY_BUNDLE ? (EntryKind)kind : ENTRY_ROOT;
    entry->link_count = wire_u32(&wire);
    entry->links = (const Hash *)wire_bytes(&wire, entry->link_count * sizeof(Hash)).ptr;
    entry->frame = wire.rest;
    return !wire.failed;
}

EntryKind entry_kind(Str bytes)
{
    return bytes.ptr[CHECKED_FROM] == ENTRY_PART ? ENTRY_PART : ENTRY_ROOT;
}

bool entry_value(Arena *arena, ZSTD_DCtx *unpacker, const Entry *entry, Str *value)
{
    /* Both of zstd's error values are above the limit. */
    unsigned long long size = ZSTD_getFrameContentSize(entry->frame.ptr, entry->frame.len);
    if (size > UINT32_MAX)
        return false;
    char *bytes = arena_take(arena, size + 1);
    bytes[size] = '\0';
    if (ZSTD_decompressDCtx(unpacker, bytes, size, entry->frame.ptr, entry->frame.len) != size)
        return false;
    *value = (Str){bytes, size};
    return true;
}
