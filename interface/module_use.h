/* What the specialiser found that a module uses. */
#ifndef MATGEN_INTERFACE_MODULE_USE_H
#define MATGEN_INTERFACE_MODULE_USE_H

#include "base/arena.h"

/* What a module uses. Each mask has a bit for a binding or a location. */
typedef struct {
    uint64_t bindings;
    uint64_t varyings;     /* as numbered in the source; the module has them renumbered from 0 */
    uint32_t attributes;   /* of a vertex stage */
    uint32_t targets;      /* of a fragment stage */
    uint32_t instructions; /* in function bodies */
    bool discards, writes_depth;
} Reflection;

#endif
