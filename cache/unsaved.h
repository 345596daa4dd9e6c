/* Entries that were put and are not yet saved. They are held as they came, and are compressed and
 * written in one short transaction off the main thread. */
#ifndef MATGEN_CACHE_UNSAVED_H
#define MATGEN_CACHE_UNSAVED_H

#include "base/map.h"
#include "base/threads.h"
#include "cache/store.h"

typedef struct {
    Hash key;
    Entry entry;
    Str value;
    Str bytes; /* all three as cache/entry.h has them, once the batch is written */
} Unsaved;

typedef struct {
    Arena *arena; /* of their values and bytes */
    size_t first; /* of the entries */
} Slice;

typedef struct {
    Arena *arena;
    VEC(Unsaved *) all;
    VEC(Slice) slices; /* each is compressed by one thread */
    Map by_key;
    size_t bytes;
    double since;
    bool matters; /* it holds more than memos */

    Chore writing;
    Threads *threads;
    Store *store;
    bool written;
} UnsavedBatch;

UnsavedBatch *unsaved_create(void);
void unsaved_destroy(UnsavedBatch *batch);
void unsaved_add(UnsavedBatch *batch, Hash key, Entry entry, Str value); /* copies them */
const Unsaved *unsaved_find(const UnsavedBatch *batch, Hash key);
/* Starts `batch->writing`, which has `store` to itself. That may be NULL. */
void unsaved_write(UnsavedBatch *batch, Threads *threads, Store *store);

#endif
