#include "output/pack/pack.h"

#include "base/system.h"
#include "base/wire.h"
#include "cache/key.h"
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
enum { COMPRESSION_LEVEL = 6, MOST_FAILURES = 5 };

typedef struct {
    const OutputMaterial *material;
    Str section;
    VEC(PackModule) modules;
    Hash frames_key;
} Entry;

typedef struct {
    Hash hash;
    uint32_t id, size;
    Str bytes;
} Frame;

typedef struct {
    const ModuleSource *source;
    Arena *arena;
    Cache *cache;
    Names shared, keywords;
    Map known_keywords;
    VEC(Entry) entries;
    Str dictionary;
    Hash dictionary_key;
    ZSTD_CCtx *context;
    ZSTD_CDict *digested; /* made on first use */
    VEC(Frame *) frames;  /* by id */
    Map frame_by_hash;
    bool slots_vary; /* in some material, which a loader of version 1 cannot tell */
} Packer;

static Hash entry_key(const Output *output, const Names *shared, Hash json, const Target *target)
{
    Hash key =
        hash_mix(hash_mix(json, str_from(target->name)), hash_str(&output->interface->layout));
    VEC_EACH (keyword, *shared)
        key = hash_mix(key, str_from(*keyword));
    return STEP_KEY(pack_prepare, "pack section", key);
}

/* It has no section when the material is kept from a build that this pack cannot hold. */
static Str encode_entry(Arena *arena, const InterfaceReflection *interface, const Names *shared,
                        const MaterialReflection *material, const Target *target)
{
    Buf record = {.arena = arena}, modules = {.arena = arena};
    bool fits =
        hash_equal(material->layout, interface->layout) && targets_have(&material->targets, target);
    VEC_EACH (module, material->modules) {
        wire_put_hash(&modules, module->id);
        wire_put_hash(&modules, module->files[target_index(target)].hash);
        wire_put_u32(&modules, module->files[target_index(target)].size);
        wire_put_u32(&modules, module->stage);
    }
    Names keywords = material_keywords(arena, material);
    wire_put_str(&record, fits ? material_section(arena, material, interface, target, shared)
                               : str_from(""));
    wire_put_str(&record, str_from(names_join(arena, &keywords, " ")));
    wire_put_u32(&record, reflected_needs_modules(interface, &material->resources));
    wire_put_str(&record, buf_str(&modules));
    return buf_str(&record);
}

void pack_prepare(Output *output, Hash json, const MaterialReflection *material)
{
    Arena *scratch = arena_create();
    Names shared = pack_shared_keywords(scratch, output->workspace);
    VEC_EACH (target, output->interface->targets)
        cache_put(output->cache, entry_key(output, &shared, json, *target),
                  encode_entry(scratch, output->interface, &shared, material, *target));
    arena_destroy(scratch);
}

/* Reading the JSON is the costly part, so one reading serves every target. */
static bool make_entry(Packer *packer, const OutputMaterial *material, Str *record)
{
    Output *output = packer->source->output;
    Arena *scratch = arena_create();
    const MaterialReflection *reflection = output_read_material(output, scratch, material);
    if (reflection) {
        pack_prepare(output, material->json, reflection);
        Str made = encode_entry(scratch, output->interface, &packer->shared, reflection,
                                packer->source->target);
        *record = (Str){str_dup(packer->arena, made), made.len};
    }
    arena_destroy(scratch);
    return reflection != NULL;
}

static void add_keywords(Packer *packer, const Names *names)
{
    VEC_EACH (name, *names)
        if (map_add(&packer->known_keywords, str_from(*name)))
            VEC_PUSH(packer->arena, packer->keywords, *name);
}

