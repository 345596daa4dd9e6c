#include "pipeline/artifacts.h"

json_t *artifacts_write(Output *output, int jobs)
{
    (void)jobs;
    if (output->workspace->project->emit & (EMIT_PACK | EMIT_HEADER))
        diag_error(output->diags, (Pos){0}, "unsupported", "packs and headers cannot be written");
    return NULL;
}
