/* Meshes on the GPU. */
#ifndef MATGEN_PREVIEW_MESH_BUFFERS_H
#define MATGEN_PREVIEW_MESH_BUFFERS_H

#include "preview/gpu.h"
#include "preview/mesh.h"

/* Binds a vertex array with 32-bit indices, and a buffer of the vertices posed and coloured as
 * `spec` says. */
void mesh_bind(Gpu *gpu, const MeshSpec *spec);
/* Feeds an attribute from the bound buffer. */
void mesh_feed(GLuint location, const ValueType *type, size_t stride, size_t offset,
               bool by_instance);
GLuint mesh_morph_texture(Gpu *gpu, const Mesh *mesh);

#endif
