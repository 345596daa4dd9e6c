/* Turns a pack's modules into zstd frames, on all threads. */
#ifndef MATGEN_OUTPUT_PACK_COMPRESS_H
#define MATGEN_OUTPUT_PACK_COMPRESS_H

#include "output/pack/modules.h"

typedef struct Compressor Compressor;

/* `dictionary` must outlast it. With `hasty` it takes a fifth less time, for frames that are about
 * a twentieth larger. */
Compressor *compressor_create(const ModuleSource *source, Str dictionary, bool hasty);
void compressor_destroy(Compressor *compressor); /* accepts NULL */

typedef struct {
    PackModule module; /* without content, its text is sought in the cache, and nowhere else */
    uint32_t size;     /* of the content */
    Str frame;         /* empty when there was no content */
} Compression;

void compress_all(Compressor *compressor, Arena *arena, Compression *items, size_t count);

#endif
