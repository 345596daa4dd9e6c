/* From a pack to Vulkan: descriptor sets from its reflection, and pipelines from its variants and
 * render state. This is the part to copy into an engine. */
#ifndef MATERIAL_H
#define MATERIAL_H

#include "gpu.h"

#include <matgen_pack.h>

enum { SET_COUNT = 4 }; /* frame, pass, material, object */

typedef struct {
    matgen_material packed;
    uint64_t blocks[SET_COUNT], textures[SET_COUNT]; /* bit N: some variant reads binding N */
    VkDescriptorSetLayout sets[SET_COUNT];
    VkPipelineLayout layout; /* one serves all its passes and variants */
} Material;

/* What goes in a binding: a block's bytes, or else a texture. */
typedef struct {
    uint32_t binding;
    const void *block;
    size_t size;
    VkDescriptorImageInfo texture;
} Resource;

/* Exits unless `result` is MATGEN_OK. */
void require(matgen_result result, const char *what);

Material material_load(Gpu *gpu, const matgen_pack *pack, const char *name);
/* Fills and binds one set, with those of the resources that the material reads. */
void material_bind_set(Gpu *gpu, const Material *material, uint32_t set, const Resource *resources,
                       size_t count);
/* Binds the pass's variant for `keywords`, to draw to these targets. `color` may be NULL. */
void material_bind_pass(Gpu *gpu, const Material *material, const matgen_pass *pass,
                        const matgen_mask *keywords, const Image *color, const Image *depth);

#endif
