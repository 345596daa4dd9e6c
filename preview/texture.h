/* Textures on the GPU: those that a scene describes, and render targets. */
#ifndef MATGEN_PREVIEW_TEXTURE_H
#define MATGEN_PREVIEW_TEXTURE_H

#include "preview/gpu.h"
#include "preview/values.h"

/* Binds what `setting` (which may be NULL) gives for the uniform, else its default. A file that
 * cannot be read gets a diagnostic. */
void texture_bind(Gpu *gpu, const Uniform *uniform, const Setting *setting);
/* The last mip level of the cube map that this would make. */
int texture_last_level(const TextureSpec *spec);

typedef enum { TARGET_COLOR, TARGET_DEPTH, TARGET_SHADOW, TARGET_DISTANCE_CUBE } TargetKind;

/* The same kind and number give the same texture again, with undefined contents. */
GLuint texture_target(Gpu *gpu, TargetKind kind, int number, int width, int height);
/* Floats that shaders fetch one by one. */
GLuint texture_of_data(const Image *image);

#endif
