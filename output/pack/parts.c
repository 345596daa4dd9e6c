#include "output/pack/parts.h"

#include "interface/target_view.h"
#include "output/pack/material.h"
#include "runtime/matgen_pack.h"

#include <assert.h>

typedef struct {
    PackParts *parts;
    Arena *arena;
    Section out;
    uint32_t *listed; /* the frames' numbers, by id */
    size_t listed_count;
    bool slots_vary, has_constants; /* in some material */
} Assembler;

void parts_reserve(PackParts *parts, size_t count)
{
    size_t before = parts->hashes.capacity;
    digests_reserve(&parts->hashes, count);
    if (parts->hashes.capacity != before)
        parts->frames = arena_resize(parts->hashes.arena, parts->frames, before * sizeof(Frame),
                                     parts->hashes.capacity * sizeof(Frame));
}

void parts_add_frame(PackParts *parts, Hash file, uint32_t size, Str bytes)
{
    parts_reserve(parts, parts->hashes.count + 1);
    size_t number = digests_add(&parts->hashes, file);
    parts->frames[number] = (Frame){bytes, size, 0};
}

Frame *parts_frame(const PackParts *parts, Hash file)
{
    size_t number = digests_find(&parts->hashes, file);
    return number == SIZE_MAX ? NULL : &parts->frames[number];
}

static void put_keywords(Assembler *assembler)
{
    Arena *arena = assembler->arena;
    Names shared = pack_shared_keywords(arena, assembler->parts->source->output->workspace),
          all = {0};
    Map known = {.arena = arena};
    VEC_EACH (name, shared)
        if (map_add(&known, str_from(*name)))
            VEC_PUSH(arena, all, *name);
    VEC_EACH (entry, assembler->parts->entries)
        VEC_EACH (name, entry->keywords)
            if (map_add(&known, str_from(*name)))
                VEC_PUSH(arena, all, *name);
    names_sort(&all);
    Section *out = &assembler->out;
    size_t at = section_add_list(out, 0, MATGEN_HEAD_KEYWORDS_, all.count, KEYWORD_FIELDS);
    for (size_t i = 0; i < all.count; i++) {
        section_set_text(out, at, 2 * i, all.items[i]);
        section_set(out, at, 2 * i + 1, (uint32_t)names_find(&shared, all.items[i]));
    }
}

/* Ids are in order of first use, however the frames came. */
static uint32_t frame_id(Assembler *assembler, size_t number)
{
    assert(number < assembler->parts->hashes.count);
    Frame *frame = &assembler->parts->frames[number];
    if (!frame->id) {
        assembler->listed[assembler->listed_count++] = (uint32_t)number;
        frame->id = (uint32_t)assembler->listed_count;
    }
    return frame->id - 1;
}

static void put_material(Assembler *assembler, size_t record, const PackEntry *entry)
{
    Section *out = &assembler->out;
    section_set_text(out, record, 0, entry->material->name);
    matgen_ref_ section = {(const unsigned char *)entry->section.ptr, (uint32_t)entry->section.len,
                           0};
    uint32_t count = matgen_field_(section, MATGEN_MAT_MODULES_ + 1);
    assert(entry->copied || count == entry->modules.count);
    section.at = matgen_field_(section, MATGEN_MAT_MODULES_);
    Section own = {.bytes = {.ptr = (char *)entry->section.ptr, .len = entry->section.len}};
    section_lend_bytes(out, record, 1, entry->section);
    for (uint32_t i = 0; i < count; i++) {
        size_t number = entry->copied ? matgen_field_(section, MODULE_FIELDS * i)
                                      : digests_find(&assembler->parts->hashes,
                                                     entry->modules.items[i].file.hash);
        section_set(&own, section.at, MODULE_FIELDS * i, frame_id(assembler, number));
    }
    assembler->slots_vary |= entry->slots_vary;
    assembler->has_constants |= entry->has_constants;
}

