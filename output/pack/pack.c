#include "output/pack/pack.h"

#include "base/os/os.h"
#include "base/wire.h"
#include "cache/key.h"
#include "output/pack/compress.h"
#include "output/pack/entries.h"
#include "output/pack/filter.h"
#include "output/pack/material.h"
#include "output/pack/section.h"
#include "runtime/matgen_pack.h"

#include <assert.h>
#include <stdlib.h>

/* The dictionary is a few modules of a few materials, picked by the hashes of their names, so that
 * an edit to any other material leaves the rest of the pack as it is. */
enum {
    SAMPLED_MATERIALS = 8,
    MOST_SAMPLES = 6,
    MODULES_PER_SAMPLE = 32,
    DICTIONARY_LIMIT = 1 << 19
};
enum { COMPRESSION_LEVEL = 6, MOST_FAILURES = 5, MODULES_AT_ONCE = 8192 };

typedef struct {
    Hash hash;
    uint32_t id, size;
    Str bytes;
    bool listed; /* and so has its id */
} Frame;

typedef struct {
    const ModuleSource *source;
    Arena *arena;
    Cache *cache;
    Names shared, keywords;
    Map known_keywords;
    VEC(PackEntry) entries;
    Str dictionary;
    Hash dictionary_key;
    ZSTD_CDict *digested; /* made on first use */
    VEC(Frame *) frames;  /* by id */
    Map frame_by_hash;
    size_t frame_bytes;
    bool slots_vary, has_constants; /* in some material */
} Packer;

static void add_keywords(Packer *packer, const Names *names)
{
    VEC_EACH (name, *names)
        if (map_add(&packer->known_keywords, str_from(*name)))
            VEC_PUSH(packer->arena, packer->keywords, *name);
}

static bool load_entries(Packer *packer)
{
    const Output *output = packer->source->output;
    const PackEntry *entries = entries_load(packer->source);
    for (size_t i = 0; entries && i < output->materials.count; i++) {
        if (!entries[i].section.len) {
            diag_warning(output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                         "the %s pack lacks '%s' until that is built again",
                         packer->source->target->name, entries[i].material->name);
            continue;
        }
        add_keywords(packer, &entries[i].keywords);
        packer->slots_vary |= entries[i].slots_vary;
        packer->has_constants |= entries[i].has_constants;
        VEC_PUSH(packer->arena, packer->entries, entries[i]);
    }
    return entries != NULL;
}

static Hash mix_modules(Hash key, const PackEntry *entry)
{
    VEC_EACH (module, entry->modules)
        key = hash_mix(key, hash_str(&module->file.hash));
    return key;
}

static int compare_name_hashes(const void *a, const void *b)
{
    Hash first = hash_of(str_from(((const PackEntry *)a)->material->name)),
         second = hash_of(str_from(((const PackEntry *)b)->material->name));
    return memcmp(first.bytes, second.bytes, sizeof first.bytes);
}

/* Leaves the largest module of each of a few stretches of its list, one of them a first stage. */
static void keep_samples(Arena *arena, PackEntry *entry)
{
    PackEntry samples = {.material = entry->material};
    size_t total = entry->modules.count, stretches = 1 + total / MODULES_PER_SAMPLE;
    stretches = stretches < MOST_SAMPLES - 1 ? stretches : MOST_SAMPLES - 1;
    for (size_t part = 0; part <= stretches; part++) {
        const PackModule *best = NULL;
        size_t first = part ? (part - 1) * total / stretches : 0,
               end = part ? part * total / stretches : total;
        for (size_t i = first; i < end; i++) {
            const PackModule *module = &entry->modules.items[i];
            if (STAGES[module->stage].reads_attributes == !part &&
                (!best || module->file.size > best->file.size))
                best = module;
        }
        if (best)
            VEC_PUSH(arena, samples.modules, *best);
    }
    *entry = samples;
}

