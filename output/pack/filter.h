/* Variants of a shader differ mostly in how their values are numbered, which defeats a compressor.
 * These filters make the numbers relative, and the loader undoes that in place. */
#ifndef MATGEN_OUTPUT_PACK_FILTER_H
#define MATGEN_OUTPUT_PACK_FILTER_H

#include "base/str.h"

/* A shorter form of the module, or else the module itself. */
Str pack_filter(Arena *arena, Str module);

#endif
