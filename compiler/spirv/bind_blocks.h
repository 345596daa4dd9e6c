/* Makes a module read its uniforms from a recipe's blocks: merged, shortened, flat or loose. */
#ifndef MATGEN_COMPILER_SPIRV_BIND_BLOCKS_H
#define MATGEN_COMPILER_SPIRV_BIND_BLOCKS_H

#include "compiler/spirv/builder.h"
#include "interface/recipe.h"

/* `shared` is whether all stages must declare a block alike. */
void bind_blocks(Builder *builder, const Recipe *recipe, BlockForm form, bool shared);

#endif
