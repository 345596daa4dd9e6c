/* What a pack was made from. The cache holds it under the hash of the pack's bytes, so that the
 * next pack can copy from that file all that has not changed. */
#ifndef MATGEN_OUTPUT_PACK_ORIGIN_H
#define MATGEN_OUTPUT_PACK_ORIGIN_H

#include "output/pack/parts.h"

Str origin_encode(const PackParts *parts);
/* Fills those entries, one for each of the output's materials, that the old pack has as they are
 * now. Gives the key of its dictionary, or zero without an origin. */
Hash origin_copy_entries(const ModuleSource *source, PackEntry *entries);
/* Adds all of the old pack's frames. They must be the first, so that their numbers are its ids. */
void origin_copy_frames(PackParts *parts);

#endif
