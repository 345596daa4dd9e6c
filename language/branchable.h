/* Whether a conditional of the preprocessor could be written as an `if` statement. */
#ifndef MATGEN_LANGUAGE_BRANCHABLE_H
#define MATGEN_LANGUAGE_BRANCHABLE_H

#include "language/preprocess.h"

/* It goes by the text, before macros: each branch must be whole statements of a function, with no
 * other directive, and declare nothing that is named after the #endif. */
bool directive_is_branchable(const DirectiveTest *test);

#endif
