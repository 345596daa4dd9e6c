/* Declares the blocks and textures that a stage uses. */
#ifndef MATGEN_GENERATOR_DECLARE_H
#define MATGEN_GENERATOR_DECLARE_H

#include "generator/glue.h"
#include "generator/reach.h"

/* Appends to `out` the declarations, then mg_load_instance_properties(). Code reaches a uniform
 * through a variable of its own when it assigns to it, declares it with another type, or when it
 * is instanced. */
void declare_resources(Glue *glue, Reach *reach, Tokens *out);

#endif
