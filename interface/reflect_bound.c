#include "interface/reflect_bound.h"

#include "interface/bind_recipe.h"
#include "interface/sampler.h"

#include <assert.h>

static Hash mix_property(Hash hash, const Property *property, uint64_t place)
{
    hash = hash_mix(hash_mix(hash, str_from(property->name)), str_from(property->type->name));
    if (property->type->storage)
        hash = hash_mix(hash_mix_number(hash, property->writable),
                        str_from(property->format ? property->format->name : ""));
    if (property->sampler)
        hash = hash_mix(hash, str_from(property->sampler));
    if (property->element) {
        hash = hash_mix_number(hash, property->element->stride);
        VEC_EACH (member, property->element->members)
            hash = hash_mix_number(hash_mix(hash_mix(hash, str_from(member->name)),
                                            str_from(element_member_type(member))),
                                   (uint64_t)member->offset << 32 |
                                       (member->size ? member->size : member->stride));
    }
    return hash_mix_number(hash_mix_number(hash, property->count), place);
}

Hash reflect_layout_hash(const Resources *interface, const BindingLayout *layout)
{
    Hash hash = layout->is_default ? (Hash){{0}} : layout->hash;
    VEC_EACH (block, interface->blocks)
        VEC_EACH (member, block->members)
            hash =
                mix_property(hash, &member->property, (uint64_t)block->id << 32 | member->offset);
    VEC_EACH (block, interface->blocks)
        if (block->is_engines || block->is_dropped)
            hash = hash_mix_number(hash_mix(hash, str_from(block->name)), block->rate);
    VEC_EACH (supply, interface->supplies)
        hash = node_hash(node_hash(hash, supply->name), supply->expression);
    VEC_EACH (texture, interface->textures)
        hash = mix_property(hash, &texture->property, (uint64_t)texture->rate << 32 | texture->id);
    VEC_EACH (own, interface->attributes)
        hash = hash_mix_number(
            hash_mix(hash_mix(hash_mix(hash, str_from(own->name)), str_from(own->type)),
                     str_from(own->semantic)),
            own->semantic_index);
    return hash;
}

static ReflectedUniform reflect_uniform(const Property *property, const char *shader_name)
{
    ReflectedUniform uniform = {*property, shader_name, NULL};
    if (str_starts_with(str_from(property->name), "mg_") && property->label) {
        uniform.description = property->label;
        uniform.property.value = (Value){0};
    }
    return uniform;
}

static TargetSlot names_on(Arena *arena, const BindingLayout *layout, const BoundResource *resource,
                           const Target *target)
{
    const TargetAbilities *can = &target->can;
    const char *name = resource->shader_name;
    if (resource->kind == KIND_BLOCK)
        return (TargetSlot){.name = can->names_instances ? block_variable_name(arena, name) : name};
    name = resource_target_name(arena, name, target);
    if (can->opengl && resource->texture->property.element)
        name = text_format(arena, BUFFER_PREFIX "%s", name);
    bool sampler =
        resource->kind == KIND_TEXTURE && can->sampler_suffix && !layout->separate_samplers;
    return (TargetSlot){.name = name,
                        .sampler_name = sampler ? text_format(arena, "%s%s%s", can->sampler_prefix,
                                                              name, can->sampler_suffix)
                                                : NULL};
}

static void fixed_place(const BindingLayout *layout, const BoundResource *resource,
                        TargetFamily family, int *set, int *binding)
{
    Place place;
    bool fixed = bind_fixed_place(layout, resource, family, &place);
    *set = fixed ? (int)place.set : NO_SLOT;
    *binding = fixed ? (int)place.binding : NO_SLOT;
}

static void fixed_slots(Arena *arena, const BindingLayout *layout, const BoundResource *resource,
                        const Targets *targets, TargetSlot on[TARGET_COUNT])
{
    VEC_EACH (target, *targets) {
        TargetSlot *slot = &on[target_index(*target)];
        *slot = names_on(arena, layout, resource, *target);
        fixed_place(layout, resource, (*target)->family, &slot->space, &slot->slot);
    }
}

