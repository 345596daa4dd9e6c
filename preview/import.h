/* Reads glTF and OBJ files. It alone uses assimp. */
#ifndef MATGEN_PREVIEW_IMPORT_H
#define MATGEN_PREVIEW_IMPORT_H

#include "preview/mesh.h"

#define IMPORT_ENDINGS "gltf glb obj"

/* Every triangle of the file's scene, as one mesh. Gives NULL, or why it failed. */
const char *import_mesh(Arena *arena, const char *path, Mesh *mesh);

#endif
