#include "schema/unity/shaderlab.h"

const Node *shaderlab_read(Reader *reader, const Source *source, bool *skipped)
{
    (void)skipped;
    diag_error(reader->diags, (Pos){source, 0}, "unsupported", "ShaderLab cannot be read");
    return NULL;
}
