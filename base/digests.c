#include "base/digests.h"

static uint32_t *slot_for(const Digests *set, Hash hash)
{
    uint32_t start;
    memcpy(&start, hash.bytes, sizeof start);
    for (size_t i = start;; i++) {
        uint32_t *slot = &set->slots[i & (2 * set->capacity - 1)];
        if (!*slot || hash_equal(set->items[*slot - 1], hash))
            return slot;
    }
}

static void grow(Digests *set)
{
    size_t pairs = set->capacity;
    set->slots = arena_regrow(set->arena, set->slots, &pairs, sizeof(uint32_t[2]));
    set->items = arena_regrow(set->arena, set->items, &set->capacity, sizeof(Hash));
    memset(set->slots, 0, pairs * sizeof(uint32_t[2]));
    for (size_t i = 0; i < set->count; i++)
        *slot_for(set, set->items[i]) = (uint32_t)i + 1;
}

size_t digests_add(Digests *set, Hash hash)
{
    if (set->count == set->capacity)
        grow(set);
    uint32_t *slot = slot_for(set, hash);
    if (!*slot) {
        set->items[set->count++] = hash;
        *slot = (uint32_t)set->count;
    }
    return *slot - 1;
}

size_t digests_find(const Digests *set, Hash hash)
{
    return set->count ? (size_t)*slot_for(set, hash) - 1 : SIZE_MAX;
}