static bool choose_dictionary(Packer *packer)
{
    size_t count = packer->entries.count;
    PackEntry *sampled = NEW_ARRAY(packer->arena, PackEntry, count);
    for (size_t i = 0; i < count; i++)
        sampled[i] = packer->entries.items[i];
    qsort(sampled, count, sizeof *sampled, compare_name_hashes);
    count = count < SAMPLED_MATERIALS ? count : SAMPLED_MATERIALS;
    Hash key = hash_mix_number(packer->source->tool ? packer->source->tool->identity : (Hash){{0}},
                               ZSTD_versionNumber());
    for (size_t i = 0; i < count; i++) {
        keep_samples(packer->arena, &sampled[i]);
        key = mix_modules(key, &sampled[i]);
    }
    Hash stored = STEP_KEY(pack_create, "pack dictionary", key);
    cache_prefetch(packer->cache, &stored, 1);
    if (!cache_get(packer->cache, packer->arena, stored, &packer->dictionary)) {
        Buf all = {.arena = packer->arena};
        buf_add(&all, "", 1); /* so that it cannot start like a trained dictionary */
        for (PackEntry *entry = sampled; entry < sampled + count; entry++) {
            if (!modules_fetch(packer->source, packer->arena, entry->material, entry->modules.items,
                               entry->modules.count))
                return false;
            VEC_EACH (module, entry->modules) {
                Str sample = pack_filter(packer->arena, module->content);
                if (all.len + sample.len <= DICTIONARY_LIMIT &&
                    str_find(buf_str(&all), sample) == SIZE_MAX)
                    buf_add(&all, sample.ptr, sample.len);
            }
        }
        packer->dictionary = buf_str(&all);
        if (post_tool_is_steady(packer->source->tool))
            cache_put(packer->cache, stored, packer->dictionary);
    }
    /* By content, because a post tool need not give the same bytes twice. */
    packer->dictionary_key = hash_mix(key, packer->dictionary);
    return true;
}

static void add_frame(Packer *packer, Hash hash, uint32_t size, Str bytes)
{
    if (map_get(&packer->frame_by_hash, hash_str(&hash)))
        return;
    packer->frame_bytes += bytes.len;
    Frame frame = {hash, .size = size, .bytes = {str_dup(packer->arena, bytes), bytes.len}};
    map_put(&packer->frame_by_hash, hash_str(&hash),
            arena_copy(packer->arena, &frame, sizeof frame));
}

static Frame *frame_of(const Packer *packer, const PackModule *module)
{
    return map_get(&packer->frame_by_hash, hash_str(&module->file.hash));
}

typedef VEC(PackModule) PackModules;

/* Adds those of its modules that have no frame, and are not yet `seen`. */
static void add_fresh(const Packer *packer, const PackEntry *entry, Map *seen, PackModules *fresh)
{
    VEC_EACH (module, entry->modules)
        if (!frame_of(packer, module) && map_add(seen, hash_str(&module->file.hash)))
            VEC_PUSH(seen->arena, *fresh, *module);
}

/* False unless each of them now has a frame. */
static bool compress(Packer *packer, Arena *scratch, const PackModules *modules)
{
    if (modules->count && !packer->digested)
        packer->digested =
            ZSTD_createCDict(packer->dictionary.ptr, packer->dictionary.len, COMPRESSION_LEVEL);
    Compression *items = NEW_ARRAY(scratch, Compression, modules->count);
    for (size_t i = 0; i < modules->count; i++)
        items[i].module = modules->items[i];
    compress_all(packer->source, scratch, packer->digested, items, modules->count);
    bool all = true;
    for (const Compression *item = items; item < items + modules->count; item++) {
        all &= item->frame.len != 0;
        if (item->frame.len)
            add_frame(packer, item->module.file.hash, item->size, item->frame);
    }
    return all;
}

static Hash frames_key(const Packer *packer, const PackEntry *entry)
{
    return STEP_KEY(pack_create, "pack frames", mix_modules(packer->dictionary_key, entry));
}

/* Leads to the material's last frames, and so to the tool's results for modules that stayed. */
static Hash former_frames_key(const Packer *packer, const PackEntry *entry)
{
    return hash_mix(
        hash_mix(packer->source->tool->identity, str_from(packer->source->target->name)),
        str_from(entry->material->name));
}

static bool load_frames(Packer *packer, Arena *scratch, const PackEntry *entry, Hash key)
{
    Wire stored = {0};
    if (!cache_get(packer->cache, scratch, key, &stored.rest))
        return false;
    VEC_EACH (module, entry->modules) {
        uint32_t size = wire_u32(&stored);
        add_frame(packer, module->file.hash, size, wire_str(&stored));
    }
    return true;
}

