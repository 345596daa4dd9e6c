/* Removes stale files from an output folder. A file goes only when its own name and content prove
 * that matgen wrote it, so this needs no list of past builds and also cleans up after a killed one.
 */
#ifndef MATGEN_OUTPUT_SWEEP_H
#define MATGEN_OUTPUT_SWEEP_H

#include "base/map.h"
#include "base/threads.h"

/* `wanted` holds paths from `folder`, and the ids of variants whose sources stay. `shaders` are
 * the names in that folder that may be stale. False when a stale file could not be removed. */
bool sweep_output(const char *folder, const Map *wanted, Names shaders, Threads *threads);

#endif
