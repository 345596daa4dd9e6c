/* A contact sheet: pictures in a grid, each with a label under it. */
#ifndef MATGEN_PREVIEW_SHEET_H
#define MATGEN_PREVIEW_SHEET_H

#include "preview/shots.h"

typedef struct {
    const Shot *shot;
    Image image;
    Str font;
    int scale, lines; /* of the labels */
} Sheet;

Sheet sheet_create(Arena *arena, const Shot *shot);
/* With a NULL `picture` the cell is crossed out. */
void sheet_fill(Sheet *sheet, size_t cell, const Image *picture);

#endif
