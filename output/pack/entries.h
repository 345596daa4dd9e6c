/* What a pack takes from each material's reflection. It is cached for each target. */
#ifndef MATGEN_OUTPUT_PACK_ENTRIES_H
#define MATGEN_OUTPUT_PACK_ENTRIES_H

#include "output/pack/modules.h"

typedef struct {
    const OutputMaterial *material;
    Str section; /* empty when the material is kept from a build that this pack cannot hold */
    Names keywords;
    bool slots_vary; /* between its modules, which a loader of version 1 cannot tell */
    bool has_constants;
    bool copied; /* from the old pack: the section has that pack's ids, and `modules` is empty */
    VEC(PackModule) modules;
} PackEntry;

/* The built-in keywords, which have the same bits in every material. */
Names pack_shared_keywords(Arena *arena, const Workspace *workspace);
/* One for each of the output's targets. It may be a chore. */
const Str *entries_encode(Arena *arena, const Output *output, const MaterialReflection *material);
void entries_store(Output *output, Hash json, const Str *encoded);
/* The same as parts of an entry that is yet to be put. Gives their keys. */
CacheKeys entries_store_parts(Arena *arena, Output *output, Hash json, const Str *encoded);
/* Fills those that have only their `material`. False after a diagnostic. */
bool entries_load(const ModuleSource *source, PackEntry *entries, size_t count);

#endif
