/* Float pictures in memory, and their files. */
#ifndef MATGEN_PREVIEW_IMAGE_H
#define MATGEN_PREVIEW_IMAGE_H

#include "base/str.h"

#include <cglm/struct.h>

enum { IMAGE_MAX_SIZE = 8192 };

typedef struct {
    int width, height;
    vec4s *pixels; /* the bottom row first, as GL has them */
} Image;

typedef enum { IMAGE_PNG, IMAGE_PFM, IMAGE_NPY } ImageFormat;
#define IMAGE_FORMATS "png pfm npy"

Image image_create(Arena *arena, int width, int height, vec4s fill);

static inline vec4s *image_at(const Image *image, int x, int y)
{
    return &image->pixels[(size_t)y * (size_t)image->width + (size_t)x];
}

/* These two give NULL, or why they failed. Both take the stored numbers as they are, with no gamma.
 */
const char *image_read_png(Arena *arena, const char *path, Image *image);
const char *image_write(const Image *image, ImageFormat format, bool with_alpha, const char *path);

void image_decode_srgb(Image *image);
void image_encode_srgb(Image *image);
/* Rolls highlights off into 0 to 1, and leaves darker colours as they are. */
void image_tone_map(Image *image, float exposure);
/* The mean of each square of `factor` by `factor` pixels. */
Image image_shrink(Arena *arena, const Image *image, int factor);
void image_paste(Image *image, const Image *part, int left, int bottom);

#endif
