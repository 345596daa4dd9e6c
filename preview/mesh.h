/* The built-in meshes. Tangents follow u and have w = 1. The uv sets are equal unless a scene
 * changes them.
 *
 * quad    x and y from -1 to 1 at z = 0, in 16 by 16 cells; uv is ((x + 1) / 2, (y + 1) / 2).
 * plane   x and z from -1 to 1 at y = 0, in 16 by 16 cells; uv is ((x + 1) / 2, (1 - z) / 2).
 * cube    -1 to 1, six quads of 4 by 4 cells; uv is 0 to 1 on each face.
 * sphere  Radius 1, 64 by 32 cells. With a = 2 pi (u - 0.5) and b = pi (v - 0.5), a vertex is at
 *         (sin a cos b, sin b, cos a cos b). */
#ifndef MATGEN_PREVIEW_MESH_H
#define MATGEN_PREVIEW_MESH_H

#include "base/arena.h"

typedef enum { MESH_SPHERE, MESH_CUBE, MESH_QUAD, MESH_PLANE } MeshShape;
#define MESH_SHAPES "sphere cube quad plane"

enum { MESH_UV_SETS = 4 };

/* Has no padding, so it can be a key. */
typedef struct {
    MeshShape shape;
    float color[4];
    float uv_sets[MESH_UV_SETS][4]; /* scale and offset */
} MeshSpec;

#define MESH_ATTRIBUTES                                                                            \
    "position normal tangent color texcoord0 texcoord1 texcoord2 texcoord3 bone_weights"

/* Four floats for each of MESH_ATTRIBUTES, in that order. */
typedef struct {
    float position[4], normal[4], tangent[4], color[4], uv[MESH_UV_SETS][4], bone_weights[4];
} Vertex;

typedef struct {
    VEC(Vertex) vertices;
    VEC(uint16_t) indices; /* of triangles */
} Mesh;

Mesh mesh_create(Arena *arena, const MeshSpec *spec);

#endif
