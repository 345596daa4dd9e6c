/* An expression of the tree as GLSL. */
#ifndef MATGEN_LANGUAGE_GLSL_WRITE_EXPRESSION_H
#define MATGEN_LANGUAGE_GLSL_WRITE_EXPRESSION_H

#include "language/glsl/piece.h"

Piece write_expression(Writer *writer, const Expr *expr);
/* The same, computed without contraction or reordering when `precise`. */
Piece write_value(Writer *writer, const Expr *expr, bool precise);
/* `type name(parameters)`. With `named` the parameters get their names. */
const char *write_signature(Writer *writer, const Symbol *function, const char *name, bool named);
bool function_takes_storage(const Symbol *function);

#endif
