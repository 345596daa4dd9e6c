/* A glTF file's animations. assimp loses their interpolation, their tangents and negative morph
 * weights, so they come from the file itself. */
#ifndef MATGEN_PREVIEW_GLTF_ANIMATION_H
#define MATGEN_PREVIEW_GLTF_ANIMATION_H

#include "preview/gltf_file.h"
#include "preview/mesh.h"

/* The mesh has the scene's nodes breadth first, under one more when there are several roots. Gives
 * NULL, or why it failed. */
const char *gltf_add_animations(Arena *arena, GltfFile *file, Mesh *mesh);

#endif
