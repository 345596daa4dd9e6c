#include "interface/resources.h"

const Attribute ATTRIBUTES[ATTRIBUTE_COUNT] = {
    {"position", "POSITION", 0, "vec4", "vertex position pos"},
    {"normal", "NORMAL", 0, "vec3", "normal"},
    {"tangent", "TANGENT", 0, "vec4", "tangent"},
    {"color", "COLOR", 0, "vec4", "color"},
    {"texcoord0", "TEXCOORD", 0, "vec4", "texcoord texcoord0 uv uv0"},
    {"texcoord1", "TEXCOORD", 1, "vec4", "texcoord1 uv1"},
    {"texcoord2", "TEXCOORD", 2, "vec4", "texcoord2 uv2"},
    {"texcoord3", "TEXCOORD", 3, "vec4", "texcoord3 uv3"},
    {"bone_indices", "BLENDINDICES", 0, "uvec4", "boneIndices bone_indices"},
    {"bone_weights", "BLENDWEIGHT", 0, "vec4", "boneWeights bone_weights"},
};

static uint32_t round_up(uint32_t value, uint32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

void block_add(Arena *arena, Block *block, const Property *property)
{
    const ValueType *type = property->type;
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

const char *resource_output_name(Arena *arena, const char *name)
{
    static const char C_KEYWORDS[] =
        "_Alignas _Alignof _Atomic _BitInt _Bool _Complex _Float16 _Generic _Imaginary "
        "_Nonnull _Noreturn _Nullable _Pragma _Accum _Fract _Sat _Static_assert _Thread_local";
    bool unitys_style =
        name[0] == '_' && name[1] >= 'A' && name[1] <= 'Z' && !str_in(str_from(name), C_KEYWORDS);
    if ((unitys_style || str_starts_with(str_from(name), "mg_")) && !strstr(name, "__"))
        return name;
    Buf out = {.arena = arena};
    buf_add_text(&out, "u_");
    for (; *name; name++) /* GLSL reserves every name that has two underscores in a row */
        buf_format(&out, *name == '_' && out.ptr[out.len - 1] == '_' ? "0%c" : "%c", *name);
    return out.ptr;
}
