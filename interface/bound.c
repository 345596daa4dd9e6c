#include "interface/bound.h"

#include <assert.h>

typedef struct {
    Arena *arena;
    const BindingLayout *layout;
    const Resources *resources;
    BoundResources *bound;
} Binder;

static bool is_per_instance(const Block *block)
{
    return block->id == BLOCK_INSTANCES || block->id == BLOCK_PREVIOUS_INSTANCES ||
           block->id == BLOCK_INSTANCE_PROPERTIES;
}

static const char *host_name(const BindingLayout *layout, const Block *block)
{
    const char *host = binding_layout_rule(layout, block->name)->host;
    return host ? host : block->name;
}

static uint32_t allowed_count(const BindingLayout *layout, const Block *block)
{
    uint32_t most = binding_layout_rule(layout, block->name)->max_count;
    return most ? most : UINT32_MAX;
}

/* Per-instance arrays give way to all else in their block, since a draw can do with fewer. */
static uint32_t longest_array(const Binder *binder, const Block *block)
{
    const BindingLayout *layout = binder->layout;
    uint32_t most = allowed_count(layout, block), each = 0, rest = 0;
    if (!is_per_instance(block))
        return most;
    VEC_EACH (part, binder->resources->blocks) {
        if (part->is_dropped || !text_equal(host_name(layout, part), host_name(layout, block)))
            continue;
        uint32_t allowed = allowed_count(layout, part);
        rest += is_per_instance(part) ? 0 : part->size;
        VEC_EACH (member, part->members) {
            if (is_per_instance(part))
                each += member->stride;
            else if (member->property.count > allowed)
                rest -= (member->property.count - allowed) * member->stride;
        }
    }
    uint32_t fit = each && rest < layout->block_bytes ? (layout->block_bytes - rest) / each : 0;
    return fit && fit < most ? fit : most;
}

static void add_members(const Binder *binder, BoundResource *host, const Block *part)
{
    if (part->is_dropped)
        return;
    uint32_t most = longest_array(binder, part);
    const char *suffix = part->id == BLOCK_INSTANCE_PROPERTIES ? "_instances" : "";
    VEC_EACH (member, part->members) {
        Property property = member->property;
        property.count = property.count < most ? property.count : most;
        const NameRule *rule = binding_layout_rule(binder->layout, *suffix ? NULL : property.name);
        const Uniform *last =
            host->members.count ? &host->members.items[host->members.count - 1].uniform : NULL;
        BoundMember bound = {
            uniform_after(last, &property),
            rule->shader_name
                ? rule->shader_name
                : resource_output_name(binder->arena,
                                       text_format(binder->arena, "%s%s", property.name, suffix)),
            part->id, (unsigned)(member - part->members.items), rule};
        host->reshaped |=
            part->id != host->id || rule->shader_name || property.count != member->property.count;
        if (member->engine_name) /* and its block has another name in the source */
            bound.uniform.property.name = member->engine_name;
        host->reshaped |= part->is_engines;
        host->size = uniform_block_size(&bound.uniform);
        VEC_PUSH(binder->arena, host->members, bound);
    }
}

static void add(const Binder *binder, BoundResource resource)
{
    resource.slot = NO_SLOT;
    resource.rule = binding_layout_rule(
        binder->layout, resource.kind == KIND_ATTRIBUTE ? resource.shader_name : resource.name);
    if (resource.rule->shader_name)
        resource.shader_name = resource.rule->shader_name;
    if (resource.kind != KIND_ATTRIBUTE) {
        assert(resource.id < RESOURCE_LIMIT);
        binder->bound->index_of[resource.id] = (uint16_t)binder->bound->all.count;
    }
    VEC_PUSH(binder->arena, binder->bound->all, resource);
}

