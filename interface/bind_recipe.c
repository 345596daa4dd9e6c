#include "interface/bind_recipe.h"

#include "interface/names.h"

BlockArray bind_block_array(Arena *arena, const Binding *block, Stage stage)
{
    ScalarKind scalar = SCALAR_FLOAT;
    VEC_EACH (member, block->resource->members)
        if (member->uniform.offset < block->size &&
            member->uniform.property.type->scalar != SCALAR_FLOAT)
            scalar = SCALAR_INT;
    return (BlockArray){
        text_format(arena, "%s_%s", block->resource->shader_name, stage_extension(stage)),
        type_shaped(scalar, 4, 1)};
}

const char *bind_sampler_name(Arena *arena, const Binding *sampler)
{
    return text_format(arena, "mg_sampler%u", sampler->resource->id);
}

/* Where each stage has a slot of its own for one buffer, OpenGL must take them for two. */
const char *bind_resource_name(Arena *arena, const BindingLayout *layout, const Binding *binding,
                               Stage stage)
{
    const BoundResource *resource = binding->resource;
    bool apart = layout->kinds[layout->kinds[binding->kind].range].counting == COUNTING_VARIANT &&
                 binding->kind == KIND_BUFFER && stage == STAGE_VERTEX &&
                 !name_is_matgens(resource->name);
    return apart ? text_format(arena, "mg_vertex_buffer%u", resource->id) : resource->shader_name;
}

/* The stages of a program share names, so only a texture's own sampler can go without mention. */
const char *bind_pair_name(Arena *arena, const ModuleBinding *module, const BindingPair *pair)
{
    const UsedResource *used = &pair->used;
    return used->sampler == used->id
               ? module->bindings.items[pair->texture].resource->shader_name
               : text_format(arena, "mg_texture%u_sampler%u", used->id, used->sampler);
}

Attribute bind_attribute(const BindingLayout *layout, const BoundResource *resource,
                         unsigned location)
{
    Attribute attribute = *resource->attribute;
    if (layout->semantic) {
        attribute.semantic = layout->semantic;
        attribute.semantic_index = location;
    }
    if (layout->float_attributes)
        attribute.type = type_shaped(SCALAR_FLOAT, type_named(attribute.type)->rows, 1)->name;
    return attribute;
}

/* A GL program's stages share binding points and must agree on them, so its shaders name only those
 * that the stages share too. The engine sets the others, as it must before GL 4.2. */
static RecipePlace make_place(Arena *arena, const BindingLayout *layout, const Binding *binding,
                              Stage stage)
{
    const BoundResource *resource = binding->resource;
    RecipePlace place = {.id = resource->id +
                               (binding->kind == KIND_SAMPLER ? FIRST_SAMPLER_VARIABLE : 0)};
    bool by_name = binding->kind == KIND_BLOCK || binding->kind == KIND_TEXTURE;
    bool shared = layout->kinds[layout->kinds[binding->kind].range].counting == COUNTING_FIXED &&
                  !(binding->kind == KIND_TEXTURE && layout->separate_samplers);
    for (const Target *target = TARGETS; target < TARGETS + TARGET_COUNT; target++) {
        Place own = binding->on[target->family];
        place.set[target->family] = own.set;
        place.binding[target->family] =
            target->can.opengl && by_name && !shared ? NO_BINDING : own.binding;
    }
    const char *name = bind_resource_name(arena, layout, binding, stage);
    if (resource->texture && binding->kind != KIND_SAMPLER &&
        (resource->rule->shader_name || name != resource->shader_name))
        place.name = name;
    return place;
}

static RecipeBlock make_block(Arena *arena, const Binding *binding, Stage stage)
{
    const BoundResource *resource = binding->resource;
    BlockArray array = bind_block_array(arena, binding, stage);
    RecipeBlock block = {.id = resource->id,
                         .reshaped = resource->reshaped,
                         .array_scalar = array.type->scalar,
                         .array_count = binding->size / 16,
                         .name = resource->shader_name,
                         .array_name = array.name};
    VEC_EACH (member, resource->members) {
        const Uniform *uniform = &member->uniform;
        const ValueType *type = uniform->property.type;
        VEC_PUSH(arena, block.members,
                 (RecipeMember){member->from_block, member->from_member, type->scalar, type->rows,
                                type->columns, uniform->property.count, uniform->offset,
                                uniform->stride, member->shader_name, member->rule->derived});
        block.used_members += uniform->offset < binding->size;
    }
    return block;
}

static RecipeAttribute make_attribute(Arena *arena, const BindingLayout *layout,
                                      const Binding *binding)
{
    const BoundResource *resource = binding->resource;
    Attribute fed = bind_attribute(layout, resource, binding->slot);
    bool as_float = !text_equal(fed.type, resource->attribute->type);
    bool changed = as_float || binding->slot != resource->id || resource->rule->shader_name ||
                   resource->id >= ATTRIBUTE_COUNT;
    return (RecipeAttribute){resource->id, binding->slot, as_float,
                             changed ? resource->shader_name : NULL,
                             text_format(arena, "%s%u", fed.semantic, fed.semantic_index)};
}

static void add_pairs(Arena *arena, const ModuleUse *use, const ModuleBinding *module,
                      Recipe *recipe)
{
    VEC_EACH (pair, module->pairs) {
        const Binding *sampler = &module->bindings.items[pair->sampler];
        bool own = pair->used.sampler == pair->used.id;
        VEC_PUSH(
            arena, recipe->pairs,
            (RecipePair){pair->used.id, pair->used.sampler,
                         FIRST_SAMPLER_VARIABLE + sampler->resource->id,
                         own ? pair->used.id : FIRST_PAIR_VARIABLE + (uint32_t)recipe->pairs.count,
                         bind_sampler_name(arena, sampler), bind_pair_name(arena, module, pair)});
    }
    /* Where a texture is one with its sampler, that is the only one that can read it. */
    VEC_EACH (used, use->resources)
        if (!recipe->separate_samplers && used->sampler != used->id)
            VEC_PUSH(arena, recipe->pairs,
                     (RecipePair){used->id, used->sampler, .combined = used->id});
}

Recipe bind_recipe(Arena *arena, const BindingLayout *layout, const ModuleUse *use,
                   const ModuleBinding *module)
{
    Recipe recipe = {.opengl_blocks = layout->opengl_blocks,
                     .separate_samplers = layout->separate_samplers,
                     .passed_on = module->passed_on};
    VEC_EACH (binding, module->bindings) {
        if (binding->kind == KIND_ATTRIBUTE)
            VEC_PUSH(arena, recipe.attributes, make_attribute(arena, layout, binding));
        else
            VEC_PUSH(arena, recipe.places, make_place(arena, layout, binding, module->stage));
        if (binding->kind == KIND_BLOCK &&
            (binding->resource->reshaped || layout->opengl_blocks != FORM_BLOCK))
            VEC_PUSH(arena, recipe.blocks, make_block(arena, binding, module->stage));
    }
    add_pairs(arena, use, module, &recipe);
    return recipe;
}
