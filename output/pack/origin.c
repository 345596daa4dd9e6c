#include "output/pack/origin.h"

#include "base/wire.h"
#include "runtime/matgen_pack.h"

#include <assert.h>

Str origin_encode(const PackParts *parts)
{
    Buf origin = {.arena = parts->source->arena};
    wire_put_hash(&origin, parts->dictionary_key);
    VEC_EACH (entry, parts->entries) {
        wire_put_hash(&origin, entry->material->json);
        wire_put_str(&origin, str_from(names_join(origin.arena, &entry->keywords, " ")));
        wire_put_u32(&origin, entry->slots_vary);
        wire_put_u32(&origin, entry->has_constants);
    }
    return buf_str(&origin);
}

/* The first record of a list in the old pack's head. */
static matgen_ref_ old_list(const ModuleSource *source, uint32_t field, uint32_t *count)
{
    matgen_ref_ ref = {(const unsigned char *)source->old_pack.ptr, (uint32_t)source->old_pack.len,
                       0};
    *count = matgen_field_(ref, field + 1);
    ref.at = matgen_field_(ref, field);
    return ref;
}

static Str bytes_at(matgen_ref_ record, uint32_t field)
{
    return (Str){(const char *)record.section + matgen_field_(record, field),
                 matgen_field_(record, field + 1)};
}

Hash origin_copy_entries(const ModuleSource *source, PackEntry *entries)
{
    if (!source->origin.len)
        return (Hash){{0}};
    Arena *arena = source->arena;
    Map by_json = {.arena = arena};
    for (size_t i = 0; i < source->output->materials.count; i++)
        map_put(&by_json, hash_str(&entries[i].material->json), &entries[i]);
    Wire origin = {source->origin, false};
    Hash dictionary_key = wire_hash(&origin);
    uint32_t count;
    matgen_ref_ record = old_list(source, MATGEN_HEAD_MATERIALS_, &count);
    for (; count; count--, record.at += sizeof(uint32_t[MATERIAL_RECORD_FIELDS])) {
        PackEntry unused = {0}, *entry = map_get(&by_json, wire_bytes(&origin, sizeof(Hash)));
        entry = entry ? entry : &unused;
        entry->section = bytes_at(record, 1);
        entry->keywords = names_split(arena, str_dup(arena, wire_str(&origin)), " ");
        entry->slots_vary = wire_u32(&origin) != 0;
        entry->has_constants = wire_u32(&origin) != 0;
        entry->copied = true;
    }
    return dictionary_key;
}

static Hash file_at(matgen_ref_ frame, size_t later)
{
    Hash file;
    memcpy(file.bytes, frame.section + frame.at + later * sizeof(uint32_t[FRAME_RECORD_FIELDS]),
           sizeof file.bytes);
    return file;
}

void origin_copy_frames(PackParts *parts)
{
    enum { AHEAD = 16 };
    assert(!parts->hashes.count);
    uint32_t count;
    matgen_ref_ record = old_list(parts->source, MATGEN_HEAD_MODULES_, &count);
    parts_reserve(parts, count);
    for (; count; count--, record.at += sizeof(uint32_t[FRAME_RECORD_FIELDS])) {
        if (count > AHEAD)
            digests_prefetch(&parts->hashes, file_at(record, AHEAD));
        parts_add_frame(parts, file_at(record, 0), matgen_field_(record, 6), bytes_at(record, 4));
    }
}
