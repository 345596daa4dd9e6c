#include "base/map.h"

#include "base/hash.h"

struct MapEntry {
    const char *key;
    uint32_t key_len, hash;
    void *value;
};

static MapEntry *find(const Map *map, Str key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key ||
            (entry->hash == hash && str_equal((Str){entry->key, entry->key_len}, key)))
            return entry;
    }
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = NEW_ARRAY(map->arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const MapEntry *entry = &old.entries[i];
        if (entry->key)
            *find(map, (Str){entry->key, entry->key_len}, entry->hash) = *entry;
    }
}

static MapEntry *claim(Map *map, Str key)
{
    if (map->count * 4 >= map->capacity * 3)
        grow(map);
    uint32_t hash = (uint32_t)hash_short(key);
    MapEntry *entry = find(map, key, hash);
    if (!entry->key) {
        *entry =
            (MapEntry){arena_copy(map->arena, key.ptr, key.len), (uint32_t)key.len, hash, NULL};
        map->count++;
    }
    return entry;
}

void *map_get(const Map *map, Str key)
{
    return map->count ? find(map, key, (uint32_t)hash_short(key))->value : NULL;
}

void map_put(Map *map, Str key, const void *value)
{
    claim(map, key)->value = (void *)value;
}

bool map_add(Map *map, Str key)
{
    MapEntry *entry = claim(map, key);
    if (entry->value)
        return false;
    entry->value = (void *)entry->key;
    return true;
}
