/* Surroundings as a latitude-longitude picture. Its middle is the direction -z, and its top +y. */
#ifndef MATGEN_PREVIEW_PANORAMA_H
#define MATGEN_PREVIEW_PANORAMA_H

#include "preview/image.h"

/* A cube map has this size and these mip levels; the last is fully rough. */
enum { PANORAMA_FACE_SIZE = 128, PANORAMA_LEVELS = 6 };

Image panorama_studio(Arena *arena);
/* The panorama for mip `level`, from that of the level before. */
Image panorama_blur(Arena *arena, const Image *sharper, int level);
/* One face of a cube map, in GL's order and orientation. */
Image panorama_face(Arena *arena, const Image *panorama, int face, int size);

#endif
