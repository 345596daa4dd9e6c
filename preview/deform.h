/* Skinning and morphing in the shader, as docs/vertices.md has an engine do them. */
#ifndef MATGEN_PREVIEW_DEFORM_H
#define MATGEN_PREVIEW_DEFORM_H

#include "preview/scene_types.h"

/* SKINNING_ON and MORPHING_ON, where the material has them and the mesh fits the engine's arrays.
 * The CPU does the rest. */
Names deform_keywords(Arena *arena, const Catalog *catalog, const BuiltMaterial *material,
                      const MeshSpec *mesh);
/* A layer over `parent` with the bones and the morph weights of this frame and the last. */
Values *deform_supply(Arena *arena, const Values *parent, const MeshSpec *mesh);
/* The texels of mg_MorphDeltas. */
Image deform_deltas(Arena *arena, const Mesh *mesh);

#endif
