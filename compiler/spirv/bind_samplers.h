/* Gives each texture and sampler that a module uses together the variables of a recipe: two
 * separate ones, or one for both. */
#ifndef MATGEN_COMPILER_SPIRV_BIND_SAMPLERS_H
#define MATGEN_COMPILER_SPIRV_BIND_SAMPLERS_H

#include "compiler/spirv/builder.h"
#include "interface/recipe.h"

void bind_samplers(Builder *builder, const Recipe *recipe, bool separate);

#endif
