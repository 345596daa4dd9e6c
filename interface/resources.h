/* Uniform blocks and textures: what an engine binds. The project-wide ones are
 * the interface; each material adds its own. All layouts are std140, computed here. */
#ifndef MATGEN_INTERFACE_RESOURCES_H
#define MATGEN_INTERFACE_RESOURCES_H

#include "interface/attribute.h"
#include "interface/names.h"
#include "interface/property.h"
#include "interface/target.h"

/* A block's binding is its slot on every target. A texture's slot is its binding modulo 16. */
enum {
    BLOCK_FRAME_GLOBALS = 1,
    BLOCK_MATERIAL = 4,
    BLOCK_OBJECT_GLOBALS = 6,
    BLOCK_INSTANCE_PROPERTIES = 8,
    BLOCK_COUNT = 9,
    TEXTURE_SLOTS = 16,
    TEXTURE_FIRST_BINDING = 16,
    MATERIAL_TEXTURE_SLOTS = 8,
    BINDING_LIMIT = 64,
    MAX_INSTANCES = 128,
    PORTABLE_BLOCK_SIZE = 16384, /* what GL and Vulkan promise */
    MAX_BLOCK_SIZE = 65536,
    METAL_FIRST_VERTEX_BUFFER = 16,
};

typedef struct {
    Property property;
    uint32_t offset, size;
    uint32_t stride; /* between the elements of an array; else 0 */
} Uniform;

typedef struct {
    const char *name;
    unsigned set, binding;
    uint32_t size; /* a multiple of 16; 0 when it has no members, and then no shader has it */
    VEC(Uniform) members;
} Block;

typedef struct {
    Property property;
    unsigned set, binding;
    const char *sampler; /* the state that the shaders expect, or NULL for the texture's own */
} Texture;

typedef struct {
    Block blocks[BLOCK_COUNT];
    VEC(Texture) textures;
    unsigned free_slots; /* for a material's textures, after the globals have taken theirs */
} Resources;

void block_add(Arena *arena, Block *block, const Property *property);
const Uniform *block_find(const Block *block, Str name);
/* The first block that has it, or NULL. */
const Uniform *resources_uniform(const Resources *resources, Str name, const Block **block);
const Texture *resources_texture(const Resources *resources, Str name);

#endif
