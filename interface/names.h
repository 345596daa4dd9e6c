/* What uniforms and textures are called in shaders. */
#ifndef MATGEN_INTERFACE_NAMES_H
#define MATGEN_INTERFACE_NAMES_H

#include "interface/target.h"

/* In generated source, a uniform that code reaches through a variable of its own has this prefix.
 */
#define UNIFORM_PREFIX "mg_stored"

/* A buffer's block is called this, and then the buffer's output name. In generated source a number
 * comes between the two. */
#define BUFFER_PREFIX "MatgenBuffer"

/* Generated source stores the id of a sampler here while it reads a texture through that. */
#define SAMPLER_MARK_BLOCK "MatgenSamplerMark"
#define SAMPLER_MARK "mg_through"

/* What a uniform or texture is called in the output. A name that could be a reserved word of some
 * target gets the prefix "u_". */
const char *resource_output_name(Arena *arena, const char *name);
/* A resource's output name on one target. It gets a 0 if it could be that of a texture's sampler.
 */
const char *resource_target_name(Arena *arena, const char *name, const Target *target);
bool name_is_matgens(const char *name); /* by how it starts */
const char *block_variable_name(Arena *arena, const char *block);

#endif
