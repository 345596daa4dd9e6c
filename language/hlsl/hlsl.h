/* HLSL and Cg, from preprocessed tokens to the typed tree. The meaning is that of Direct3D's
 * compiler at shader model 5, with the Cg that Unity takes. Errors go to the part's diagnostics. */
#ifndef MATGEN_LANGUAGE_HLSL_HLSL_H
#define MATGEN_LANGUAGE_HLSL_HLSL_H

#include "language/tree.h"

/* Adds the declarations to the part. The tokens must last as long as it does. */
void hlsl_read(Part *part, Span tokens);
/* Reads and types the symbol's body or initialiser, and all that it uses, once. What is wrong with
 * its declaration goes to `diags`. */
void hlsl_check(Symbol *symbol, Diags *diags);

#endif
