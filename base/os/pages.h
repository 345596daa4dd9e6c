/* Apart from base/os/os.h, which needs arenas. */
#ifndef MATGEN_BASE_OS_PAGES_H
#define MATGEN_BASE_OS_PAGES_H

#include <stddef.h>

/* A hint that this memory will be written from its start on, which spares most page faults. */
void os_will_fill(char *memory, size_t size);

#endif
