/* One specialised module to the file of each target, which depends on nothing but the module and
 * the recipe that binds it. */
#ifndef MATGEN_COMPILER_CROSS_H
#define MATGEN_COMPILER_CROSS_H

#include "compiler/declarations.h"
#include "interface/recipe.h"

/* Fills `texts`, one for each target. Gives NULL, or why it failed. `known` only saves time. */
const char *cross_compile(Arena *arena, Declarations *known, Str spirv, const Recipe *recipe,
                          const Targets *targets, Str *texts);

#endif
