/* The built-in meshes. docs/preview.md gives their exact shapes. */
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
