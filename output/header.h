/* The C header: a struct for each uniform block, defaults, and slot constants. */
#ifndef MATGEN_OUTPUT_HEADER_H
#define MATGEN_OUTPUT_HEADER_H

#include "output/output.h"

void header_prepare(Output *output, Hash json, const MaterialReflection *material);
/* Empty after a diagnostic. */
Str header_create(Arena *arena, Output *output);

#endif