static void put_frames(Assembler *assembler)
{
    const PackParts *parts = assembler->parts;
    Section *out = &assembler->out;
    size_t record = section_add_list(out, 0, MATGEN_HEAD_MODULES_, assembler->listed_count,
                                     FRAME_RECORD_FIELDS);
    uint32_t largest = 0;
    for (size_t id = 0; id < assembler->listed_count; id++) {
        uint32_t number = assembler->listed[id];
        const Frame *frame = &parts->frames[number];
        memcpy(out->bytes.ptr + record, parts->hashes.items[number].bytes, sizeof(Hash));
        section_lend_bytes(out, record, 4, frame->bytes);
        section_set(out, record, 6, frame->size);
        largest = frame->size > largest ? frame->size : largest;
        record += sizeof(uint32_t[FRAME_RECORD_FIELDS]);
    }
    if (assembler->has_constants && target_defines_constants(parts->source->target))
        largest += matgen_defines_size_(UINT64_MAX);
    section_set(out, 0, MATGEN_HEAD_LARGEST_, largest);
}

static void put_head_texts(const ModuleSource *source, Section *out)
{
    memcpy(out->bytes.ptr, "MGPACK\r\n", 8);
    section_set_text(out, 0, MATGEN_HEAD_TARGET_, source->target->name);
    section_set_text(out, 0, MATGEN_HEAD_LAYOUT_, hash_hex(source->output->interface->layout).text);
    section_set_text(out, 0, MATGEN_HEAD_ENTRY_, source->target->can.entry_point);
    if (source->tool)
        section_set_text(out, 0, MATGEN_HEAD_POST_, hash_hex(source->tool->identity).text);
}

/* As matgen_checksum_ gives it. */
static uint64_t checksum_of(const Section *pack)
{
    SectionReader reader = {.section = pack};
    uint64_t sum = section_size(pack);
    size_t at = sizeof(uint32_t[MATGEN_HEAD_TARGET_]);
    for (Str piece; (piece = section_next_piece(&reader)).len; at = 0)
        for (; at < piece.len; at += sizeof sum)
            sum = matgen_mix_(sum, matgen_u64_((const unsigned char *)piece.ptr + at));
    return sum;
}

const Section *parts_assemble(PackParts *parts)
{
    const ModuleSource *source = parts->source;
    Arena *arena = source->arena;
    Assembler assembler = {parts, arena, section_create(arena, MATGEN_HEAD_FIELDS_),
                           .listed = NEW_ARRAY(arena, uint32_t, parts->hashes.count)};
    Section *out = &assembler.out;
    put_head_texts(source, out);
    put_keywords(&assembler);
    section_set_bytes(out, 0, MATGEN_HEAD_INTERFACE_,
                      interface_section(arena, source->output->interface, source->target));
    size_t records = section_add_list(out, 0, MATGEN_HEAD_MATERIALS_, parts->entries.count,
                                      MATERIAL_RECORD_FIELDS);
    for (size_t i = 0; i < parts->entries.count; i++)
        put_material(&assembler, records + i * sizeof(uint32_t[MATERIAL_RECORD_FIELDS]),
                     &parts->entries.items[i]);
    section_set_bytes(out, 0, MATGEN_HEAD_DICTIONARY_, parts->dictionary);
    put_frames(&assembler);
    section_set(out, 0, MATGEN_HEAD_VERSION_,
                assembler.slots_vary || assembler.has_constants ? 2 : 1);
    section_finish(out);
    if (section_size(out) > UINT32_MAX)
        return NULL;
    uint64_t checksum = checksum_of(out);
    section_set(out, 0, MATGEN_HEAD_SIZE_, section_size(out));
    section_set(out, 0, MATGEN_HEAD_CHECKSUM_, checksum);
    section_set(out, 0, MATGEN_HEAD_CHECKSUM_ + 1, checksum >> 32);
    return arena_copy(arena, out, sizeof *out);
}