static void add_entry(Packer *packer, const OutputMaterial *material, Wire record)
{
    Entry entry = {.material = material, .section = wire_str(&record)};
    Names keywords = names_split(packer->arena, str_dup(packer->arena, wire_str(&record)), " ");
    if (!entry.section.len) {
        diag_warning(packer->source->output->diags, (Pos){0}, ID_KEPT_OUTPUT,
                     "the %s pack lacks '%s' until that is built again",
                     packer->source->target->name, material->name);
        return;
    }
    add_keywords(packer, &keywords);
    packer->slots_vary |= wire_u32(&record) != 0;
    for (Wire modules = {wire_str(&record), false}; modules.rest.len && !modules.failed;) {
        PackModule module = {.spirv = wire_hash(&modules)};
        module.file.hash = wire_hash(&modules);
        module.file.size = wire_u32(&modules);
        module.stage = wire_u32(&modules);
        VEC_PUSH(packer->arena, entry.modules, module);
    }
    VEC_PUSH(packer->arena, packer->entries, entry);
}

static bool load_entries(Packer *packer)
{
    const Output *output = packer->source->output;
    CacheKeys keys = {0};
    VEC_EACH (material, output->materials)
        VEC_PUSH(packer->arena, keys,
                 entry_key(output, &packer->shared, material->json, packer->source->target));
    cache_prefetch(packer->cache, keys.items, keys.count);
    for (size_t i = 0; i < keys.count; i++) {
        Wire record = {0};
        if (!cache_get(packer->cache, packer->arena, keys.items[i], &record.rest) &&
            !make_entry(packer, &output->materials.items[i], &record.rest))
            return false;
        add_entry(packer, &output->materials.items[i], record);
    }
    return true;
}

static Hash mix_modules(Hash key, const Entry *entry)
{
    VEC_EACH (module, entry->modules)
        key = hash_mix(key, hash_str(&module->file.hash));
    return key;
}

static int compare_name_hashes(const void *a, const void *b)
{
    Hash first = hash_of(str_from(((const Entry *)a)->material->name)),
         second = hash_of(str_from(((const Entry *)b)->material->name));
    return memcmp(first.bytes, second.bytes, sizeof first.bytes);
}

