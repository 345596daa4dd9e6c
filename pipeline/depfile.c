#include "pipeline/depfile.h"

void depfile_write(const Workspace *workspace, const char *path)
{
    diag_cannot_write(workspace->reader.diags, path, "unsupported");
}
