/* A sphere and a quad, as `matgen preview` makes them. */
#ifndef MESH_H
#define MESH_H

#include "gpu.h"

typedef struct {
    float position[3], normal[3], tangent[4], color[4], uv[2];
} Vertex;

typedef struct {
    VkBuffer vertices; /* a list of triangles, anticlockwise from the front */
    uint32_t count;
} Mesh;

Mesh mesh_sphere(Gpu *gpu);
Mesh mesh_quad(Gpu *gpu);

#endif
