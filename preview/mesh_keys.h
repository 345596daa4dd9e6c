/* The keys of a scene's object that say which mesh it is, and the files that they name. */
#ifndef MATGEN_PREVIEW_MESH_KEYS_H
#define MATGEN_PREVIEW_MESH_KEYS_H

#include "preview/mesh.h"
#include "preview/values.h"

/* Of the value of `mesh`, which may be NULL. Reads no file. */
MeshShape read_mesh_shape(Reader *reader, const Node *node);

/* `meshes` keeps each shape and file, in its own arena, for all the scenes of a run. `*fit` is the
 * transform that comes before the object's own. The source is NULL after a diagnostic. */
MeshSpec read_mesh(Reader *reader, Map *meshes, const Node *object, mat4s *fit);

#endif
