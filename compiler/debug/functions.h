/* Later steps must see which texture and sampler an instruction reads, and can fold keywords only
 * inside a function. Without inlining, this gives them both. */
#ifndef MATGEN_COMPILER_DEBUG_FUNCTIONS_H
#define MATGEN_COMPILER_DEBUG_FUNCTIONS_H

#include "compiler/spirv/module.h"

/* Leaves the functions that the entry point reaches. One that takes textures is there once for each
 * choice of them, and has their names after its own. False when a texture or a sampler takes a way
 * that only inlining can follow. */
bool debug_copy_functions(Module *module);

#endif
