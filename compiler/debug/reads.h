/* The reads of variables that a debug module does without: those of a sampler, which is a static
 * int; of a flag of the library's that never changes; and of the GLSL writer's temporaries, which
 * would hide keywords and keep dead texels. */
#ifndef MATGEN_COMPILER_DEBUG_READS_H
#define MATGEN_COMPILER_DEBUG_READS_H

#include "compiler/spirv/module.h"

/* By the id of a load: the value that it gives, or 0. */
const Id *debug_known_reads(const Module *module);
/* The type of SAMPLER_MARK_BLOCK; 0 when no texture is read through another's sampler. */
Id debug_sampler_mark(const Module *module);

#endif
