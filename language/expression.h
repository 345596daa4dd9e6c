/* Constant arithmetic, for #if, array sizes and the initial values of uniforms. */
#ifndef MATGEN_LANGUAGE_EXPRESSION_H
#define MATGEN_LANGUAGE_EXPRESSION_H

#include "language/token.h"

/* False unless the tokens are numbers, `true`, `false` and C's operators, and nothing else. */
bool expression_evaluate(Span tokens, double *value);

#endif
