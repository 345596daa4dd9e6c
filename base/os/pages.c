#include "base/os/pages.h"

#include <stdint.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

void os_will_fill(char *memory, size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (size < skipped + HUGE_PAGE)
        return;
#ifdef MADV_HUGEPAGE
    madvise(memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}
