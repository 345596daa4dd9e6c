/* Draw calls: programs, uniforms, textures and meshes, all bound as reflection says. */
#ifndef MATGEN_PREVIEW_DRAW_H
#define MATGEN_PREVIEW_DRAW_H

#include "preview/frame.h"
#include "preview/gpu.h"

/* Draws into the bound framebuffer, which has `targets` colour attachments. The object's own values
 * come before those of `engine`. Failures are diagnostics. */
void draw_object(Gpu *gpu, const Draw *draw, const Values *engine, int targets);

/* One triangle over the whole target with preview/assets/`fragment`, in the current state. */
void draw_screen(Gpu *gpu, const char *fragment, const Names *defines, const Values *values);

#endif
