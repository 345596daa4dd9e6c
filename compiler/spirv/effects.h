/* What an instruction does besides giving its result. That decides whether the specialiser may
 * remove it, or let an earlier one stand for it. No pass moves an instruction. */
#ifndef MATGEN_COMPILER_SPIRV_EFFECTS_H
#define MATGEN_COMPILER_SPIRV_EFFECTS_H

#include "compiler/spirv/flow.h"

typedef enum {
    EFFECT_ALLOCATES = 1 << 0,  /* two equal ones are still two */
    EFFECT_READS = 1 << 1,      /* memory that this invocation or another can change */
    EFFECT_WRITES_OWN = 1 << 2, /* a store that matters only if its variable does */
    EFFECT_WRITES = 1 << 3,     /* anything else that can be seen later */
    EFFECT_ORDERS = 1 << 4,     /* waits for other invocations, or for memory */
    EFFECTS_ALL = (1 << 5) - 1,
    /* An instruction with one of these stays, though nothing uses its result. */
    EFFECTS_LASTING = EFFECT_WRITES | EFFECT_ORDERS,
} Effect;

/* 0 when the result follows from the operands alone. An unknown instruction has all effects. */
unsigned inst_effects(const Flow *flow, const Inst *inst);

#endif
