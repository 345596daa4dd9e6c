#include "base/arena.h"

#include "base/os/pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { GUARD = 0 };
#endif

enum { CHUNK_SIZE = 64 * 1024, LARGEST_SHARED = CHUNK_SIZE / 4, ALIGNMENT = 16 };
enum { LARGE_ITEM = 128 }; /* vectors of these start smaller */
/* An arena that has filled this many chunks goes on with ones that huge pages can back. */
enum { MANY_CHUNKS = 32, LARGE_CHUNK_SIZE = 16 << 20 };

typedef struct Chunk {
    struct Chunk *next;
    bool shared;
    _Alignas(ALIGNMENT) char bytes[];
} Chunk;

struct Arena {
    Chunk *chunks;
    char *cursor;
    size_t left, filled;
    Arena *children, *sibling;
};

static void *checked(void *memory)
{
    if (!memory) {
        fputs("matgen: error: out of memory [memory]\n", stderr);
        exit(4);
    }
    return memory;
}

Arena *arena_create(void)
{
    return checked(calloc(1, sizeof(Arena)));
}

Arena *arena_create_in(Arena *parent)
{
    Arena *arena = NEW(parent, Arena);
    arena->sibling = parent->children;
    parent->children = arena;
    return arena;
}

void arena_reset(Arena *arena)
{
    for (Arena *child = arena->children; child; child = child->sibling)
        arena_reset(child);
    while (arena->chunks) {
        Chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (Arena){.sibling = arena->sibling};
}

void arena_destroy(Arena *arena)
{
    if (arena)
        arena_reset(arena);
    free(arena);
}

static char *add_chunk(Arena *arena, size_t size, bool shared)
{
    Chunk *chunk = checked(size < SIZE_MAX / 2 ? malloc(sizeof(Chunk) + size) : NULL);
    os_will_fill(chunk->bytes, size);
    chunk->next = arena->chunks;
    chunk->shared = shared;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_take(Arena *arena, size_t size)
{
    if (size > LARGEST_SHARED && size >= arena->left / 2)
        return add_chunk(arena, size, false);
    size_t padded = (size + GUARD + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (padded >= arena->left) {
        arena->left = arena->filled++ < MANY_CHUNKS ? CHUNK_SIZE : LARGE_CHUNK_SIZE;
        arena->cursor = add_chunk(arena, arena->left, true);
        ASAN_POISON_MEMORY_REGION(arena->cursor, arena->left);
    }
    char *memory = arena->cursor;
    arena->cursor += padded;
    arena->left -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *memory = arena_take(arena, size);
    return size ? memcpy(memory, data, size) : memory;
}

void *arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size)
{
    size_t old = items ? *capacity : 0;
    *capacity = old ? old * 2 : item_size > LARGE_ITEM ? 2 : 8;
    void *memory = arena_take(arena, *capacity * item_size);
    return old ? memcpy(memory, items, old * item_size) : memory;
}

void *arena_resize(Arena *arena, void *memory, size_t old_size, size_t size)
{
    if (!old_size || size <= LARGEST_SHARED) {
        void *other = arena_take(arena, size);
        return old_size ? memcpy(other, memory, old_size) : other;
    }
    Chunk **link = &arena->chunks;
    while (*link && ((*link)->bytes != memory || (*link)->shared))
        link = &(*link)->next;
    if (!*link)
        return memcpy(add_chunk(arena, size, false), memory, old_size);
    *link = checked(realloc(*link, sizeof(Chunk) + size));
    return (*link)->bytes;
}

void *arena_regrow(Arena *arena, void *items, size_t *capacity, size_t item_size)
{
    size_t old = items ? *capacity : 0;
    *capacity = old ? old * 2 : 8;
    return arena_resize(arena, items, old * item_size, *capacity * item_size);
}
