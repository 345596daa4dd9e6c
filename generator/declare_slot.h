/* Declares, in GLSL, what has a slot of its own: textures, samplers, images and buffers. */
#ifndef MATGEN_GENERATOR_DECLARE_SLOT_H
#define MATGEN_GENERATOR_DECLARE_SLOT_H

#include "interface/resources.h"
#include "language/reach.h"

/* `use` has its name, and is the external at `index`. Gives NULL, or else what is wrong with the
 * way that the code declares it, to follow its name. */
const char *declare_slot(const Resources *resources, Reach *reach, External *use, size_t index,
                         Tokens *out);
/* Numbers the samplers, if some texture is read through another than its own. */
void declare_samplers(const Resources *resources, Reach *reach, Tokens *out);

#endif
