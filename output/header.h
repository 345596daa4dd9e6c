/* The C header: a struct for each uniform block, defaults, and slot constants. */
#ifndef MATGEN_OUTPUT_HEADER_H
#define MATGEN_OUTPUT_HEADER_H

#include "output/output.h"

#define HEADER_FILE "matgen.h"
#define HEADER_FIRST_LINE "/* Written by matgen. Do not edit: the next build replaces it. */\n"

/* Empty after a diagnostic. */
Str header_create(Arena *arena, Output *output, const json_t *interface);

#endif
