/* With `late` and `post`, some targets have specialised modules, and the others have modules with
 * constants. These pick one target's. */
#ifndef MATGEN_INTERFACE_TARGET_VIEW_H
#define MATGEN_INTERFACE_TARGET_VIEW_H

#include "interface/reflection.h"

static inline bool module_serves(const ReflectedModule *module, const Target *target)
{
    return module->files[target_index(target)].size != 0;
}

/* The variant's `modules` or its `specialised`; NULL when neither serves the target. */
const int *variant_modules_for(const MaterialReflection *material, const ReflectedVariant *variant,
                               const Target *target);
/* The material without the modules of other targets. It must have `target`. */
const MaterialReflection *material_for_target(Arena *arena, const MaterialReflection *material,
                                              const Target *target);
bool material_has_constants(const MaterialReflection *material);

#endif
