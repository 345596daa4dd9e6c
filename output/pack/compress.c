#include "output/pack/compress.h"

#include "cache/module_key.h"
#include "output/pack/filter.h"

/* Each slice sets zstd and a connection up, which costs as much as a few modules. */
enum { SMALLEST_SLICE = 32, SLICES_PER_JOB = 32 };

typedef struct {
    const ModuleSource *source;
    const ZSTD_CDict *dictionary;
    Compression *items;
    size_t count, per_slice;
    Arena **arenas; /* for each slice's frames */
} Work;

static Str content_of(const Work *work, CacheReader *reader, Arena *arena, const PackModule *module)
{
    Str text;
    if (module->content.len)
        return module->content;
    return cache_read(reader, arena, module_file_key(module->spirv, work->source->target), &text) &&
                   hash_equal(hash_of(text), module->file.hash)
               ? text
               : (Str){0};
}

static void compress_slice(void *context, size_t index)
{
    const Work *work = context;
    Arena *arena = work->arenas[index], *scratch = arena_create();
    CacheReader *reader = cache_reader_open(work->source->output->cache, arena);
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    for (size_t i = index * work->per_slice; i < work->count && i / work->per_slice == index;
         i++, arena_reset(scratch)) {
        Compression *item = &work->items[i];
        Str content = content_of(work, reader, scratch, &item->module);
        if (!content.len)
            continue;
        Str plain = pack_filter(scratch, content);
        size_t room = ZSTD_compressBound(plain.len);
        char *frame = arena_take(scratch, room);
        size_t size =
            ZSTD_compress_usingCDict(packer, frame, room, plain.ptr, plain.len, work->dictionary);
        item->size = (uint32_t)content.len;
        if (!ZSTD_isError(size))
            item->frame = (Str){arena_copy(arena, frame, size), size};
    }
    ZSTD_freeCCtx(packer);
    cache_reader_close(reader);
    arena_destroy(scratch);
}

void compress_all(const ModuleSource *source, Arena *arena, const ZSTD_CDict *dictionary,
                  Compression *items, size_t count)
{
    size_t per_slice = SMALLEST_SLICE + count / (SLICES_PER_JOB * (size_t)source->jobs),
           slices = (count + per_slice - 1) / per_slice;
    Work work = {source, dictionary, items, count, per_slice, NEW_ARRAY(arena, Arena *, slices)};
    for (size_t i = 0; i < slices; i++)
        work.arenas[i] = arena_create_in(arena);
    threads_run(source->output->threads,
                (Chore){.run = compress_slice, .context = &work, .count = slices});
}
