/* Region allocation: everything in an arena is freed at once. An arena is for one thread at a
 * time. Running out of memory ends the process with status 4, so callers never check for NULL. */
#ifndef MATGEN_BASE_ARENA_H
#define MATGEN_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_create(void);
/* An arena that ends with the contents of `parent`. It may be reset, but not destroyed. */
Arena *arena_create_in(Arena *parent);
void arena_destroy(Arena *arena); /* accepts NULL */
void arena_reset(Arena *arena);   /* frees the contents; the arena stays usable */

/* Zeroed memory, aligned for any type. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);
/* The same, not zeroed. */
__attribute__((returns_nonnull)) void *arena_take(Arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *data, size_t size);

/* A copy of `items` with room for more. Updates `*capacity`. */
__attribute__((returns_nonnull)) void *arena_grow(Arena *arena, const void *items, size_t *capacity,
                                                  size_t item_size);
/* The same, but it may free `items`, which must have come from this function and this arena. */
__attribute__((returns_nonnull)) void *arena_regrow(Arena *arena, void *items, size_t *capacity,
                                                    size_t item_size);
/* The same, to any larger size. */
__attribute__((returns_nonnull)) void *arena_resize(Arena *arena, void *memory, size_t old_size,
                                                    size_t size);

#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A growable array. Zero is empty. A push may move the items. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        if ((vec).count >= (vec).capacity || !(vec).items)                                         \
            (vec).items = arena_grow(arena, (vec).items, &(vec).capacity, sizeof *(vec).items);    \
        (vec).items[(vec).count] = (__VA_ARGS__);                                                  \
        (vec).count++;                                                                             \
    } while (0)

/* `item` points at each element in turn. The body must not push to `vec`. */
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__((vec).items + 0)(item) = (vec).items;                                          \
         (item) && (item) < (vec).items + (vec).count; (item)++)

#endif
