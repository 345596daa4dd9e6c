/* Declares, in GLSL, the blocks and textures that a stage uses. */
#ifndef MATGEN_GENERATOR_DECLARE_H
#define MATGEN_GENERATOR_DECLARE_H

#include "generator/code.h"
#include "language/reach.h"

/* Names the uniforms and textures, and appends to `out` their declarations, then
 * mg_load_instance_properties(). Code reaches a uniform through a variable of its own when it
 * assigns to it, declares it with another type, or when it is instanced. */
void declare_resources(const MaterialCode *code, Reach *reach, Tokens *out);

#endif
