/* Writing a stage's text takes a tenth as long as compiling it, so one thread cannot feed many
 * workers. A drafter is a generator of its own, with which one chore at a time may write. NULL
 * stands for the workspace's generator, which the main thread uses, and which is always free. */
#ifndef MATGEN_SCHEDULE_DRAFTER_H
#define MATGEN_SCHEDULE_DRAFTER_H

#include "base/threads.h"
#include "generator/generator.h"

typedef struct {
    Generator generator;
    Diags *report; /* for faults in the library */
    Threads *threads;
    Chore chore;
} Drafter;

/* It lasts as long as `model`, and reads the library anew on first use. */
Drafter *drafter_create(const Generator *model, Threads *threads);
bool drafter_is_free(const Drafter *drafter);
/* Until it is free. Only then may the main thread use the code of the materials that it has. */
void drafter_wait(Drafter *drafter);
void drafter_start(Drafter *drafter, void (*run)(void *context, size_t index), void *context);

#endif
