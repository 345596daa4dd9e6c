#include "interface/resources.h"

#include <assert.h>

static uint32_t round_up(uint32_t value, uint32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

void block_add(Arena *arena, Block *block, const Property *property)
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
    if (block->members.count) {
        const Uniform *last = &block->members.items[block->members.count - 1];
        uniform.offset = round_up(last->offset + last->size, alignment);
    }
    VEC_PUSH(arena, block->members, uniform);
    block->size = round_up(uniform.offset + uniform.size, 16);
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
    for (*block = resources->blocks; *block < resources->blocks + BLOCK_COUNT; (*block)++) {
        const Uniform *uniform = block_find(*block, name);
        if (uniform)
            return uniform;
    }
    return NULL;
}

const Texture *resources_texture(const Resources *resources, Str name)
{
    VEC_EACH (texture, resources->textures)
        if (str_is(name, texture->property.name))
            return texture;
    return NULL;
}
