/* The changes that fxc_reshape_module() makes. Each is given the place of one instruction. */
#ifndef MATGEN_COMPILER_FXC_STEPS_H
#define MATGEN_COMPILER_FXC_STEPS_H

#include "compiler/spirv/editor.h"

void reshape_loop(Editor *editor, size_t place);        /* an OpLoopMerge */
void reshape_store(Editor *editor, size_t place);       /* an OpStore */
void reshape_level_query(Editor *editor, size_t place); /* an OpImageQueryLod */

#endif