/* Fetches and compresses whatever still lacks a frame, and stores them all. */
static bool complete_frames(Packer *packer, Arena *scratch, const PackEntry *entry)
{
    PackModules fresh = {0};
    add_fresh(packer, entry, &(Map){.arena = scratch}, &fresh);
    if (!modules_fetch(packer->source, scratch, entry->material, fresh.items, fresh.count))
        return false;
    if (!compress(packer, scratch, &fresh))
        return diag_fail(packer->source->output->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_WRITE,
                         "cannot compress a shader of '%s'", entry->material->name);
    Buf record = {.arena = scratch};
    CacheKeys results = {0}; /* still needed when the dictionary changes */
    VEC_EACH (module, entry->modules) {
        const Frame *frame = frame_of(packer, module);
        if (packer->source->tool)
            VEC_PUSH(scratch, results, post_result_key(packer->source->tool, module->file.hash));
        wire_put_u32(&record, frame->size);
        wire_put_str(&record, frame->bytes);
    }
    Hash key = frames_key(packer, entry);
    if (post_tool_is_steady(packer->source->tool))
        cache_put_whole(packer->cache, key, buf_str(&record), &results);
    cache_share(packer->cache, key);
    if (packer->source->tool)
        cache_share_lead(packer->cache, former_frames_key(packer, entry), &key, 1);
    return true;
}

typedef VEC(const PackEntry *) EntryList;

/* Gives the materials whose frames the cache lacks. */
static EntryList load_all_frames(Packer *packer, Arena *scratch)
{
    CacheKeys keys = {0}, formers = {0};
    EntryList lacking = {0};
    VEC_EACH (entry, packer->entries)
        VEC_PUSH(packer->arena, keys, frames_key(packer, entry));
    cache_prefetch(packer->cache, keys.items, keys.count);
    for (size_t i = 0; i < keys.count; i++, arena_reset(scratch)) {
        const PackEntry *entry = &packer->entries.items[i];
        if (load_frames(packer, scratch, entry, keys.items[i]))
            continue;
        VEC_PUSH(packer->arena, lacking, entry);
        if (packer->source->tool)
            VEC_PUSH(packer->arena, formers, former_frames_key(packer, entry));
    }
    cache_prefetch(packer->cache, formers.items, formers.count);
    return lacking;
}

/* Compresses the cached shaders of enough materials to keep all threads busy, and gives the first
 * that it left. */
static size_t compress_ahead(Packer *packer, Arena *scratch, const EntryList *list, size_t next)
{
    Map seen = {.arena = scratch};
    PackModules fresh = {0};
    while (next < list->count && fresh.count < MODULES_AT_ONCE)
        add_fresh(packer, list->items[next++], &seen, &fresh);
    compress(packer, scratch, &fresh);
    return next;
}

static bool add_all_frames(Packer *packer)
{
    Arena *scratch = arena_create();
    EntryList lacking = load_all_frames(packer, scratch);
    size_t failures = 0;
    for (size_t i = 0, ahead = 0;
         i < lacking.count && failures < MOST_FAILURES && !os_interrupted(); i++) {
        if (i == ahead && !packer->source->tool)
            ahead = compress_ahead(packer, scratch, &lacking, i);
        failures += !complete_frames(packer, scratch, lacking.items[i]);
        arena_reset(scratch);
        cache_poll(packer->cache);
    }
    arena_destroy(scratch);
    return !failures && !os_interrupted();
}

/* Ids are in order of first use, however the frames came. */
static uint32_t frame_id(Packer *packer, const PackModule *module)
{
    Frame *frame = frame_of(packer, module);
    if (!frame->listed) {
        frame->listed = true;
        frame->id = (uint32_t)packer->frames.count;
        VEC_PUSH(packer->arena, packer->frames, frame);
    }
    return frame->id;
}

/* Makes room at once, as growing to a hundred megabytes would take three times that. */
static void reserve(const Packer *packer, Section *out)
{
    enum { SPARE = 1 << 16 };
    size_t size = SPARE + packer->dictionary.len + packer->frame_bytes +
                  packer->frame_by_hash.count * sizeof(uint32_t[7]);
    VEC_EACH (entry, packer->entries)
        size += entry->section.len + strlen(entry->material->name) + sizeof(uint32_t[4]);
    buf_extend(&out->bytes, size);
    out->bytes.len -= size;
}

