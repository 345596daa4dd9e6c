#include "cli/progress.h"

#include "base/system.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BAR_WIDTH = 24 };
static const double BAR_INTERVAL = 0.1, LINE_INTERVAL = 5;

Progress progress_start(Diags *diags)
{
    double now = system_seconds();
    return (Progress){diags, system_is_terminal(stderr) && !text_equal(getenv("TERM"), "dumb"), now,
                      now};
}

void progress_update(void *context, Count done, Count total)
{
    Progress *progress = context;
    double now = system_seconds();
    if (!done || done >= total ||
        now - progress->last_shown < (progress->terminal ? BAR_INTERVAL : LINE_INTERVAL))
        return;
    progress->last_shown = now;
    double share = (double)done / (double)total;
    long left = (long)((now - progress->start) * (1 - share) / share) + 1;
    if (progress->terminal) {
        char bar[BAR_WIDTH + 1] = {0};
        for (int i = 0; i < BAR_WIDTH; i++)
            bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '-';
        fprintf(stderr, "\r\033[K[%s] ", bar);
        progress->diags->line_is_dirty = true;
    }
    fprintf(stderr, "%" PRIu64 "/%" PRIu64 " variants, %ld:%02ld left%s", done, total, left / 60,
            left % 60, progress->terminal ? "" : "\n");
}

void progress_clear(Progress *progress)
{
    if (progress->diags->line_is_dirty)
        fputs("\r\033[K", stderr);
    progress->diags->line_is_dirty = false;
}
