/* Meshes on the GPU. */
#ifndef MATGEN_PREVIEW_MESH_BUFFERS_H
#define MATGEN_PREVIEW_MESH_BUFFERS_H

#include "preview/gpu.h"
#include "preview/mesh.h"

/* Binds a vertex array with 32-bit indices, and the vertices posed and coloured as `spec` says. */
void mesh_bind(Gpu *gpu, const MeshSpec *spec);

#endif
