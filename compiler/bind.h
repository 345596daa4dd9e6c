/* The bind step: a specialised module, whose resources have only identities, to the SPIR-V of one
 * target, as a recipe says. */
#ifndef MATGEN_COMPILER_BIND_H
#define MATGEN_COMPILER_BIND_H

#include "interface/recipe.h"

/* The module with the blocks, samplers, attributes and names that the target is to have. Targets
 * differ only by `opengl`. Gives `spirv` itself when nothing changes; both are aligned. */
Str bind_reshape(Arena *arena, Str spirv, const Recipe *recipe, bool opengl);

/* A variable of a reshaped module, and where a target has it. */
typedef struct {
    uint32_t variable, set, binding; /* the binding can be NO_BINDING */
} BindSite;

typedef VEC(BindSite) BindSites;

BindSites bind_sites(Arena *arena, Str spirv, const Recipe *recipe, TargetFamily family);
/* A copy of the module with those sets and bindings. */
Str bind_place(Arena *arena, Str spirv, const BindSites *sites);

#endif
