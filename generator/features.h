/* Warns of what the code asks for and a target leaves out. See compiler/stand_in.h. */
#ifndef MATGEN_GENERATOR_FEATURES_H
#define MATGEN_GENERATOR_FEATURES_H

#include "generator/code.h"

/* By its qualifiers and its semantic. */
void features_check(const MaterialCode *code, Diags *diags, const Field *field);
/* The same for a symbol that is typed, and for its local variables. */
void features_check_symbol(const MaterialCode *code, Diags *diags, const Symbol *symbol);

#endif
