/* Whether the targets can do what a module does. It is asked of a specialised module, so code that
 * a variant never runs needs nothing. */
#ifndef MATGEN_INTERFACE_NEEDS_H
#define MATGEN_INTERFACE_NEEDS_H

#include "interface/bound.h"

typedef struct {
    const char *message; /* NULL when nothing is lacking; it follows the variant's description */
    const Property *resource; /* NULL when the stage itself is at fault */
} Lack;

Lack needs_check(Arena *arena, const BoundResources *bound, const Targets *targets, Stage stage,
                 const ModuleUse *use);

#endif
