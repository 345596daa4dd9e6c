#include "compiler/spirv/bind_samplers.h"

#include "base/map.h"

typedef struct {
    Builder *builder;
    const Recipe *recipe;
    bool separate;
    Map variables; /* those that are made here, by identity */
} Rebinder;

static uint32_t identity(const Builder *builder, const Inst *variable)
{
    return builder_decoration(builder, variable->id, -1, SpvDecorationBinding)->args[2];
}

static Id load(Rebinder *rebinder, uint32_t id, Id type, const char *name)
{
    Builder *builder = rebinder->builder;
    const Inst *variable = map_get(&rebinder->variables, KEY_OF(id));
    if (!variable) {
        Id made = build_resource(builder, SpvStorageClassUniformConstant, type, name, id);
        map_put(&rebinder->variables, KEY_OF(id), variable = builder->module->defs[made]);
    }
    return BUILD(builder, SpvOpLoad, type, variable->id);
}

/* Without `sampler`, for code that samples nothing, any pair of the texture will do. */
static const RecipePair *find_pair(const Rebinder *rebinder, const Inst *texture,
                                   const Inst *sampler)
{
    uint32_t id = identity(rebinder->builder, texture),
             sampler_id = sampler ? identity(rebinder->builder, sampler) : 0;
    VEC_EACH (pair, rebinder->recipe->pairs)
        if (pair->texture == id && (!sampler || pair->sampler == sampler_id))
            return pair;
    return NULL;
}

/* A sampled image must be made in the block that uses it, so each use gets its own. */
static Id rewrite_use(void *context, Inst *inst)
{
    Rebinder *rebinder = context;
    Builder *builder = rebinder->builder;
    TextureUse use = module_texture_use(builder->module, inst);
    const RecipePair *pair = use.texture ? find_pair(rebinder, use.texture, use.sampler) : NULL;
    if (!pair)
        return 0;
    Id both = builder_pointee(builder, use.texture),
       image_type = builder->module->defs[both]->args[0];
    if (!rebinder->separate) {
        Id value = pair->combined == pair->texture
                       ? BUILD(builder, SpvOpLoad, both, use.texture->id)
                       : load(rebinder, pair->combined, both, pair->combined_name);
        inst->args[0] = use.sampler ? value : BUILD(builder, SpvOpImage, image_type, value);
        return 0;
    }
    inst->args[0] =
        load(rebinder, pair->texture, image_type, builder_name(builder, use.texture->id));
    if (use.sampler) {
        Id type = build_type(builder, SpvOpTypeSampler, NULL, 0, 0),
           sampler = load(rebinder, pair->separate, type, pair->separate_name);
        inst->args[0] = BUILD(builder, SpvOpSampledImage, both, inst->args[0], sampler);
    }
    return 0;
}

void bind_samplers(Builder *builder, const Recipe *recipe, bool separate)
{
    Rebinder rebinder = {builder, recipe, separate, {.arena = builder->module->arena}};
    builder_rewrite(builder, rewrite_use, &rebinder);
}
