/* The members of uniform blocks as SPIRV-Cross has printed them, for the texts of thin modules. */
#ifndef MATGEN_COMPILER_DECLARATIONS_H
#define MATGEN_COMPILER_DECLARATIONS_H

#include "base/map.h"
#include "compiler/spirv/thin.h"
#include "interface/target.h"

typedef struct {
    Map by_hash; /* zero at first */
} Declarations;

bool declarations_know(const Declarations *known, const ThinModule *thin, const Target *target);
/* From the text of the whole module. It may forget what it knew of other modules. */
void declarations_learn(Declarations *known, const ThinModule *thin, const Target *target,
                        Str whole);
/* The thin module's text with its blocks made whole. Empty when one is not known, or not found. */
Str declarations_restore(const Declarations *known, Arena *arena, const ThinModule *thin,
                         const Target *target, Str text);

#endif
