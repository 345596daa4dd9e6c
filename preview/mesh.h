/* Meshes, with what moves them, and the built-in shapes. A shape's tangents follow u and have w =
 * 1, and its uv sets are equal.
 *
 * quad    x and y from -1 to 1 at z = 0, in 16 by 16 cells; uv is ((x + 1) / 2, (y + 1) / 2).
 * plane   x and z from -1 to 1 at y = 0, in 16 by 16 cells; uv is ((x + 1) / 2, (1 - z) / 2).
 * cube    -1 to 1, six quads of 4 by 4 cells; uv is 0 to 1 on each face.
 * sphere  Radius 1, 64 by 32 cells. With a = 2 pi (u - 0.5) and b = pi (v - 0.5), a vertex is at
 *         (sin a cos b, sin b, cos a cos b). */
#ifndef MATGEN_PREVIEW_MESH_H
#define MATGEN_PREVIEW_MESH_H

#include "base/arena.h"

#include <cglm/struct.h>

typedef enum { MESH_SPHERE, MESH_CUBE, MESH_QUAD, MESH_PLANE, MESH_FILE } MeshShape;
#define MESH_SHAPES "sphere cube quad plane"

enum { MESH_UV_SETS = 4, MESH_BONES_PER_VERTEX = 4 };

#define MESH_ATTRIBUTES                                                                            \
    "position normal tangent color texcoord0 texcoord1 texcoord2 texcoord3 bone_weights "          \
    "bone_indices"

/* Sixteen bytes for each of MESH_ATTRIBUTES, in that order. The weights add up to 1. */
typedef struct {
    vec4s position, normal, tangent, color, uv[MESH_UV_SETS], bone_weights;
    uint32_t bone_indices[MESH_BONES_PER_VERTEX]; /* into the mesh's joints */
} Vertex;

typedef struct {
    mat4s transform; /* to its parent's space, when no animation moves it */
    int parent;      /* an earlier node, or -1 */
} MeshNode;

typedef struct {
    mat4s inverse_bind; /* from the vertices to the node's space */
    int node;
} Joint;

typedef struct {
    vec3s position, normal, tangent;
} MorphDelta;

typedef struct {
    size_t first, count; /* the vertices that it moves */
    const MorphDelta *deltas;
    int node;
    unsigned index; /* among that node's targets */
    float weight;   /* when no animation sets it */
} MorphTarget;

typedef enum { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC } Interpolation;
#define INTERPOLATIONS "LINEAR STEP CUBICSPLINE"

typedef struct {
    vec4s value;             /* a vector, a quaternion as x, y, z, w, or a weight in x */
    vec4s arriving, leaving; /* a spline's slopes, by the second */
    float seconds;
    Interpolation interpolation;
} Keyframe;

typedef VEC(Keyframe) Track;

/* The tracks are all empty for a node that keeps its transform, and else none is. */
typedef struct {
    Track position, rotation, scale;
} Motion;

typedef struct {
    const char *name;
    Motion *motions; /* for each node */
    Track *weights;  /* for each morph target; may be empty */
} Animation;

/* A built-in shape has only vertices and indices. Every vertex of a file has joints: a part without
 * a skin has its own node as the only one, so one formula places them all. */
typedef struct {
    VEC(Vertex) vertices;
    VEC(uint32_t) indices; /* of triangles */
    VEC(MeshNode) nodes;
    VEC(Joint) joints;
    VEC(MorphTarget) morphs;
    VEC(Animation) animations;
} Mesh;

/* A mesh as one object uses it. */
typedef struct {
    vec4s color, uv_sets[MESH_UV_SETS]; /* they multiply its colours; scale and offset of its uv */
    const Mesh *source;
    const Animation *animation; /* or NULL */
    float seconds, previous_seconds;
    bool shader_skins, shader_morphs;
    MeshShape shape;
} MeshSpec;

Mesh mesh_create(Arena *arena, MeshShape shape);

/* For the vertices from `first` to the end, which must be three for each triangle, anticlockwise.
 */
void mesh_add_flat_normals(Mesh *mesh, size_t first);
/* Along u of the first uv set, for the vertices and the indices from those places to the end. */
void mesh_add_tangents(Mesh *mesh, size_t first, size_t first_index);

/* Zero stays zero. cglm's own does the same to any short vector, and files come in all units. */
static inline vec3s mesh_unit(vec3s vector)
{
    float length = hypotf(hypotf(vector.x, vector.y), vector.z);
    return length > 0 ? glms_vec3_divs(vector, length) : vector;
}

#endif
