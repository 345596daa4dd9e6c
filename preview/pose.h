/* A mesh at one moment of an animation: as the numbers that a shader would skin and morph with, and
 * as the vertices that result. */
#ifndef MATGEN_PREVIEW_POSE_H
#define MATGEN_PREVIEW_POSE_H

#include "preview/mesh.h"

typedef struct {
    mat4s *bones;   /* for each of the mesh's joints: from its vertices to object space */
    float *weights; /* for each of its morph targets */
} Pose;

/* `animation` may be NULL. Before its first key and after its last, a track holds that key. */
Pose pose_at(Arena *arena, const Mesh *mesh, const Animation *animation, float seconds);

/* Morphs, then skins, a copy of the mesh's vertices. Either array of the pose may be NULL. */
Vertex *pose_vertices(Arena *arena, const Mesh *mesh, const Pose *pose);

#endif
