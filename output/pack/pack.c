#include "output/pack/pack.h"

#include "base/os/os.h"
#include "base/wire.h"
#include "cache/key.h"
#include "output/pack/compress.h"
#include "output/pack/filter.h"
#include "output/pack/origin.h"

#include <stdlib.h>
#include <zstd.h>

/* The dictionary is a few modules of a few materials, picked by the hashes of their names, so that
 * an edit to any other material leaves the rest of the pack as it is. */
enum { SAMPLED_MATERIALS = 8, DICTIONARY_LIMIT = 1 << 19 };
enum { MOST_FAILURES = 5, MODULES_AT_ONCE = 32768 };

typedef struct {
    size_t most_samples, modules_per_sample; /* of one material */
    bool hasty;
} Effort;

/* In a large pack, more samples win back more than a hasty search loses. */
enum { LARGE_PACK_MATERIALS = 128 };
static const Effort SMALL_PACK = {6, 32, false}, LARGE_PACK = {14, 14, true};

typedef struct {
    const ModuleSource *source;
    Arena *arena;
    Cache *cache;
    PackParts *parts;
    Compressor *compressor; /* once there is a dictionary */
} Packer;

static void keep_those_that_fit(Packer *packer, const PackEntry *entries, size_t count)
{
    for (const PackEntry *entry = entries; entry < entries + count; entry++) {
        if (entry->section.len)
            VEC_PUSH(packer->arena, packer->parts->entries, *entry);
        else
            diag_warning(packer->source->output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                         "the %s pack lacks '%s' until that is built again",
                         packer->source->target->name, entry->material->name);
    }
}

