#include "base/digests.h"

enum { AHEAD = 16 }; /* how many slots are asked for before they are needed */

/* A slot is 0, or a number plus one in the bits of this mask. Its other bits are those of the hash
 * that do not choose the slot, and spare a look at nearly every item that is not the one. */
static uint32_t mask_of(const Digests *set)
{
    return (uint32_t)(2 * set->capacity - 1);
}

static uint32_t first_bits(Hash hash)
{
    uint32_t bits;
    memcpy(&bits, hash.bytes, sizeof bits);
    return bits;
}

static uint32_t *slot_for(const Digests *set, Hash hash)
{
    uint32_t bits = first_bits(hash), mask = mask_of(set);
    for (uint32_t i = bits;; i++) {
        uint32_t *slot = &set->slots[i & mask];
        if (!*slot ||
            (!((*slot ^ bits) & ~mask) && hash_equal(set->items[(*slot & mask) - 1], hash)))
            return slot;
    }
}

static uint32_t slot_value(const Digests *set, size_t number)
{
    return (first_bits(set->items[number]) & ~mask_of(set)) | (uint32_t)(number + 1);
}

void digests_reserve(Digests *set, size_t count)
{
    if (count <= set->capacity)
        return;
    size_t capacity = set->capacity ? set->capacity : 8;
    while (capacity < count)
        capacity *= 2;
    set->slots = arena_resize(set->arena, set->slots, set->capacity * sizeof(uint32_t[2]),
                              capacity * sizeof(uint32_t[2]));
    set->items =
        arena_resize(set->arena, set->items, set->capacity * sizeof(Hash), capacity * sizeof(Hash));
    set->capacity = capacity;
    memset(set->slots, 0, capacity * sizeof(uint32_t[2]));
    for (size_t i = 0; i < set->count; i++) {
        if (i + AHEAD < set->count)
            digests_prefetch(set, set->items[i + AHEAD]);
        *slot_for(set, set->items[i]) = slot_value(set, i);
    }
}

size_t digests_add(Digests *set, Hash hash)
{
    digests_reserve(set, set->count + 1);
    uint32_t *slot = slot_for(set, hash);
    if (!*slot) {
        set->items[set->count] = hash;
        *slot = slot_value(set, set->count++);
    }
    return (*slot & mask_of(set)) - 1;
}

size_t digests_find(const Digests *set, Hash hash)
{
    return set->count ? (size_t)(*slot_for(set, hash) & mask_of(set)) - 1 : SIZE_MAX;
}

void digests_prefetch(const Digests *set, Hash hash)
{
    if (set->count)
        __builtin_prefetch(&set->slots[first_bits(hash) & mask_of(set)]);
}
