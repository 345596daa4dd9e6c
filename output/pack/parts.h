/* All that goes into one pack, and the step that lays it out as runtime/pack-format.md says. */
#ifndef MATGEN_OUTPUT_PACK_PARTS_H
#define MATGEN_OUTPUT_PACK_PARTS_H

#include "base/digests.h"
#include "output/pack/entries.h"
#include "output/pack/section.h"

enum { MATERIAL_RECORD_FIELDS = 3, FRAME_RECORD_FIELDS = 7 };

typedef struct {
    Str bytes;
    uint32_t size; /* of the content */
    uint32_t id;   /* in the pack, plus one; 0 until a material lists it */
} Frame;

typedef struct {
    const ModuleSource *source; /* its arena holds the rest */
    VEC(PackEntry) entries;
    Str dictionary;
    Hash dictionary_key;
    Digests hashes; /* of the modules' files */
    Frame *frames;  /* for each of those */
} PackParts;

void parts_reserve(PackParts *parts, size_t count); /* room for so many frames */
void parts_add_frame(PackParts *parts, Hash file, uint32_t size, Str bytes); /* does not copy */
Frame *parts_frame(const PackParts *parts, Hash file);                       /* or NULL */
/* It may be a chore, and changes the entries' sections, also in the old pack. NULL when the pack
 * would pass 4 GB. */
const Section *parts_assemble(PackParts *parts);

#endif
