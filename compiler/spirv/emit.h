/* Writes the live part of a module. Ids, types, constants and variables come in the order in which
 * the code first uses them, so nothing that was pruned leaves a trace. */
#ifndef MATGEN_COMPILER_SPIRV_EMIT_H
#define MATGEN_COMPILER_SPIRV_EMIT_H

#include "compiler/spirv/flow.h"
#include "interface/module_use.h"

ModuleUse flow_emit(Flow *flow, Buf *out);

#endif
