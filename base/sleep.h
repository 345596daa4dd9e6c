#ifndef MATGEN_BASE_SLEEP_H
#define MATGEN_BASE_SLEEP_H

#include "base/os/os.h"

#define sleep_seconds os_sleep

#endif
