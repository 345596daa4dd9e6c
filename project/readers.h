/* Reads or plans many materials at once, with diagnostics in the same order as one by one. */
#ifndef MATGEN_PROJECT_READERS_H
#define MATGEN_PROJECT_READERS_H

#include "schema/reader.h"

/* It may change only what belongs to its index. What it takes from `reader` lasts. */
typedef void ReadOne(void *context, Reader *reader, size_t index);

/* Gives the diagnostics of each index, for readers_report. */
Diags **readers_run(const Reader *reader, int jobs, size_t count, ReadOne *read, void *context);
void readers_report(const Reader *reader, const Diags *held);

#endif
