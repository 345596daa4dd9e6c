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

static bool slots_are_fixed(const ReflectedResources *resources)
{
    bool fixed = true;
    VEC_EACH (block, resources->blocks)
        fixed &= block->slot != NO_SLOT;
    VEC_EACH (texture, resources->textures)
        fixed &= texture->slot != NO_SLOT;
    return fixed;
}

bool reflected_needs_modules(const InterfaceReflection *interface, const ReflectedResources *own)
{
    return !interface->default_bindings || !slots_are_fixed(&interface->resources) ||
           !slots_are_fixed(own);
}

bool reflected_computes(const InterfaceReflection *interface, const MaterialReflection *material)
{
    bool computes = interface->resources.storage.count || material->resources.storage.count;
    VEC_EACH (module, material->modules)
        computes |= STAGES[module->stage].has_groups;
    return computes;
}

void reflected_counts(const MaterialReflection *material, const ReflectedModule *module,
                      unsigned counts[KIND_COUNT])
{
    memset(counts, 0, sizeof(unsigned[KIND_COUNT]));
    VEC_EACH (index, module->bindings)
        if (material->bindings.items[*index].kind < KIND_COUNT)
            counts[material->bindings.items[*index].kind]++;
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

const ReflectedTexture *reflected_storage(const ReflectedResources *resources, const char *name)
{
    VEC_EACH (storage, resources->storage)
        if (text_equal(storage->uniform.property.name, name))
            return storage;
    return NULL;
}

const char *module_file_path(Arena *arena, const ModuleFile *file, Stage stage,
                             const Target *target)
{
    /* Without printf, since a build that does nothing else names every shader. */
    HashHex hex = hash_hex(file->hash);
    Buf path = {.arena = arena};
    const char *parts[] = {"shaders/", hex.text,         ".", stage_extension(stage),
                           ".",        target->extension};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buf_add_text(&path, parts[i]);
    return buf_str(&path).ptr;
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
