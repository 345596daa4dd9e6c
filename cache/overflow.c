#include "cache/overflow.h"

#include "base/fs.h"

typedef struct {
    uint64_t offset;
    Str bytes; /* without a pointer when they are in the file */
} Place;

Overflow overflow_create(Arena *arena)
{
    return (Overflow){.arena = arena, .places = {.arena = arena}, .file = -1};
}

void overflow_close(Overflow *overflow)
{
    fs_scratch_close(overflow->file);
}

bool overflow_has(const Overflow *overflow, Hash key)
{
    return map_get(&overflow->places, hash_str(&key)) != NULL;
}

void overflow_put(Overflow *overflow, Hash key, Str bytes)
{
    if (!overflow->keys.count)
        overflow->file = fs_scratch_open();
    if (!overflow_has(overflow, key))
        VEC_PUSH(overflow->arena, overflow->keys, key);
    Place place = {overflow->size, {NULL, bytes.len}};
    if (fs_scratch_write(overflow->file, overflow->size, bytes))
        overflow->size += bytes.len;
    else
        place.bytes.ptr = arena_copy(overflow->arena, bytes.ptr, bytes.len);
    map_put(&overflow->places, hash_str(&key), arena_copy(overflow->arena, &place, sizeof place));
}

bool overflow_get(const Overflow *overflow, Arena *arena, Hash key, Str *bytes)
{
    const Place *place = map_get(&overflow->places, hash_str(&key));
    if (!place)
        return false;
    *bytes = place->bytes;
    if (bytes->ptr)
        return true;
    char *room = arena_alloc(arena, bytes->len);
    bytes->ptr = room;
    return fs_scratch_read(overflow->file, place->offset, room, bytes->len);
}
