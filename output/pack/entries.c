#include "output/pack/entries.h"

#include "base/wire.h"
#include "cache/key.h"
#include "interface/target_view.h"
#include "output/pack/material.h"

#include <assert.h>

enum { MATERIALS_AT_ONCE = 64 };

Names pack_shared_keywords(Arena *arena, const Workspace *workspace)
{
    assert(workspace->items.count);
    const Plan *plan = workspace->items.items[0].plan;
    Names names = {0};
    for (int i = 0; i < plan->builtin_count; i++)
        VEC_PUSH(arena, names, plan->keywords->names.items[i]);
    return names;
}

static Hash entry_key(const Output *output, const Names *shared, Hash json, const Target *target)
{
    Hash key =
        hash_mix(hash_mix(json, str_from(target->name)), hash_str(&output->interface->layout));
    VEC_EACH (keyword, *shared)
        key = hash_mix(key, str_from(*keyword));
    return STEP_KEY(entries_encode, "pack section", key);
}

static Str encode_entry(Arena *arena, const InterfaceReflection *interface, const Names *shared,
                        const MaterialReflection *material, const Target *target)
{
    Buf record = {.arena = arena}, modules = {.arena = arena};
    bool fits =
        hash_equal(material->layout, interface->layout) && targets_have(&material->targets, target);
    material = fits ? material_for_target(arena, material, target) : material;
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
    wire_put_u32(&record, reflected_needs_modules(interface, &material->resources) ||
                              reflected_computes(interface, material));
    wire_put_u32(&record, material_has_constants(material));
    wire_put_str(&record, buf_str(&modules));
    return buf_str(&record);
}

const Str *entries_encode(Arena *arena, const Output *output, const MaterialReflection *material)
{
    const Targets *targets = &output->interface->targets;
    Str *encoded = NEW_ARRAY(arena, Str, targets->count);
    Arena *scratch = arena_create();
    Names shared = pack_shared_keywords(scratch, output->workspace);
    for (size_t i = 0; i < targets->count; i++) {
        Str made = encode_entry(scratch, output->interface, &shared, material, targets->items[i]);
        encoded[i] = (Str){str_dup(arena, made), made.len};
    }
    arena_destroy(scratch);
    return encoded;
}

CacheKeys entries_store_parts(Arena *arena, Output *output, Hash json, const Str *encoded)
{
    Names shared = pack_shared_keywords(arena, output->workspace);
    CacheKeys keys = {0};
    VEC_EACH (target, output->interface->targets) {
        Hash key = entry_key(output, &shared, json, *target);
        cache_put_part(output->cache, key, *encoded++);
        VEC_PUSH(arena, keys, key);
    }
    return keys;
}

void entries_store(Output *output, Hash json, const Str *encoded)
{
    Arena *scratch = arena_create();
    Names shared = pack_shared_keywords(scratch, output->workspace);
    VEC_EACH (target, output->interface->targets)
        cache_put(output->cache, entry_key(output, &shared, json, *target), *encoded++);
    arena_destroy(scratch);
}

static void decode_entry(Arena *arena, Str encoded, PackEntry *entry)
{
    Wire record = {encoded, false};
    Str section = wire_str(&record);
    entry->section = (Str){str_dup(arena, section), section.len};
    entry->keywords = names_split(arena, str_dup(arena, wire_str(&record)), " ");
    entry->slots_vary = wire_u32(&record) != 0;
    entry->has_constants = wire_u32(&record) != 0;
    Wire modules = {wire_str(&record), false};
    entry->modules.count = modules.rest.len / (2 * sizeof(Hash) + 2 * sizeof(uint32_t));
    entry->modules.items = NEW_ARRAY(arena, PackModule, entry->modules.count);
    VEC_EACH (module, entry->modules) {
        module->spirv = wire_hash(&modules);
        module->file.hash = wire_hash(&modules);
        module->file.size = wire_u32(&modules);
        module->stage = wire_u32(&modules);
    }
}

typedef struct {
    const Output *output;
    PackEntry *entry;
    Arena *arena;
    const Str *encoded; /* NULL when its JSON has changed */
} Reading;

/* Reading the JSON is the costly part, so one reading serves every target. */
static void read_material(void *context, size_t index)
{
    Reading *reading = (Reading *)context + index;
    Arena *scratch = arena_create();
    const MaterialReflection *reflection =
        output_peek_material(reading->output, scratch, reading->entry->material);
    if (reflection)
        reading->encoded = entries_encode(reading->arena, reading->output, reflection);
    arena_destroy(scratch);
}

static bool read_materials(const ModuleSource *source, Reading *readings, size_t count)
{
    Output *output = source->output;
    size_t target = 0;
    while (output->interface->targets.items[target] != source->target)
        target++;
    threads_run(output->threads,
                (Chore){.run = read_material, .context = readings, .count = count});
    bool ok = true;
    for (const Reading *reading = readings; reading < readings + count; reading++) {
        if (ok && !reading->encoded) {
            output_report_changed(output, reading->entry->material);
            ok = false;
        }
        if (ok) {
            entries_store(output, reading->entry->material->json, reading->encoded);
            decode_entry(source->arena, reading->encoded[target], reading->entry);
        }
        arena_destroy(reading->arena);
    }
    return ok;
}

bool entries_load(const ModuleSource *source, PackEntry *entries, size_t count)
{
    const Output *output = source->output;
    Names shared = pack_shared_keywords(source->arena, output->workspace);
    VEC(PackEntry *) empty = {0};
    CacheKeys keys = {0};
    for (PackEntry *entry = entries; entry < entries + count; entry++) {
        if (entry->section.ptr)
            continue;
        VEC_PUSH(source->arena, empty, entry);
        VEC_PUSH(source->arena, keys,
                 entry_key(output, &shared, entry->material->json, source->target));
    }
    cache_prefetch(output->cache, keys.items, keys.count);
    Reading readings[MATERIALS_AT_ONCE];
    Arena *scratch = arena_create();
    bool ok = true;
    for (size_t i = 0, unread = 0; i < keys.count && ok; i++, arena_reset(scratch)) {
        Str encoded;
        if (cache_get(output->cache, scratch, keys.items[i], &encoded))
            decode_entry(source->arena, encoded, empty.items[i]);
        else
            readings[unread++] = (Reading){output, empty.items[i], arena_create(), NULL};
        if (unread == MATERIALS_AT_ONCE || i + 1 == keys.count) {
            ok = read_materials(source, readings, unread);
            unread = 0;
        }
    }
    arena_destroy(scratch);
    return ok;
}
