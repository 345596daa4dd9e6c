#include "cache/unsaved.h"

#include "base/os/os.h"

#include <time.h>

enum { SLICE_BYTES = 512 << 10 };

UnsavedBatch *unsaved_create(void)
{
    Arena *arena = arena_create();
    return arena_copy(arena, &(UnsavedBatch){.arena = arena, .by_key = {.arena = arena}},
                      sizeof(UnsavedBatch));
}

void unsaved_destroy(UnsavedBatch *batch)
{
    arena_destroy(batch->arena);
}

void unsaved_add(UnsavedBatch *batch, Hash key, Entry entry, Str value)
{
    Arena *arena = batch->arena;
    if (!batch->all.count)
        batch->since = os_seconds();
    if (batch->bytes >= batch->slices.count * SLICE_BYTES)
        VEC_PUSH(arena, batch->slices, (Slice){arena_create_in(arena), batch->all.count});
    entry.links = arena_copy(arena, entry.links, entry.link_count * sizeof(Hash));
    /* One arena for all values would take fresh pages from the system for each batch. */
    value.ptr =
        arena_copy(batch->slices.items[batch->slices.count - 1].arena, value.ptr, value.len);
    Unsaved *unsaved = arena_copy(arena, &(Unsaved){key, entry, value, {0}}, sizeof(Unsaved));
    VEC_PUSH(arena, batch->all, unsaved);
    map_put(&batch->by_key, hash_str(&key), unsaved);
    batch->bytes += sizeof(Unsaved) + value.len + entry.link_count * sizeof(Hash);
}

const Unsaved *unsaved_find(const UnsavedBatch *batch, Hash key)
{
    return map_get(&batch->by_key, hash_str(&key));
}

static void encode_slice(void *context, size_t index)
{
    const UnsavedBatch *batch = context;
    const Slice *slice = &batch->slices.items[index];
    size_t end = index + 1 < batch->slices.count ? slice[1].first : batch->all.count;
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    Arena *scratch = arena_create();
    for (size_t i = slice->first; i < end; i++, arena_reset(scratch)) {
        Unsaved *one = batch->all.items[i];
        Str bytes = entry_encode(scratch, packer, one->key, one->entry, one->value);
        one->bytes = (Str){arena_copy(slice->arena, bytes.ptr, bytes.len), bytes.len};
    }
    arena_destroy(scratch);
    ZSTD_freeCCtx(packer);
}

static void write_batch(void *context, size_t index)
{
    (void)index;
    UnsavedBatch *batch = context;
    threads_run(batch->threads,
                (Chore){.run = encode_slice, .context = batch, .count = batch->slices.count});
    if (!batch->store)
        return;
    int64_t date = (int64_t)time(NULL);
    store_begin(batch->store);
    VEC_EACH (one, batch->all)
        store_put(batch->store, (*one)->key, (*one)->bytes, date);
    batch->written = store_commit(batch->store);
}

void unsaved_write(UnsavedBatch *batch, Threads *threads, Store *store)
{
    batch->threads = threads;
    batch->store = store;
    batch->writing = (Chore){.run = write_batch, .context = batch, .count = 1};
    threads_start(threads, &batch->writing);
}
