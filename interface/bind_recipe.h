/* A module's bindings as its shaders have them: names, and the compiler's recipe. */
#ifndef MATGEN_INTERFACE_BIND_RECIPE_H
#define MATGEN_INTERFACE_BIND_RECIPE_H

#include "interface/bind.h"
#include "interface/recipe.h"

Recipe bind_recipe(Arena *arena, const BindingLayout *layout, const ModuleUse *use,
                   const ModuleBinding *module);

/* A block as one array of vectors. Integers survive in it, since it is of ivec4 if there are any.
 */
typedef struct {
    const char *name;
    const ValueType *type;
} BlockArray;

BlockArray bind_block_array(Arena *arena, const Binding *block, Stage stage);
const char *bind_sampler_name(Arena *arena, const Binding *sampler);
/* The name of a texture, an image or a buffer in the module of that stage. */
const char *bind_resource_name(Arena *arena, const BindingLayout *layout, const Binding *binding,
                               Stage stage);
/* What OpenGL, which has no separate samplers, calls the two together. */
const char *bind_pair_name(Arena *arena, const ModuleBinding *module, const BindingPair *pair);
/* The attribute as the engine feeds it at `location`. */
Attribute bind_attribute(const BindingLayout *layout, const BoundResource *resource,
                         unsigned location);

#endif
