/* Writes reflection as the sections of a pack. The loader names the fields. */
#ifndef MATGEN_OUTPUT_PACK_MATERIAL_H
#define MATGEN_OUTPUT_PACK_MATERIAL_H

#include "interface/reflection.h"

/* The numbers of 32-bit fields in a section's records. A module's first is its id. */
enum { MODULE_FIELDS = 6, KEYWORD_FIELDS = 2 };

/* Every keyword that the material declares or a pass of it knows, sorted. */
Names material_keywords(Arena *arena, const MaterialReflection *material);
/* `shared` are the keywords that have one bit throughout the pack. The modules' ids are left 0.
 * Empty when the material's keywords do not fit beside those. */
Str material_section(Arena *arena, const MaterialReflection *material,
                     const InterfaceReflection *interface, const Target *target,
                     const Names *shared);
/* The section of a material that has the interface's resources and nothing else. */
Str interface_section(Arena *arena, const InterfaceReflection *interface, const Target *target);

#endif
