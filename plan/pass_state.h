/* The render state of one pass: its role's, then what the options imply, then the material's own,
 * then the pass entry's. */
#ifndef MATGEN_PLAN_PASS_STATE_H
#define MATGEN_PLAN_PASS_STATE_H

#include "schema/material.h"

State pass_state(const PassDef *def, const Program *program, const State *entry);
/* The fields (bit 1 << StateField) of a material's or an instance's state that reach the pass. */
uint32_t pass_state_reach(const PassDef *def, const Program *program);

#endif
