/* SPIRV-Cross writes a load where its value is used, unless it has passed a store on the way. It
 * misses a store that comes later in the same loop as the use. A copy makes it keep the value. */
#ifndef MATGEN_COMPILER_SPIRV_PIN_H
#define MATGEN_COMPILER_SPIRV_PIN_H

#include "compiler/spirv/flow.h"

/* Copies each value that is read before a loop which can change its memory. It follows pruning. */
void flow_pin_reads(Flow *flow);

#endif
