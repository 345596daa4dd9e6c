/* The clock, the terminal, the processor count and interrupts. */
#ifndef MATGEN_BASE_SYSTEM_H
#define MATGEN_BASE_SYSTEM_H

#include "base/os/os.h"

#include <time.h>

#define system_seconds os_seconds
#define system_date() ((int64_t)time(NULL))
#define system_core_count os_core_count
#define system_catch_interrupts os_catch_interrupts
#define system_interrupted os_interrupted
#define system_finish_interrupt os_finish_interrupt

#endif
