#include "schedule/drafter.h"

#include <assert.h>

Drafter *drafter_create(const Generator *model, Threads *threads)
{
    Arena *arena = arena_create_in(model->arena);
    Drafter *drafter = NEW(arena, Drafter);
    *drafter = (Drafter){{arena, diags_create(arena, NULL), model->sources, model->project,
                          .interface = model->interface},
                         model->diags,
                         .threads = threads};
    return drafter;
}

bool drafter_is_free(const Drafter *drafter)
{
    return !drafter || threads_done(drafter->threads, &drafter->chore);
}

void drafter_wait(Drafter *drafter)
{
    if (!drafter)
        return;
    threads_wait(drafter->threads, &drafter->chore);
    diags_append(drafter->report, drafter->generator.diags);
}

void drafter_start(Drafter *drafter, void (*run)(void *context, size_t index), void *context)
{
    assert(drafter && drafter_is_free(drafter));
    drafter->chore = (Chore){.run = run, .context = context, .count = 1};
    threads_start(drafter->threads, &drafter->chore);
}
