/* Draws a planned frame: shadow maps, the G-buffer and its lighting, then the forward passes. */
#ifndef MATGEN_PREVIEW_RENDER_H
#define MATGEN_PREVIEW_RENDER_H

#include "preview/frame.h"
#include "preview/gpu.h"

/* Gives the buffer that the scene asks for, at the size it is drawn. False after a diagnostic. */
bool render_frame(Gpu *gpu, Arena *arena, const Frame *frame, Image *image);

#endif
