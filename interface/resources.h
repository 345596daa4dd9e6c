/* Uniform blocks, textures and the like: what an engine binds. The project-wide ones are the
 * interface; each material adds its own. All layouts are std140, computed here.
 *
 * A resource has an id and a rate of change, and no slot: interface/bind.h gives it one. Source
 * text and SPIR-V carry the two as its binding and its set until then. Ids are chosen so that the
 * source that matgen emits binds in Vulkan as the default layout's SPIR-V does. */
#ifndef MATGEN_INTERFACE_RESOURCES_H
#define MATGEN_INTERFACE_RESOURCES_H

#include "interface/attribute.h"
#include "interface/module_use.h"
#include "interface/names.h"
#include "interface/property.h"
#include "interface/target.h"

/* Ids. A built-in block's is also its place in the list of blocks. */
enum {
    BLOCK_FRAME_GLOBALS = 1,
    BLOCK_MATERIAL = 4,
    BLOCK_OBJECT_GLOBALS = 6,
    BLOCK_INSTANCES = 7,
    BLOCK_INSTANCE_PROPERTIES = 8,
    BLOCK_PREVIOUS_INSTANCES = 13, /* only some projects have it, so this is no place */
    LOW_IDS = 16, /* the first textures of a material count up from here, and a project's down */
    LOW_ID_COUNT = 8,
    HIGH_IDS = 64, /* all else of the user's; the rest below are for built-in resources */
    USER_ID_COUNT = LOW_ID_COUNT + RESOURCE_LIMIT - HIGH_IDS,
};

enum {
    MAX_INSTANCES = 128,
    PORTABLE_BLOCK_SIZE = 16384, /* what GL and Vulkan promise */
    MAX_BLOCK_SIZE = 65536,
    METAL_FIRST_VERTEX_BUFFER = 16,
};

typedef enum { RATE_FRAME, RATE_PASS, RATE_MATERIAL, RATE_OBJECT, RATE_COUNT } Rate;
#define RATES "frame pass material object"

/* What has slots. An image is a texture that is not sampled. */
typedef enum {
    KIND_BLOCK,
    KIND_TEXTURE,
    KIND_SAMPLER,
    KIND_IMAGE,
    KIND_BUFFER,
    KIND_WRITABLE_IMAGE,
    KIND_WRITABLE_BUFFER,
    KIND_ATTRIBUTE,
    KIND_COUNT
} ResourceKind;
#define RESOURCE_KINDS "block texture sampler image buffer writable_image writable_buffer attribute"

typedef struct {
    Property property;
    uint32_t offset, size;
    uint32_t stride;         /* between the elements of an array; else 0 */
    const char *engine_name; /* in a block of the engine's, what the project calls it; else NULL */
} Uniform;

typedef struct {
    const char *name;
    Rate rate;
    unsigned id;
    uint32_t size; /* a multiple of 16; 0 when it has no members, and then no shader has it */
    VEC(Uniform) members;
    bool is_builtin; /* its members are built-in values */
    bool is_dropped; /* the engine has blocks of its own and not this, so no module may use it */
    bool is_engines;
} Block;

/* A built-in value that shaders work out from the engine's own blocks. */
typedef struct {
    const Node *name, *expression;
    const Uniform *value;
    size_t block; /* the place of the one that supplies it */
} Supply;

/* A resource of any kind but a block. */
typedef struct {
    Property property;
    Rate rate;
    unsigned id;
    const char *sampler; /* the state that the shaders expect, or NULL for the texture's own */
    ResourceKind kind;
} Texture;

typedef struct {
    VEC(Block) blocks;
    VEC(Texture) textures;
    VEC(Supply) supplies;
    VEC(Attribute) attributes;      /* the project's own, which follow the built-in ones */
    Properties instanced, samplers; /* of the engine's own code; they join every material's */
    Names absent;                   /* built-in names that the project's features leave out */
    unsigned low_ids;               /* how many of them the globals leave */
} Resources;

/* A copy that a material can add to. */
Resources resources_copy(Arena *arena, const Resources *interface);
/* The first id from `first` up that is free and not kept for built-in resources; else
 * RESOURCE_LIMIT. */
unsigned resources_free_id(const Resources *resources, unsigned first);

/* The property, laid out after `last`, which may be NULL. */
Uniform uniform_after(const Uniform *last, const Property *property);
uint32_t uniform_block_size(const Uniform *last); /* of a block that ends with it */
void block_add(Arena *arena, Block *block, const Property *property);
const Uniform *block_find(const Block *block, Str name);
/* The first block that has it, or NULL. */
const Uniform *resources_uniform(const Resources *resources, Str name, const Block **block);
/* Or a buffer or an image. The name of an array gives its first texture. */
const Texture *resources_texture(const Resources *resources, Str name);
/* What a SamplerState of that name is: `sampler_X` is the texture `_X`. NULL when there is none. */
const Texture *resources_sampler(const Resources *resources, Str name);
/* Adds a texture, a sampler, an image or a buffer, with the first free id from `first` up. False
 * when there is none. */
bool resources_add(Arena *arena, Resources *resources, const Property *property, Rate rate,
                   unsigned first);

/* These give NULL when there is none. */
const Block *resources_engine_block(const Resources *resources, Str name);
const Uniform *block_engine_member(const Block *block, Str engine_name);
const Supply *resources_supply(const Resources *resources, Str name);
/* The array of its block that is the supply's whole expression. */
const Uniform *supply_whole_array(const Resources *resources, const Supply *supply);

static inline unsigned resources_attribute_count(const Resources *resources)
{
    return ATTRIBUTE_COUNT + (unsigned)resources->attributes.count;
}

static inline const Attribute *resources_attribute(const Resources *resources, unsigned index)
{
    return index < ATTRIBUTE_COUNT ? &ATTRIBUTES[index]
                                   : &resources->attributes.items[index - ATTRIBUTE_COUNT];
}

/* The ids of an array's textures follow each other, which only the high ones can promise. */
static inline bool property_takes_low_id(const Property *property)
{
    return type_is_sampled(property->type) && !property->array;
}

static inline bool block_is_materials(unsigned id)
{
    return id == BLOCK_MATERIAL || id == BLOCK_INSTANCE_PROPERTIES;
}

#endif