/* Leaves the largest module of each of a few stretches of its list, one of them a first stage. */
static void keep_samples(Arena *arena, Entry *entry)
{
    Entry samples = {.material = entry->material};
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
    Entry *sampled = NEW_ARRAY(packer->arena, Entry, count);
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
        for (Entry *entry = sampled; entry < sampled + count; entry++) {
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
    Frame frame = {
        hash, (uint32_t)packer->frames.count, size, {str_dup(packer->arena, bytes), bytes.len}};
    VEC_PUSH(packer->arena, packer->frames, arena_copy(packer->arena, &frame, sizeof frame));
    map_put(&packer->frame_by_hash, hash_str(&hash), packer->frames.items[frame.id]);
}

static Frame *frame_of(const Packer *packer, const PackModule *module)
{
    return map_get(&packer->frame_by_hash, hash_str(&module->file.hash));
}

static bool compress_modules(Packer *packer, Arena *scratch, const Entry *entry)
{
    VEC(PackModule) fresh = {0};
    Map seen = {.arena = scratch};
    VEC_EACH (module, entry->modules)
        if (!frame_of(packer, module) && map_add(&seen, hash_str(&module->file.hash)))
            VEC_PUSH(scratch, fresh, *module);
    if (!modules_fetch(packer->source, scratch, entry->material, fresh.items, fresh.count))
        return false;
    if (!packer->digested)
        packer->digested =
            ZSTD_createCDict(packer->dictionary.ptr, packer->dictionary.len, COMPRESSION_LEVEL);
    VEC_EACH (module, fresh) {
        Str plain = pack_filter(scratch, module->content);
        Buf frame = {.arena = scratch};
        size_t room = ZSTD_compressBound(plain.len);
        frame.len = ZSTD_compress_usingCDict(packer->context, buf_extend(&frame, room), room,
                                             plain.ptr, plain.len, packer->digested);
        if (ZSTD_isError(frame.len))
            return diag_fail(packer->source->output->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_WRITE,
                             "cannot compress a shader: %s", ZSTD_getErrorName(frame.len));
        add_frame(packer, module->file.hash, (uint32_t)module->content.len,
                  (Str){frame.ptr, frame.len});
    }
    return true;
}

/* Leads to the material's last frames, and so to the tool's results for modules that stayed. */
static Hash former_frames_key(const Packer *packer, const Entry *entry)
{
    return hash_mix(
        hash_mix(packer->source->tool->identity, str_from(packer->source->target->name)),
        str_from(entry->material->name));
}

static bool add_frames(Packer *packer, Arena *scratch, const Entry *entry)
{
    Wire stored = {0};
    if (cache_get(packer->cache, scratch, entry->frames_key, &stored.rest)) {
        VEC_EACH (module, entry->modules) {
            uint32_t size = wire_u32(&stored);
            add_frame(packer, module->file.hash, size, wire_str(&stored));
        }
        return true;
    }
    if (!compress_modules(packer, scratch, entry))
        return false;
    Buf record = {.arena = scratch};
    CacheKeys results = {0}; /* still needed when the dictionary changes */
    VEC_EACH (module, entry->modules) {
        if (packer->source->tool)
            VEC_PUSH(scratch, results, post_result_key(packer->source->tool, module->file.hash));
        wire_put_u32(&record, frame_of(packer, module)->size);
        wire_put_str(&record, frame_of(packer, module)->bytes);
    }
    if (post_tool_is_steady(packer->source->tool))
        cache_put_whole(packer->cache, entry->frames_key, buf_str(&record), &results);
    cache_share(packer->cache, entry->frames_key);
    if (packer->source->tool)
        cache_share_lead(packer->cache, former_frames_key(packer, entry), &entry->frames_key, 1);
    return true;
}

static bool add_all_frames(Packer *packer)
{
    CacheKeys keys = {0};
    VEC_EACH (entry, packer->entries) {
        entry->frames_key =
            STEP_KEY(pack_create, "pack frames", mix_modules(packer->dictionary_key, entry));
        VEC_PUSH(packer->arena, keys, entry->frames_key);
    }
    cache_prefetch(packer->cache, keys.items, keys.count);
    Arena *scratch = arena_create();
    keys.count = 0;
    VEC_EACH (entry, packer->entries) {
        if (packer->source->tool && cache_has_remote(packer->cache) &&
            !cache_get(packer->cache, scratch, entry->frames_key, &(Str){0}))
            VEC_PUSH(packer->arena, keys, former_frames_key(packer, entry));
        arena_reset(scratch);
    }
    cache_prefetch(packer->cache, keys.items, keys.count);
    size_t failures = 0;
    VEC_EACH (entry, packer->entries) {
        failures += failures >= MOST_FAILURES || system_interrupted() ||
                    !add_frames(packer, scratch, entry);
        arena_reset(scratch);
        cache_poll(packer->cache);
    }
    arena_destroy(scratch);
    return !failures;
}

static void put_materials(const Packer *packer, Section *out)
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
                        frame_of(packer, &entry->modules.items[i])->id);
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
    section_set(out, 0, MATGEN_HEAD_LARGEST_, largest);
}

static Str assemble(Packer *packer)
{
    const ModuleSource *source = packer->source;
    Section out = section_create(packer->arena, MATGEN_HEAD_FIELDS_);
    memcpy(out.bytes.ptr, "MGPACK\r\n", 8);
    section_set(&out, 0, MATGEN_HEAD_VERSION_, packer->slots_vary ? 2 : 1);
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

Names pack_shared_keywords(Arena *arena, const Workspace *workspace)
{
    assert(workspace->items.count);
    const Plan *plan = workspace->items.items[0].plan;
    Names names = {0};
    for (int i = 0; i < plan->builtin_count; i++)
        VEC_PUSH(arena, names, plan->keywords->names.items[i]);
    return names;
}

Str pack_create(const ModuleSource *source)
{
    Packer packer = {.source = source,
                     .arena = source->arena,
                     .cache = source->output->cache,
                     .shared = pack_shared_keywords(source->arena, source->output->workspace),
                     .known_keywords = {.arena = source->arena},
                     .context = ZSTD_createCCtx(),
                     .frame_by_hash = {.arena = source->arena}};
    add_keywords(&packer, &packer.shared);
    bool ok = load_entries(&packer) && choose_dictionary(&packer) && add_all_frames(&packer);
    ZSTD_freeCCtx(packer.context);
    ZSTD_freeCDict(packer.digested);
    return ok ? assemble(&packer) : (Str){0};
}