static void forget_copies(PackEntry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (entries[i].copied)
            entries[i] = (PackEntry){.material = entries[i].material};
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
static void keep_samples(Arena *arena, Effort effort, PackEntry *entry)
{
    PackEntry samples = {.material = entry->material};
    size_t total = entry->modules.count, stretches = 1 + total / effort.modules_per_sample;
    stretches = stretches < effort.most_samples - 1 ? stretches : effort.most_samples - 1;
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
    size_t count = packer->parts->entries.count;
    Effort effort = count < LARGE_PACK_MATERIALS ? SMALL_PACK : LARGE_PACK;
    PackEntry *sampled = NEW_ARRAY(packer->arena, PackEntry, count);
    for (size_t i = 0; i < count; i++)
        sampled[i] = packer->parts->entries.items[i];
    qsort(sampled, count, sizeof *sampled, compare_name_hashes);
    count = count < SAMPLED_MATERIALS ? count : SAMPLED_MATERIALS;
    forget_copies(sampled, count);
    if (!entries_load(packer->source, sampled, count))
        return false;
    Hash key = hash_mix_number(packer->source->tool ? packer->source->tool->identity : (Hash){{0}},
                               ZSTD_versionNumber());
    for (size_t i = 0; i < count; i++) {
        keep_samples(packer->arena, effort, &sampled[i]);
        key = mix_modules(key, &sampled[i]);
    }
    Hash stored = STEP_KEY(pack_create, "pack dictionary", key);
    cache_prefetch(packer->cache, &stored, 1);
    if (!cache_get(packer->cache, packer->arena, stored, &packer->parts->dictionary)) {
        Buf all = {.arena = packer->arena};
        Map seen = {.arena = packer->arena};
        buf_add(&all, "", 1); /* so that it cannot start like a trained dictionary */
        for (PackEntry *entry = sampled; entry < sampled + count; entry++) {
            if (!modules_fetch(packer->source, packer->arena, entry->material, entry->modules.items,
                               entry->modules.count))
                return false;
            VEC_EACH (module, entry->modules) {
                Str sample = pack_filter(packer->arena, module->content);
                if (all.len + sample.len <= DICTIONARY_LIMIT && map_add(&seen, sample))
                    buf_add(&all, sample.ptr, sample.len);
            }
        }
        packer->parts->dictionary = buf_str(&all);
        if (post_tool_is_steady(packer->source->tool))
            cache_put(packer->cache, stored, packer->parts->dictionary);
    }
    /* By content, because a post tool need not give the same bytes twice. */
    packer->parts->dictionary_key =
        hash_mix(hash_mix_number(key, effort.hasty), packer->parts->dictionary);
    packer->compressor = compressor_create(packer->source, packer->parts->dictionary, effort.hasty);
    return true;
}

static Frame *frame_of(const Packer *packer, const PackModule *module)
{
    return parts_frame(packer->parts, module->file.hash);
}

static void add_frame(Packer *packer, Hash hash, uint32_t size, Str bytes)
{
    if (!parts_frame(packer->parts, hash))
        parts_add_frame(packer->parts, hash, size,
                        (Str){arena_copy(packer->arena, bytes.ptr, bytes.len), bytes.len});
}

typedef VEC(PackModule) PackModules;

/* Adds those of its modules that have no frame, and are not yet `seen`. */
static void add_fresh(const Packer *packer, const PackEntry *entry, Digests *seen,
                      PackModules *fresh)
{
    VEC_EACH (module, entry->modules)
        if (!frame_of(packer, module) && digests_add(seen, module->file.hash) == fresh->count)
            VEC_PUSH(seen->arena, *fresh, *module);
}

/* False unless each of them now has a frame. */
static bool compress(Packer *packer, Arena *scratch, const PackModules *modules)
{
    Compression *items = NEW_ARRAY(scratch, Compression, modules->count);
    for (size_t i = 0; i < modules->count; i++)
        items[i].module = modules->items[i];
    compress_all(packer->compressor, scratch, items, modules->count);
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
    return STEP_KEY(pack_create, "pack frames", mix_modules(packer->parts->dictionary_key, entry));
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
    add_fresh(packer, entry, &(Digests){.arena = scratch}, &fresh);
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
    EntryList wanted = {0}, lacking = {0};
    VEC_EACH (entry, packer->parts->entries) {
        if (entry->copied)
            continue;
        VEC_PUSH(packer->arena, wanted, entry);
        VEC_PUSH(packer->arena, keys, frames_key(packer, entry));
    }
    cache_prefetch(packer->cache, keys.items, keys.count);
    for (size_t i = 0; i < keys.count; i++, arena_reset(scratch)) {
        const PackEntry *entry = wanted.items[i];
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
    Digests seen = {.arena = scratch};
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

/* Takes what it can from the old pack, if that has the same dictionary. */
static bool gather(Packer *packer)
{
    PackParts *parts = packer->parts;
    const ModuleSource *source = packer->source;
    size_t count = source->output->materials.count;
    PackEntry *entries = NEW_ARRAY(packer->arena, PackEntry, count);
    for (size_t i = 0; i < count; i++)
        entries[i].material = &source->output->materials.items[i];
    Hash old_dictionary = origin_copy_entries(source, entries);
    if (!entries_load(source, entries, count))
        return false;
    keep_those_that_fit(packer, entries, count);
    if (!choose_dictionary(packer))
        return false;
    if (hash_equal(old_dictionary, parts->dictionary_key)) {
        origin_copy_frames(parts);
    } else {
        forget_copies(parts->entries.items, parts->entries.count);
        if (!entries_load(source, parts->entries.items, parts->entries.count))
            return false;
    }
    return add_all_frames(packer);
}

PackParts *pack_gather(const ModuleSource *source)
{
    PackParts *parts = NEW(source->arena, PackParts);
    *parts = (PackParts){source, .hashes = {.arena = source->arena}};
    Packer packer = {source, source->arena, source->output->cache, .parts = parts};
    bool ok = gather(&packer);
    compressor_destroy(packer.compressor);
    return ok ? parts : NULL;
}

void pack_report_too_large(const ModuleSource *source)
{
    diag_error(source->output->diags, (Pos){0}, ID_LIMIT, "the %s pack passes the limit of 4 GB",
               source->target->name);
}

Str pack_create(const ModuleSource *source)
{
    PackParts *parts = pack_gather(source);
    SectionReader reader = {.section = parts ? parts_assemble(parts) : NULL};
    if (parts && !reader.section)
        pack_report_too_large(source);
    Buf pack = {.arena = source->arena};
    for (Str piece; reader.section && (piece = section_next_piece(&reader)).len;)
        buf_add(&pack, piece.ptr, piece.len);
    return buf_str(&pack);
}
