/* Uniform blocks, textures and vertex attributes: what an engine binds. The project-wide ones are
 * the interface; each material adds its own. All layouts are std140, computed here. */
#ifndef MATGEN_INTERFACE_RESOURCES_H
#define MATGEN_INTERFACE_RESOURCES_H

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

/* In generated source, a uniform that code reaches through a variable of its own has this prefix.
 */
#define UNIFORM_PREFIX "mg_stored"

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

typedef struct {
    const char *name; /* in reflection; shaders call it mg_<name> */
    const char *semantic;
    unsigned semantic_index;
    const char *type;
    const char *aliases; /* member names that mean it where no semantic is given */
} Attribute;

enum { ATTRIBUTE_COUNT = 10 };
extern const Attribute ATTRIBUTES[ATTRIBUTE_COUNT]; /* by location */

void block_add(Arena *arena, Block *block, const Property *property);
const Uniform *block_find(const Block *block, Str name);
/* The first block that has it, or NULL. */
const Uniform *resources_uniform(const Resources *resources, Str name, const Block **block);
const Texture *resources_texture(const Resources *resources, Str name);

/* What a uniform or texture is called in the output. A name that could be a reserved word of some
 * target gets the prefix "u_". */
const char *resource_output_name(Arena *arena, const char *name);

#endif
