/* Fills interface/reflection.h's structs from a project and from a material's plan. */
#ifndef MATGEN_OUTPUT_REFLECT_H
#define MATGEN_OUTPUT_REFLECT_H

#include "interface/bound.h"
#include "interface/reflection.h"
#include "plan/plan.h"

InterfaceReflection *reflect_interface(Arena *arena, const Resources *interface,
                                       const Project *project);
/* All but the modules and the passes' variants, which the caller adds. `resources` are the
 * interface's and the material's own. */
MaterialReflection *reflect_material(Arena *arena, const Plan *plan, const BoundResources *bound,
                                     const Targets *targets, Hash layout);

#endif
