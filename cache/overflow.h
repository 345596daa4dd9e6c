/* Entries that the database cannot take, for the rest of this run: in a temporary file, or in
 * memory once that fails too. */
#ifndef MATGEN_CACHE_OVERFLOW_H
#define MATGEN_CACHE_OVERFLOW_H

#include "base/hash.h"
#include "base/map.h"

typedef struct {
    Arena *arena;
    Map places;
    VEC(Hash) keys; /* each once */
    int file;
    uint64_t size;
} Overflow;

Overflow overflow_create(Arena *arena);
void overflow_close(Overflow *overflow);
void overflow_put(Overflow *overflow, Hash key, Str bytes);
bool overflow_has(const Overflow *overflow, Hash key);
bool overflow_get(const Overflow *overflow, Arena *arena, Hash key, Str *bytes);

#endif
