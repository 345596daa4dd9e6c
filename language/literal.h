/* The initial value of a uniform, which the material's block records. It is read from the tokens
 * alone, the same way in both languages, and whether it can be decides what is a uniform. */
#ifndef MATGEN_LANGUAGE_LITERAL_H
#define MATGEN_LANGUAGE_LITERAL_H

#include "interface/property.h"
#include "language/tree.h"

/* Arithmetic on numbers, and on the names of earlier variables that were given such a value. */
bool literal_number(const Part *part, Span tokens, double *value);
/* The numbers of `float3(1, 0.5, -2)` or `{1, 2}`. False unless each is such a number. */
bool literal_numbers(const Part *part, Span tokens, Value *value);

#endif
