/* Works out what is constant: for array sizes, case labels and texel offsets, and because the GLSL
 * compiler's own folding differs from Direct3D's on NaN and on division by zero. */
#ifndef MATGEN_LANGUAGE_HLSL_FOLD_H
#define MATGEN_LANGUAGE_HLSL_FOLD_H

#include "language/hlsl/checker.h"

/* Whether the variable keeps the value that it is declared with. */
static inline bool symbol_is_fixed(const Symbol *symbol)
{
    return symbol->self.qualifiers & IS_CONST && symbol->value &&
           (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_STATIC);
}

/* A constant in place of `expr` when its operands are constants; else `expr`. */
Expr *fold(Checker *checker, Expr *expr);

#endif
