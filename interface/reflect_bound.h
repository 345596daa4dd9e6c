/* Bound resources, and the bindings of modules, as reflection. */
#ifndef MATGEN_INTERFACE_REFLECT_BOUND_H
#define MATGEN_INTERFACE_REFLECT_BOUND_H

#include "interface/bind.h"
#include "interface/reflection.h"

/* Changes whenever an offset, slot or name of the interface does. */
Hash reflect_layout_hash(const Resources *interface, const BindingLayout *layout);
/* With `own` just the material's. */
ReflectedResources reflect_resources(Arena *arena, const BoundResources *bound,
                                     const Targets *targets, bool own);
ReflectedAttribute reflect_attribute(const BoundResources *bound, unsigned index);

/* Gathers the distinct bindings of a material's modules. Start with `known = {.arena = arena}`. */
typedef struct {
    const BoundResources *bound;
    MaterialReflection *material;
    Map known;
} BindingTable;

/* Fills the module's `bindings`, `blocks` and `textures`. */
void reflect_bindings(BindingTable *table, const ModuleBinding *binding, ReflectedModule *module);

#endif
