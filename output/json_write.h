/* Writes reflection as interface.json and materials/<slug>.json. */
#ifndef MATGEN_OUTPUT_JSON_WRITE_H
#define MATGEN_OUTPUT_JSON_WRITE_H

#include "interface/reflection.h"

Str interface_to_json(Arena *arena, const InterfaceReflection *interface);
Str material_to_json(Arena *arena, const MaterialReflection *material);

#endif
