/* The engine's side: OpenGL with no window. It knows nothing of a material until it gets one. */
#ifndef DRAW_H
#define DRAW_H

#include <libmatgen.h>
#include <stdbool.h>

bool draw_start(void);
/* Draws with the variant's shaders and default values, and saves the picture as a PPM file. */
bool draw_ball(const matgen_reply *variant, const char *picture);

#endif