static void add_blocks(const Binder *binder)
{
    BoundResources *bound = binder->bound;
    VEC_EACH (block, binder->resources->blocks) {
        if (binding_layout_rule(binder->layout, block->name)->host)
            continue;
        BoundResource host = {KIND_BLOCK, block->id, block->rate, .name = block->name,
                              .shader_name = block->name};
        add_members(binder, &host, block);
        VEC_EACH (part, binder->resources->blocks) {
            if (!text_equal(binding_layout_rule(binder->layout, part->name)->host, block->name))
                continue;
            add_members(binder, &host, part);
            bound->index_of[part->id] = (uint16_t)bound->all.count;
        }
        if (!block->is_dropped || host.members.count)
            add(binder, host);
    }
}

static bool take_slot(BoundResource *resource, bool taken[SLOT_LIMIT], unsigned limit, bool last)
{
    for (unsigned i = 0; i < limit && resource->slot == NO_SLOT; i++) {
        unsigned slot = last ? limit - 1 - i : i;
        resource->slot = taken[slot] ? NO_SLOT : (int)slot;
        taken[slot] = true;
    }
    return resource->slot != NO_SLOT;
}

/* Those that the layout names have their slots, and the rest take free ones while there are any.
 * The interface's come first in the list, so they get the same slots in every material. */
static void fix_slots(BoundResources *bound, ResourceKind range)
{
    const KindRule *kinds = bound->layout->kinds;
    bool taken[SLOT_LIMIT] = {false};
    unsigned free = kinds[range].limit;
    VEC_EACH (resource, bound->all) {
        if (kinds[resource->kind].range != range || !resource->rule->has_slot)
            continue;
        resource->slot = (int)resource->rule->slot;
        free -= resource->rule->slot < kinds[range].limit && !taken[resource->slot];
        taken[resource->slot] = true;
    }
    VEC_EACH (resource, bound->all) {
        if (kinds[resource->kind].range != range || resource->slot != NO_SLOT ||
            resource->kind == KIND_SAMPLER)
            continue;
        bool global = resource->rate != RATE_MATERIAL;
        free -=
            take_slot(resource, taken, kinds[range].limit, global && kinds[range].globals_last) &&
            global;
    }
    if (range == kinds[KIND_TEXTURE].range)
        bound->free_texture_slots = free;
}

const BoundResources *bound_create(Arena *arena, const BindingLayout *layout,
                                   const Resources *resources)
{
    BoundResources *bound = NEW(arena, BoundResources);
    Binder binder = {arena, layout, resources, bound};
    bound->layout = layout;
    bound->source = resources;
    bound->free_texture_slots = layout->kinds[layout->kinds[KIND_TEXTURE].range].limit;
    add_blocks(&binder);
    VEC_EACH (texture, resources->textures)
        add(&binder, (BoundResource){
                         texture->kind, texture->id, texture->rate, texture->property.name,
                         resource_output_name(arena, texture->property.name), .texture = texture});
    for (unsigned i = 0; i < resources_attribute_count(resources); i++) {
        const Attribute *attribute = resources_attribute(resources, i);
        add(&binder, (BoundResource){KIND_ATTRIBUTE, i, RATE_OBJECT, .name = attribute->name,
                                     .shader_name = text_format(arena, "mg_%s", attribute->name),
                                     .attribute = attribute});
    }
    for (ResourceKind kind = 0; kind < KIND_COUNT; kind++)
        if (layout->kinds[kind].range == kind && layout->kinds[kind].counting == COUNTING_FIXED)
            fix_slots(bound, kind);
    return bound;
}

BoundInstances bound_instances(const BoundResources *interface)
{
    const Resources *source = interface->source;
    const Block *builtin = &source->blocks.items[BLOCK_INSTANCES];
    const Supply *supply =
        resources_supply(source, str_from(builtin->members.items[0].property.name));
    const Uniform *array = supply ? supply_whole_array(source, supply) : NULL;
    if (supply)
        return (BoundInstances){
            source->blocks.items[supply->block].name,
            array && array->property.count < MAX_INSTANCES ? array->property.count : MAX_INSTANCES};
    VEC_EACH (block, interface->all)
        VEC_EACH (member, block->members)
            if (member->from_block == BLOCK_INSTANCES)
                return (BoundInstances){block->name, member->uniform.property.count};
    return (BoundInstances){NULL, 0};
}
