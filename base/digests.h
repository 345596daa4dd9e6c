/* A set of hashes, numbered in order of arrival. It is for those that come in hundreds of
 * thousands: a member takes a quarter of what it does in a Map. Start with `Digests set = {.arena =
 * arena};`. */
#ifndef MATGEN_BASE_DIGESTS_H
#define MATGEN_BASE_DIGESTS_H

#include "base/hash.h"

typedef struct {
    Arena *arena;
    Hash *items; /* by number */
    size_t count, capacity;
    uint32_t *slots; /* twice the capacity; see slot_for */
} Digests;

void digests_reserve(Digests *set, size_t count); /* growing by steps costs three times as much */
size_t digests_add(Digests *set, Hash hash); /* gives its number: `count` before, if it is new */
size_t digests_find(const Digests *set, Hash hash);   /* SIZE_MAX when absent */
void digests_prefetch(const Digests *set, Hash hash); /* makes either faster, a little later */

#endif
