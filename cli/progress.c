#include "cli/progress.h"

#include "base/os/os.h"

#include <inttypes.h>

static const char FULL[] = "########################", EMPTY[] = "------------------------";
enum { BAR_WIDTH = sizeof FULL - 1 };
static const double BAR_INTERVAL = 0.1, LINE_INTERVAL = 5, ESTIMATE_AFTER = 1;

Progress progress_start(Diags *diags)
{
    double now = os_seconds();
    return (Progress){diags, os_is_terminal(stderr), now, now};
}

void progress_update(void *context, const BuildProgress *state)
{
    Progress *progress = context;
    double now = os_seconds();
    if (state->done >= state->total ||
        now - progress->last_shown < (progress->terminal ? BAR_INTERVAL : LINE_INTERVAL))
        return;
    progress->last_shown = now;
    double done = (double)state->done, total = (double)state->total,
           worked = done - (double)state->cached;
    char bar[2 * BAR_WIDTH + 8] = "", estimate[48] = "";
    if (progress->terminal) {
        int full = (int)(done / total * BAR_WIDTH);
        snprintf(bar, sizeof bar, "\r[%.*s%.*s] ", full, FULL, BAR_WIDTH - full, EMPTY);
        progress->diags->line_is_dirty = true;
    }
    if (worked > 0 && now - progress->start > ESTIMATE_AFTER) {
        long left = (long)((now - progress->start) * (total - done) / worked) + 1;
        snprintf(estimate, sizeof estimate, ", %ld:%02ld left", left / 60, left % 60);
    }
    fprintf(stderr, "%s%" PRIu64 "/%" PRIu64 " variants%s%s", bar, state->done, state->total,
            estimate, progress->terminal ? "\033[K" : "\n");
}

void progress_clear(Progress *progress)
{
    if (progress->diags->line_is_dirty)
        fputs("\r\033[K", stderr);
    progress->diags->line_is_dirty = false;
}
