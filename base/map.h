/* A hash table from bytes to pointers. Start with `Map map = {.arena = arena};`. Keys are copied.
 * There is no iteration, so table order can never reach an output. */
#ifndef MATGEN_BASE_MAP_H
#define MATGEN_BASE_MAP_H

#include "base/str.h"

typedef struct MapEntry MapEntry;

typedef struct {
    Arena *arena;
    MapEntry *entries;
    size_t count, capacity; /* `count` is the number of keys ever put */
} Map;

void *map_get(const Map *map, Str key); /* NULL when absent */
void map_put(Map *map, Str key, const void *value);
/* For a map used as a set: true when `key` is new. */
bool map_add(Map *map, Str key);

/* A key made of an object's bytes. The type must have no padding. */
#define KEY_OF(object) ((Str){(const char *)&(object), sizeof(object)})

#endif
