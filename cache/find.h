/* Gets parts in a chore; the rest of a cache is for the main thread. Damage is a miss with no
 * warning. */
#ifndef MATGEN_CACHE_FIND_H
#define MATGEN_CACHE_FIND_H

#include "base/hash.h"

typedef struct Cache Cache;

typedef struct CacheReader CacheReader;
CacheReader *cache_reader_open(Cache *cache, Arena *arena);
void cache_reader_close(CacheReader *reader);
bool cache_read(CacheReader *reader, Arena *arena, Hash key, Str *value);
/* The same in two steps, for thousands of parts. Finding them is fastest in the order of their
 * keys, and reading them in the order in which they were put. A place is only a hint, and may be 0.
 */
int64_t cache_place(CacheReader *reader, Hash key);
bool cache_read_at(CacheReader *reader, Arena *arena, Hash key, int64_t place, Str *value);

#endif