static ReflectedBlock reflect_block(Arena *arena, const BindingLayout *layout,
                                    const BoundResource *block, const Targets *targets)
{
    ReflectedBlock out = {.name = block->name, .slot = block->slot, .size = block->size};
    fixed_place(layout, block, FAMILY_SPIRV, &out.set, &out.binding);
    fixed_slots(arena, layout, block, targets, out.on);
    VEC_EACH (member, block->members) {
        const Uniform *uniform = &member->uniform;
        assert(uniform->offset + uniform->size <= block->size);
        VEC_PUSH(arena, out.members,
                 (ReflectedMember){reflect_uniform(&uniform->property, member->shader_name),
                                   uniform->offset, uniform->size, uniform->stride});
    }
    return out;
}

static const char *sampler_state(const BoundResource *resource)
{
    if (resource->texture->property.type->storage)
        return NULL;
    return resource->texture->sampler ? resource->texture->sampler : "any";
}

static ReflectedTexture reflect_texture(Arena *arena, const BindingLayout *layout,
                                        const BoundResource *texture, const Targets *targets)
{
    ReflectedTexture out = {.uniform =
                                reflect_uniform(&texture->texture->property, texture->shader_name),
                            .slot = texture->slot,
                            .sampler = sampler_state(texture)};
    fixed_place(layout, texture, FAMILY_SPIRV, &out.set, &out.binding);
    fixed_slots(arena, layout, texture, targets, out.on);
    return out;
}

ReflectedResources reflect_resources(Arena *arena, const BoundResources *bound,
                                     const Targets *targets, bool own)
{
    ReflectedResources out = {0};
    VEC_EACH (resource, bound->all) {
        if (resource->kind == KIND_BLOCK &&
            (!own || (block_is_materials(resource->id) && resource->size)))
            VEC_PUSH(arena, out.blocks, reflect_block(arena, bound->layout, resource, targets));
        else if (resource->kind == KIND_TEXTURE && (!own || resource->rate == RATE_MATERIAL))
            VEC_PUSH(arena, out.textures, reflect_texture(arena, bound->layout, resource, targets));
        else if (resource->texture && resource->texture->property.type->storage &&
                 (!own || resource->rate == RATE_MATERIAL))
            VEC_PUSH(arena, out.storage, reflect_texture(arena, bound->layout, resource, targets));
    }
    return out;
}

ReflectedAttribute reflect_attribute(const BoundResources *bound, unsigned index)
{
    const BoundResource *resource = bound_attribute(bound, index);
    return (ReflectedAttribute){bind_attribute(bound->layout, resource, (unsigned)resource->slot),
                                resource->shader_name, resource->slot,
                                bound->layout->semantic && resource->slot == NO_SLOT};
}

static TargetSlot binding_on(const BindingTable *table, const Binding *binding, Stage stage,
                             const Target *target)
{
    Arena *arena = table->known.arena;
    BlockForm form = target->can.opengl ? table->bound->layout->opengl_blocks : FORM_BLOCK;
    BoundResource named = *binding->resource;
    named.shader_name = bind_resource_name(arena, table->bound->layout, binding, stage);
    TargetSlot slot = names_on(arena, table->bound->layout, &named, target);
    slot.slot = (int)binding->on[target->family].binding;
    slot.space = (int)binding->on[target->family].set;
    if (binding->kind == KIND_SAMPLER)
        slot.name = bind_sampler_name(arena, binding);
    if (binding->kind == KIND_BLOCK && form == FORM_ARRAY)
        slot.name = bind_block_array(arena, binding, stage).name;
    /* The stages of a GL program must declare a block alike, and so whole. */
    slot.size = target->can.opengl && form == FORM_BLOCK && binding->size ? binding->resource->size
                                                                          : binding->size;
    return slot;
}

