/* A scene's objects, checked against their materials. */
#ifndef MATGEN_PREVIEW_OBJECT_H
#define MATGEN_PREVIEW_OBJECT_H

#include "preview/scene_types.h"

/* Fills `scene->objects`, once the rest of the scene is read. `srgb` says how colour PNGs are. */
void objects_read(Reader *reader, const Catalog *catalog, Map *meshes, const Node *node, bool srgb,
                  Scene *scene);

/* The material that `name` names, or with NULL the only one. NULL after a diagnostic at `owner`. */
const BuiltMaterial *object_material(Reader *reader, const Catalog *catalog, const Node *name,
                                     const Node *owner);

static inline bool object_has(const Object *object, const char *keyword)
{
    return names_find(&object->keywords, keyword) >= 0;
}

#endif
