/* What GLSL source says of textures in a way that no engine could bind. The module is normalised.
 */
#ifndef MATGEN_COMPILER_SPIRV_LOWER_TEXTURES_H
#define MATGEN_COMPILER_SPIRV_LOWER_TEXTURES_H

#include "compiler/spirv/module.h"

/* An array of textures becomes as many textures, with the ids from its own on, and an index that
 * is no constant becomes a switch. */
void lower_texture_arrays(Module *module);

/* While SAMPLER_MARK holds the id of a sampler, or of another texture for its sampler, textures are
 * read through that. The marks go. False when one was no constant, and so was not followed. */
bool lower_sampler_marks(Module *module);

#endif
