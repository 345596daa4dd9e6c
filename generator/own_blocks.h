/* A `cbuffer`, or a GLSL uniform block, that is named for one of the engine's blocks is that block.
 * It declares the members that it needs, by name. */
#ifndef MATGEN_GENERATOR_OWN_BLOCKS_H
#define MATGEN_GENERATOR_OWN_BLOCKS_H

#include "interface/resources.h"
#include "language/symbols.h"

/* GLSL code in which such blocks have no instance names, and their members names that hide nothing.
 */
Span own_blocks_unname(Part *part, const Resources *interface, Span tokens);
/* Makes the uniforms of each such block of the code, once it is read, the engine's members. */
void own_blocks_join(Part *part, const Resources *interface);

#endif
