/* From the flags and the scene file to a list of pictures, each with the layers of its views
 * merged.
 */
#ifndef MATGEN_PREVIEW_SHOTS_H
#define MATGEN_PREVIEW_SHOTS_H

#include "preview/scene.h"

typedef struct {
    const Node *view; /* for scene_read */
    const char *label;
} Cell;

typedef struct {
    const char *output;
    ImageFormat format;
    Film film; /* of one cell */
    bool is_sheet;
    int columns;
    VEC(Cell) cells;
} Shot;

typedef VEC(Shot) Shots;

/* `flags` are "name=value", named as the command's are. A bad shot is reported and left out. */
Shots shots_read(Reader *reader, const Catalog *catalog, const Names *flags);

#endif
