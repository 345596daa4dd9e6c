/* Decides which materials of earlier builds stay in the output. One goes only when this build is of
 * the whole project, has no errors, and has no doubt that the user removed it. */
#ifndef MATGEN_OUTPUT_KEEP_H
#define MATGEN_OUTPUT_KEEP_H

#include "output/output.h"

/* Adds those that stay. False, after an error, when one that should stay is damaged: packs, the
 * header and the manifest would lose it, so they must be left as they are. */
bool output_settle(Output *output);

#endif
