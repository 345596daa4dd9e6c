#include "output/pack/compress.h"

#include "cache/module_key.h"
#include "output/pack/filter.h"

#include <stdlib.h>
#include <zstd.h>

/* A slice may have to digest the dictionary, which costs as much as a hundred modules. */
enum { SMALLEST_SLICE = 128, SLICES_PER_JOB = 16 };
enum { WORTH_FINDING_FIRST = 256, LEVEL = 6 };
/* ZSTD_c_enableDedicatedDictSearch and ZSTD_c_useRowMatchFinder, by number, as an older zstd lacks
 * the names and merely refuses them. Together they save up to a quarter of the time. */
enum { DICTIONARY_SEARCH = 1005, ROW_SEARCH = 1011, SWITCH_OFF = 2 };

struct Compressor {
    Arena *arena;
    const ModuleSource *source;
    Str dictionary;
    bool hasty;
    Mutex *mutex; /* for `idle` and the arena */
    VEC(ZSTD_CCtx *) idle;
};

Compressor *compressor_create(const ModuleSource *source, Str dictionary, bool hasty)
{
    Arena *arena = arena_create();
    Compressor compressor = {arena, source, dictionary, hasty, .mutex = mutex_create(arena)};
    return arena_copy(arena, &compressor, sizeof compressor);
}

void compressor_destroy(Compressor *compressor)
{
    if (!compressor)
        return;
    VEC_EACH (packer, compressor->idle)
        ZSTD_freeCCtx(*packer);
    arena_destroy(compressor->arena);
}

/* Each has its own digest of the dictionary: one that is shared can have only a level's settings.
 */
static ZSTD_CCtx *borrow_packer(Compressor *compressor)
{
    mutex_lock(compressor->mutex);
    ZSTD_CCtx *packer =
        compressor->idle.count ? compressor->idle.items[--compressor->idle.count] : NULL;
    mutex_unlock(compressor->mutex);
    if (packer)
        return packer;
    packer = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, LEVEL);
    if (compressor->hasty) {
        ZSTD_CCtx_setParameter(packer, ZSTD_c_strategy, ZSTD_greedy);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_searchLog, 4);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_minMatch, 6);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_hashLog, 19);
        ZSTD_CCtx_setParameter(packer, ZSTD_c_chainLog, 18);
        ZSTD_CCtx_setParameter(packer, (ZSTD_cParameter)DICTIONARY_SEARCH, 1);
        ZSTD_CCtx_setParameter(packer, (ZSTD_cParameter)ROW_SEARCH, SWITCH_OFF);
    }
    ZSTD_CCtx_loadDictionary(packer, compressor->dictionary.ptr, compressor->dictionary.len);
    return packer;
}

static void return_packer(Compressor *compressor, ZSTD_CCtx *packer)
{
    mutex_lock(compressor->mutex);
    VEC_PUSH(compressor->arena, compressor->idle, packer);
    mutex_unlock(compressor->mutex);
}

/* Where the cache has a module's text. */
typedef struct {
    Hash key;
    int64_t place;
} Whereabouts;

typedef struct {
    const ModuleSource *source;
    Compressor *compressor;
    Compression *items;
    size_t count, per_slice;
    Arena **arenas; /* for each slice's frames */
    Whereabouts *whereabouts, **by_key;
} Work;

static int compare_keys(const void *a, const void *b)
{
    return memcmp(&(*(Whereabouts *const *)a)->key, &(*(Whereabouts *const *)b)->key, sizeof(Hash));
}

static void find_slice(void *context, size_t index)
{
    const Work *work = context;
    CacheReader *reader = cache_reader_open(work->source->output->cache, work->arenas[index]);
    for (size_t i = index * work->per_slice; i < work->count && i / work->per_slice == index; i++)
        work->by_key[i]->place = cache_place(reader, work->by_key[i]->key);
    cache_reader_close(reader);
}

static Str content_of(const Work *work, CacheReader *reader, Arena *arena, size_t index)
{
    const PackModule *module = &work->items[index].module;
    const Whereabouts *where = &work->whereabouts[index];
    Str text;
    if (module->content.len)
        return module->content;
    return cache_read_at(reader, arena, where->key, where->place, &text) &&
                   hash_equal(hash_of(text), module->file.hash)
               ? text
               : (Str){0};
}

static void compress_slice(void *context, size_t index)
{
    const Work *work = context;
    Arena *arena = work->arenas[index], *scratch = arena_create();
    CacheReader *reader = cache_reader_open(work->source->output->cache, arena);
    ZSTD_CCtx *packer = borrow_packer(work->compressor);
    for (size_t i = index * work->per_slice; i < work->count && i / work->per_slice == index;
         i++, arena_reset(scratch)) {
        Compression *item = &work->items[i];
        Str content = content_of(work, reader, scratch, i);
        if (!content.len)
            continue;
        Str plain = pack_filter(scratch, content);
        size_t room = ZSTD_compressBound(plain.len);
        char *frame = arena_take(scratch, room);
        size_t size = ZSTD_compress2(packer, frame, room, plain.ptr, plain.len);
        item->size = (uint32_t)content.len;
        if (!ZSTD_isError(size))
            item->frame = (Str){arena_copy(arena, frame, size), size};
    }
    return_packer(work->compressor, packer);
    cache_reader_close(reader);
    arena_destroy(scratch);
}

void compress_all(Compressor *compressor, Arena *arena, Compression *items, size_t count)
{
    const ModuleSource *source = compressor->source;
    if (!count)
        return;
    size_t most = SLICES_PER_JOB * (size_t)source->jobs, slices = count / SMALLEST_SLICE;
    slices = slices < most ? slices + !slices : most;
    size_t per_slice = (count + slices - 1) / slices;
    Work work = {source,
                 compressor,
                 items,
                 count,
                 per_slice,
                 NEW_ARRAY(arena, Arena *, slices),
                 NEW_ARRAY(arena, Whereabouts, count),
                 NEW_ARRAY(arena, Whereabouts *, count)};
    for (size_t i = 0; i < slices; i++)
        work.arenas[i] = arena_create_in(arena);
    for (size_t i = 0; i < count; i++) {
        work.by_key[i] = &work.whereabouts[i];
        work.by_key[i]->key = module_file_key(items[i].module.spirv, source->target);
    }
    if (count >= WORTH_FINDING_FIRST) {
        qsort(work.by_key, count, sizeof(Whereabouts *), compare_keys);
        threads_run(source->output->threads,
                    (Chore){.run = find_slice, .context = &work, .count = slices});
    }
    threads_run(source->output->threads,
                (Chore){.run = compress_slice, .context = &work, .count = slices});
}
