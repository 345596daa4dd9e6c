/* Resources as an engine sees them under a binding layout: blocks merged and arrays shortened, with
 * the names and the fixed slots that the layout gives. */
#ifndef MATGEN_INTERFACE_BOUND_H
#define MATGEN_INTERFACE_BOUND_H

#include "interface/binding_layout.h"

typedef struct {
    Uniform uniform;
    const char *shader_name;
    unsigned from_block, from_member; /* where the source has it */
    const NameRule *rule;
} BoundMember;

typedef struct {
    ResourceKind kind;
    unsigned id; /* of an attribute: its location in the source */
    Rate rate;
    const char *name, *shader_name;
    const NameRule *rule;
    int slot;               /* NO_SLOT when it can differ between modules */
    const Texture *texture; /* NULL for a block or an attribute */
    const Attribute *attribute;
    VEC(BoundMember) members;
    uint32_t size;
    bool reshaped; /* a block that is not as the source has it */
} BoundResource;

typedef struct {
    const BindingLayout *layout;
    const Resources *source;
    VEC(BoundResource) all;            /* blocks, textures and the like, then attributes */
    uint16_t index_of[RESOURCE_LIMIT]; /* by id; a merged block's is its host's */
    unsigned free_texture_slots;       /* that the interface leaves to each material */
} BoundResources;

/* It points into `resources`, which are the interface or a material's. */
const BoundResources *bound_create(Arena *arena, const BindingLayout *layout,
                                   const Resources *resources);

static inline const BoundResource *bound_with_id(const BoundResources *bound, unsigned id)
{
    return &bound->all.items[bound->index_of[id]];
}

static inline const BoundResource *bound_attribute(const BoundResources *bound, unsigned index)
{
    return &bound->all.items[bound->all.count - resources_attribute_count(bound->source) + index];
}

/* Where instances' transforms are, and how many a draw can have, whatever the material. */
typedef struct {
    const char *block; /* NULL when the engine has none */
    uint32_t count;
} BoundInstances;

BoundInstances bound_instances(const BoundResources *interface);

#endif
