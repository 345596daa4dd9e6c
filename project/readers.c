#include "project/readers.h"

#include "base/threads.h"

#include <stdatomic.h>

enum { WORTH_A_THREAD = 32 };

typedef struct {
    Sources *sources;
    size_t count;
    ReadOne *read;
    void *context;
    Diags **held;
    Arena **arenas; /* one for each thread */
    atomic_size_t next;
} Readers;

static void read_some(void *context, size_t thread)
{
    Readers *readers = context;
    Arena *arena = readers->arenas[thread];
    for (size_t index; (index = readers->next++) < readers->count;) {
        readers->held[index] = diags_create(arena, NULL);
        readers->read(readers->context, &(Reader){arena, readers->held[index], readers->sources},
                      index);
    }
}

Diags **readers_run(const Reader *reader, int jobs, size_t count, ReadOne *read, void *context)
{
    size_t most = jobs > 1 ? (size_t)jobs : 1, worth = 1 + count / WORTH_A_THREAD,
           thread_count = worth < most ? worth : most;
    Readers readers = {reader->sources,
                       count,
                       read,
                       context,
                       NEW_ARRAY(reader->arena, Diags *, count),
                       .arenas = NEW_ARRAY(reader->arena, Arena *, thread_count)};
    for (size_t i = 0; i < thread_count; i++)
        readers.arenas[i] = i ? arena_create_in(reader->arena) : reader->arena;
    Threads *threads = threads_create((int)thread_count);
    threads_run(threads, (Chore){.run = read_some, .context = &readers, .count = thread_count});
    threads_destroy(threads);
    return readers.held;
}

void readers_report(const Reader *reader, const Diags *held)
{
    if (reader->diags->status == EXIT_DONE)
        reader->diags->status = held->status;
    diags_append(reader->diags, held);
}