static ReflectedBinding reflect_binding(const BindingTable *table, const Binding *binding,
                                        Stage stage)
{
    const BoundResource *resource = binding->resource;
    ReflectedBinding out = {.kind = binding->kind,
                            .name = resource->name,
                            .slot = binding->slot,
                            .write_only = binding->write_only};
    if (binding->kind == KIND_ATTRIBUTE) {
        Attribute fed = bind_attribute(table->bound->layout, resource, binding->slot);
        out.type = fed.type;
        out.semantic = fed.semantic;
        out.semantic_index = fed.semantic_index;
        out.shader_name = resource->shader_name;
        return out;
    }
    if (binding->kind == KIND_TEXTURE || binding->kind == KIND_SAMPLER)
        out.sampler = binding->compares && !sampler_compares(resource->texture->sampler)
                          ? SHADOW_SAMPLER
                          : sampler_state(resource);
    if (binding->kind == KIND_BLOCK && table->bound->layout->opengl_blocks == FORM_ARRAY)
        out.type = bind_block_array(table->known.arena, binding, stage).type->name;
    else if (binding->kind != KIND_BLOCK && binding->kind != KIND_SAMPLER)
        out.type = (binding->compares ? type_compared(resource->texture->property.type)
                                      : resource->texture->property.type)
                       ->name;
    VEC_EACH (target, table->material->targets)
        out.on[target_index(*target)] = binding_on(table, binding, stage, *target);
    return out;
}

/* All that tells two entries of the table apart. It has no padding. */
typedef struct {
    uint32_t kind, id, slot, size, stage, sampler, sampler_slot, compares, write_only;
    Place on[FAMILY_COUNT];
} BindingKey;

/* Adds the entry's index to the module. Gives the entry when it is new, for the caller to fill. */
static ReflectedBinding *add_entry(BindingTable *table, ReflectedModule *module,
                                   const BindingKey *key)
{
    Arena *arena = table->known.arena;
    ReflectedBindings *all = &table->material->bindings;
    const uint32_t *known = map_get(&table->known, KEY_OF(*key));
    uint32_t index = known ? *known : (uint32_t)all->count;
    VEC_PUSH(arena, module->bindings, index);
    if (known)
        return NULL;
    map_put(&table->known, KEY_OF(*key), arena_copy(arena, &index, sizeof index));
    VEC_PUSH(arena, *all, (ReflectedBinding){0});
    return &all->items[index];
}

void reflect_bindings(BindingTable *table, const ModuleBinding *bound, ReflectedModule *module)
{
    Arena *arena = table->known.arena;
    VEC_EACH (binding, bound->bindings) {
        bool named_by_stage =
            binding->kind == KIND_BLOCK && table->bound->layout->opengl_blocks == FORM_ARRAY;
        named_by_stage |= bind_resource_name(arena, table->bound->layout, binding, STAGE_VERTEX) !=
                          binding->resource->shader_name;
        BindingKey key = {binding->kind,
                          binding->resource->id,
                          binding->slot,
                          binding->size,
                          .stage = named_by_stage ? bound->stage : 0,
                          .compares = binding->compares,
                          .write_only = binding->write_only};
        if (binding->kind != KIND_ATTRIBUTE)
            memcpy(key.on, binding->on, sizeof key.on);
        ReflectedBinding *entry = add_entry(table, module, &key);
        if (entry)
            *entry = reflect_binding(table, binding, bound->stage);
        if (binding->kind == KIND_BLOCK)
            VEC_PUSH(arena, module->blocks, binding->resource->name);
        /* In HLSL only its use shows that a texture is a shadow map. */
        VEC_EACH (texture, table->material->resources.textures)
            if (entry && binding->compares &&
                text_equal(texture->uniform.property.name, entry->name))
                texture->sampler = entry->sampler;
    }
    VEC_EACH (resource, table->bound->all)
        VEC_EACH (binding, bound->bindings)
            if (binding->resource == resource && binding->kind == KIND_TEXTURE)
                VEC_PUSH(arena, module->textures, resource->name);
    VEC_EACH (pair, bound->pairs) {
        const Binding *texture = &bound->bindings.items[pair->texture],
                      *sampler = &bound->bindings.items[pair->sampler];
        BindingKey key = {KIND_PAIR, pair->used.id, texture->slot, .sampler = pair->used.sampler,
                          .sampler_slot = sampler->slot};
        ReflectedBinding *entry = add_entry(table, module, &key);
        if (entry)
            *entry = (ReflectedBinding){KIND_PAIR, texture->resource->name, texture->slot,
                                        .sampler_slot = sampler->slot,
                                        .shader_name = bind_pair_name(arena, bound, pair)};
    }
}
