/* Reads the declarations of code that is GLSL already. Bodies stay tokens, for the compiler. */
#ifndef MATGEN_LANGUAGE_GLSL_FOREIGN_H
#define MATGEN_LANGUAGE_GLSL_FOREIGN_H

#include "language/tree.h"

/* Semantics are noted and their tokens dropped, so that both languages can use them. */
void foreign_read(Part *part, Span tokens);

#endif
