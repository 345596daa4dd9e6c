/* Progress on standard error: a bar with the time left on a terminal, else a line now and then. */
#ifndef MATGEN_CLI_PROGRESS_H
#define MATGEN_CLI_PROGRESS_H

#include "schedule/build.h"

typedef struct {
    Diags *diags;
    bool terminal;
    double start, last_shown;
} Progress;

Progress progress_start(Diags *diags);
void progress_update(void *progress, const BuildProgress *state);
void progress_clear(Progress *progress);

#endif
