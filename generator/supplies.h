/* The built-in values that the engine's own blocks supply, as code reads them. */
#ifndef MATGEN_GENERATOR_SUPPLIES_H
#define MATGEN_GENERATOR_SUPPLIES_H

#include "interface/resources.h"
#include "language/symbols.h"

/* The library, with a function for each supplied value. */
Tokens supplies_define(Arena *arena, const Resources *interface, Span library);
/* The code, with a call of that function in the place of each use of such a value. */
Span supplies_call(Part *part, const Resources *interface, Span tokens);
/* Reports what is wrong with the expressions, used or not. */
void supplies_check(Part *library, const Resources *interface);

#endif