static void put_materials(Packer *packer, Section *out)
{
    size_t record = section_add_list(out, 0, MATGEN_HEAD_MATERIALS_, packer->entries.count, 3);
    VEC_EACH (entry, packer->entries) {
        section_set_text(out, record, 0, entry->material->name);
        matgen_ref_ section = {(const unsigned char *)entry->section.ptr,
                               (uint32_t)entry->section.len, 0};
        assert(matgen_field_(section, MATGEN_MAT_MODULES_ + 1) == entry->modules.count);
        size_t modules = out->bytes.len + matgen_field_(section, MATGEN_MAT_MODULES_);
        section_set_bytes(out, record, 1, entry->section);
        for (size_t i = 0; i < entry->modules.count; i++)
            section_set(out, modules, MODULE_FIELDS * i,
                        frame_id(packer, &entry->modules.items[i]));
        record += sizeof(uint32_t[3]);
    }
}

static void put_frames(const Packer *packer, Section *out)
{
    size_t record = section_add_list(out, 0, MATGEN_HEAD_MODULES_, packer->frames.count, 7);
    uint32_t largest = 0;
    VEC_EACH (frame, packer->frames) {
        memcpy(out->bytes.ptr + record, (*frame)->hash.bytes, sizeof(Hash));
        section_set_bytes(out, record, 4, (*frame)->bytes);
        section_set(out, record, 6, (*frame)->size);
        largest = (*frame)->size > largest ? (*frame)->size : largest;
        record += sizeof(uint32_t[7]);
    }
    if (packer->has_constants && target_defines_constants(packer->source->target))
        largest += matgen_defines_size_(UINT64_MAX);
    section_set(out, 0, MATGEN_HEAD_LARGEST_, largest);
}

static Str assemble(Packer *packer)
{
    const ModuleSource *source = packer->source;
    Section out = section_create(packer->arena, MATGEN_HEAD_FIELDS_);
    memcpy(out.bytes.ptr, "MGPACK\r\n", 8);
    section_set(&out, 0, MATGEN_HEAD_VERSION_, packer->slots_vary || packer->has_constants ? 2 : 1);
    section_set_text(&out, 0, MATGEN_HEAD_TARGET_, source->target->name);
    section_set_text(&out, 0, MATGEN_HEAD_LAYOUT_,
                     hash_hex(source->output->interface->layout).text);
    section_set_text(&out, 0, MATGEN_HEAD_ENTRY_, source->target->can.entry_point);
    if (source->tool)
        section_set_text(&out, 0, MATGEN_HEAD_POST_, hash_hex(source->tool->identity).text);
    names_sort(&packer->keywords);
    size_t at =
        section_add_list(&out, 0, MATGEN_HEAD_KEYWORDS_, packer->keywords.count, KEYWORD_FIELDS);
    for (size_t i = 0; i < packer->keywords.count; i++) {
        section_set_text(&out, at, 2 * i, packer->keywords.items[i]);
        section_set(&out, at, 2 * i + 1,
                    (uint32_t)names_find(&packer->shared, packer->keywords.items[i]));
    }
    section_set_bytes(&out, 0, MATGEN_HEAD_INTERFACE_,
                      interface_section(packer->arena, source->output->interface, source->target));
    reserve(packer, &out);
    put_materials(packer, &out);
    section_set_bytes(&out, 0, MATGEN_HEAD_DICTIONARY_, packer->dictionary);
    put_frames(packer, &out);
    Str pack = section_finish(&out);
    if (pack.len > UINT32_MAX) {
        diag_error(source->output->diags, (Pos){0}, ID_LIMIT,
                   "the %s pack passes the limit of 4 GB", source->target->name);
        return (Str){0};
    }
    uint64_t checksum = matgen_checksum_((const unsigned char *)pack.ptr, pack.len);
    section_set(&out, 0, MATGEN_HEAD_SIZE_, pack.len);
    section_set(&out, 0, MATGEN_HEAD_CHECKSUM_, checksum);
    section_set(&out, 0, MATGEN_HEAD_CHECKSUM_ + 1, checksum >> 32);
    return pack;
}

Str pack_create(const ModuleSource *source)
{
    Packer packer = {.source = source,
                     .arena = source->arena,
                     .cache = source->output->cache,
                     .shared = pack_shared_keywords(source->arena, source->output->workspace),
                     .known_keywords = {.arena = source->arena},
                     .frame_by_hash = {.arena = source->arena}};
    add_keywords(&packer, &packer.shared);
    bool ok = load_entries(&packer) && choose_dictionary(&packer) && add_all_frames(&packer);
    ZSTD_freeCDict(packer.digested);
    return ok ? assemble(&packer) : (Str){0};
}
