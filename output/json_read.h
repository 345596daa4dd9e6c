/* Reads the JSON of a material that an earlier build left. It skips what neither a pack, the header
 * nor a report needs: `lighting`, `options`, `editor`, a property's hints, and the types of an
 * instance's values. */
#ifndef MATGEN_OUTPUT_JSON_READ_H
#define MATGEN_OUTPUT_JSON_READ_H

#include "interface/reflection.h"

/* NULL when the text is damaged, or of a later format. */
MaterialReflection *material_from_json(Arena *arena, Str text);

#endif
