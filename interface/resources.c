#include "interface/resources.h"

#include "interface/sampler.h"

#include <assert.h>

static uint32_t round_up(uint32_t value, uint32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

Resources resources_copy(Arena *arena, const Resources *interface)
{
    Resources copy = *interface;
    copy.blocks.items = arena_copy(arena, copy.blocks.items, copy.blocks.count * sizeof(Block));
    copy.blocks.capacity = copy.blocks.count;
    copy.textures.capacity = copy.textures.count; /* so that a push copies */
    return copy;
}

unsigned resources_free_id(const Resources *resources, unsigned first)
{
    bool taken[RESOURCE_LIMIT] = {false};
    VEC_EACH (block, resources->blocks)
        taken[block->id] = true;
    VEC_EACH (texture, resources->textures)
        taken[texture->id] = true;
    unsigned id = first;
    while (id < RESOURCE_LIMIT && (taken[id] || (id >= LOW_IDS + LOW_ID_COUNT && id < HIGH_IDS)))
        id++;
    return id;
}

Uniform uniform_after(const Uniform *last, const Property *property)
{
    const ValueType *type = property->type;
    assert(!type_is_texture(type));
    Uniform uniform = {.property = *property,
                       .size = type->columns > 1 ? 16U * type->columns : 4U * type->rows};
    uint32_t alignment = property->count || uniform.size > 8 ? 16 : uniform.size;
    if (property->count) {
        uniform.stride = round_up(uniform.size, 16);
        uniform.size = uniform.stride * property->count;
    }
    uniform.offset = last ? round_up(last->offset + last->size, alignment) : 0;
    return uniform;
}

uint32_t uniform_block_size(const Uniform *last)
{
    return round_up(last->offset + last->size, 16);
}

void block_add(Arena *arena, Block *block, const Property *property)
{
    size_t count = block->members.count;
    Uniform uniform = uniform_after(count ? &block->members.items[count - 1] : NULL, property);
    VEC_PUSH(arena, block->members, uniform);
    block->size = uniform_block_size(&uniform);
}

const Uniform *block_find(const Block *block, Str name)
{
    VEC_EACH (member, block->members)
        if (member->property.name[0] == name.ptr[0] && str_is(name, member->property.name))
            return member;
    return NULL;
}

const Uniform *resources_uniform(const Resources *resources, Str name, const Block **block)
{
    VEC_EACH (each, resources->blocks) {
        const Uniform *uniform = block_find(*block = each, name);
        if (uniform)
            return uniform;
    }
    return NULL;
}

const Texture *resources_texture(const Resources *resources, Str name)
{
    VEC_EACH (texture, resources->textures)
        if (texture->kind != KIND_SAMPLER &&
            (str_is(name, texture->property.name) ||
             (texture->property.array && str_is(name, texture->property.array->name))))
            return texture;
    return NULL;
}

const Texture *resources_sampler(const Resources *resources, Str name)
{
    size_t prefix = strlen("sampler");
    const Texture *owner =
        str_starts_with(name, "sampler")
            ? resources_texture(resources, (Str){name.ptr + prefix, name.len - prefix})
            : NULL;
    VEC_EACH (sampler, resources->textures)
        if (sampler->kind == KIND_SAMPLER && str_is(name, sampler->property.name))
            return sampler;
    return owner && owner->kind == KIND_TEXTURE ? owner : NULL;
}

static ResourceKind kind_of(const Property *property)
{
    if (property->type->storage == STORAGE_BUFFER)
        return property->writable ? KIND_WRITABLE_BUFFER : KIND_BUFFER;
    if (property->type->storage == STORAGE_IMAGE)
        return property->writable ? KIND_WRITABLE_IMAGE : KIND_IMAGE;
    return property->type == type_named("sampler") ? KIND_SAMPLER : KIND_TEXTURE;
}

bool resources_add(Arena *arena, Resources *resources, const Property *property, Rate rate,
                   unsigned first)
{
    Texture texture = {*property, rate, resources_free_id(resources, first), property->sampler,
                       kind_of(property)};
    bool holds_integers = strchr("iu", property->type->spelling[LANGUAGE_GLSL][0]) != NULL;
    if (texture.kind == KIND_TEXTURE && !texture.sampler)
        texture.sampler = type_is_shadow(property->type) ? SHADOW_SAMPLER
                          : holds_integers               ? UNFILTERED_SAMPLER
                                                         : NULL;
    if (texture.id < RESOURCE_LIMIT)
        VEC_PUSH(arena, resources->textures, texture);
    return texture.id < RESOURCE_LIMIT;
}

const Block *resources_engine_block(const Resources *resources, Str name)
{
    VEC_EACH (block, resources->blocks)
        if (block->is_engines && str_is(name, block->name))
            return block;
    return NULL;
}

const Uniform *block_engine_member(const Block *block, Str engine_name)
{
    VEC_EACH (member, block->members)
        if (str_is(engine_name, member->engine_name))
            return member;
    return NULL;
}

const Supply *resources_supply(const Resources *resources, Str name)
{
    VEC_EACH (supply, resources->supplies)
        if (str_is(name, supply->name->text))
            return supply;
    return NULL;
}

const Uniform *supply_whole_array(const Resources *resources, const Supply *supply)
{
    const Uniform *member = block_engine_member(&resources->blocks.items[supply->block],
                                                str_trim(str_from(supply->expression->text)));
    return member && member->property.count ? member : NULL;
}
