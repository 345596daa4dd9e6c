/* Reads a view. docs/preview.md describes the keys. */
#ifndef MATGEN_PREVIEW_SCENE_H
#define MATGEN_PREVIEW_SCENE_H

#include "preview/scene_types.h"

typedef struct {
    int width, height;
    bool linear;
} Film;

/* `meshes` keeps what it loads for later scenes. NULL after a diagnostic. */
const Scene *scene_read(Reader *reader, const Catalog *catalog, Map *meshes, const Node *node,
                        Film film);

#endif
