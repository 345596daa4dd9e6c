#include "interface/reflection.h"

#include "base/json.h"

#include <assert.h>
#include <float.h>
#include <math.h>

bool targets_have(const Targets *targets, const Target *target)
{
    VEC_EACH (other, *targets)
        if (*other == target)
            return true;
    return false;
}

static Hash mix_property(Hash hash, const Property *property, uint64_t place)
{
    hash = hash_mix(hash_mix(hash, str_from(property->name)), str_from(property->type->name));
    return hash_mix_number(hash_mix_number(hash, property->count), place);
}

Hash reflect_layout_hash(const Resources *interface)
{
    Hash hash = {{0}};
    for (const Block *block = interface->blocks; block < interface->blocks + BLOCK_COUNT; block++)
        VEC_EACH (member, block->members)
            hash = mix_property(hash, &member->property,
                                (uint64_t)block->binding << 32 | member->offset);
    VEC_EACH (texture, interface->textures)
        hash =
            mix_property(hash, &texture->property, (uint64_t)texture->set << 32 | texture->binding);
    return hash;
}

static ReflectedUniform reflect_uniform(Arena *arena, const Property *property, const char *suffix)
{
    ReflectedUniform uniform = {
        *property, resource_output_name(arena, text_format(arena, "%s%s", property->name, suffix)),
        NULL};
    if (str_starts_with(str_from(property->name), "mg_") && property->label) {
        uniform.description = property->label;
        uniform.property.value = (Value){0};
    }
    return uniform;
}

ReflectedBlock reflect_block(Arena *arena, const Block *block, const Targets *targets)
{
    ReflectedBlock out = {.name = block->name,
                          .slot = block->binding,
                          .set = block->set,
                          .binding = block->binding,
                          .size = block->size};
    const char *suffix = block->binding == BLOCK_INSTANCE_PROPERTIES ? "_instances" : "";
    VEC_EACH (member, block->members) {
        assert(member->offset + member->size <= block->size);
        VEC_PUSH(arena, out.members,
                 (ReflectedMember){reflect_uniform(arena, &member->property, suffix),
                                   member->offset, member->size, member->stride});
    }
    VEC_EACH (target, *targets)
        out.on[target_index(*target)] =
            (TargetSlot){.name = (*target)->can.names_instances
                                     ? text_format(arena, "mg_%s", block->name + strlen("Matgen"))
                                     : block->name,
                         .slot = block->binding,
                         .space = block->set};
    return out;
}

ReflectedTexture reflect_texture(Arena *arena, const Texture *texture, const Targets *targets)
{
    ReflectedTexture out = {.uniform = reflect_uniform(arena, &texture->property, ""),
                            .slot = texture->binding % TEXTURE_SLOTS,
                            .set = texture->set,
                            .binding = texture->binding,
                            .sampler = texture->sampler ? texture->sampler : "any"};
    const char *name = out.uniform.shader_name;
    VEC_EACH (target, *targets) {
        const TargetAbilities *can = &(*target)->can;
        out.on[target_index(*target)] = (TargetSlot){
            .name = name,
            .sampler_name = can->sampler_suffix ? text_format(arena, "%s%s%s", can->sampler_prefix,
                                                              name, can->sampler_suffix)
                                                : NULL,
            .slot = can->descriptor_sets ? out.binding : out.slot,
            .space = texture->set};
    }
    return out;
}

const ReflectedBlock *reflected_block(const ReflectedResources *resources, const char *name)
{
    VEC_EACH (block, resources->blocks)
        if (text_equal(block->name, name))
            return block;
    return NULL;
}

const ReflectedTexture *reflected_texture(const ReflectedResources *resources, const char *name)
{
    VEC_EACH (texture, resources->textures)
        if (text_equal(texture->uniform.property.name, name))
            return texture;
    return NULL;
}

const char *module_file_path(Arena *arena, const ModuleFile *file, Stage stage,
                             const Target *target)
{
    return text_format(arena, "shaders/%s.%s.%s", hash_hex(file->hash).text, stage_extension(stage),
                       target->extension);
}

uint32_t reflected_word(ScalarKind scalar, double number)
{
    number = json_rounded(number); /* so that a material gives the same bits when it is read back */
    if (scalar == SCALAR_BOOL)
        return number != 0;
    if (scalar == SCALAR_INT)
        return (uint32_t)(int32_t)fmin(fmax(number, INT32_MIN), INT32_MAX);
    if (scalar == SCALAR_UINT)
        return (uint32_t)fmin(fmax(number, 0), UINT32_MAX);
    float single = (float)fmin(fmax(number, -FLT_MAX), FLT_MAX);
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

Words reflected_words(Arena *arena, const ReflectedMember *member, const Value *value)
{
    const ValueType *type = member->uniform.property.type;
    size_t count = member->size / 4;
    assert(type->rows);
    Words words = {NEW_ARRAY(arena, uint32_t, count), count, count};
    /* Each element of an array and each column of a matrix starts a row of four words. */
    for (size_t i = 0; i < value->numbers.count; i++) {
        size_t at = i / type->rows * 4 + i % type->rows;
        if (at < count)
            words.items[at] = reflected_word(type->scalar, value->numbers.items[i]);
    }
    return words;
}
