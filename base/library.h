/* Shared libraries: loading one on demand, and telling which builds of them this process runs. */
#ifndef MATGEN_BASE_LIBRARY_H
#define MATGEN_BASE_LIBRARY_H

#include "base/hash.h"

typedef struct {
    const char *name;
    size_t offset; /* of the function pointer that it fills */
} LibrarySymbol;

/* Fills `functions`, and gives NULL or why it failed. The library stays loaded. */
const char *library_load(const char *name, int version, const LibrarySymbol *symbols, size_t count,
                         void *functions);

/* A digest of the loaded libraries whose file names hold one of the space-separated `words`. It is
 * the same wherever equal libraries are installed. */
Hash library_identity(const char *words);

#endif
