/* A material's `instances`, and the keywords that its properties drive. */
#ifndef MATGEN_SCHEMA_INSTANCE_H
#define MATGEN_SCHEMA_INSTANCE_H

#include "schema/material_types.h"

/* Call it once the properties and layers are read. A driven keyword that is in no set gets a
 * shader_feature set of its own. */
void instances_read(Reader *reader, const Node *node, Material *material);

typedef VEC(const KeywordSet *) SetList;

/* The keyword sets that the material's programs declare. */
SetList material_own_sets(Arena *arena, const Material *material);
/* The keywords that the properties' defaults turn on, and the first of each other set without "_".
 */
Names material_default_keywords(Arena *arena, const Material *material);

#endif
