/* Turns a pack's modules into zstd frames, on all threads. */
#ifndef MATGEN_OUTPUT_PACK_COMPRESS_H
#define MATGEN_OUTPUT_PACK_COMPRESS_H

#include "output/pack/modules.h"

#include <zstd.h>

typedef struct {
    PackModule module; /* without content, its text is sought in the cache, and nowhere else */
    uint32_t size;     /* of the content */
    Str frame;         /* empty when there was no content */
} Compression;

void compress_all(const ModuleSource *source, Arena *arena, const ZSTD_CDict *dictionary,
                  Compression *items, size_t count);

#endif
