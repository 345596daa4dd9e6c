/* HLSL's operators. They go component by component, and `&&`, `||` and `?:` skip no operand. */
#ifndef MATGEN_LANGUAGE_HLSL_OPERATOR_H
#define MATGEN_LANGUAGE_HLSL_OPERATOR_H

#include "language/hlsl/checker.h"

typedef struct Operator Operator;

const Operator *operator_binary(Str mark);   /* or NULL */
int operator_precedence(const Operator *op); /* from 1; higher binds tighter */

Expr *check_operation(Checker *checker, const Token *at, const Operation *operation, Type type,
                      Expr *const *operands, size_t count);
Expr *check_unary(Checker *checker, const Token *mark, Expr *operand);
Expr *check_binary(Checker *checker, const Token *at, const Operator *op, Expr *left, Expr *right);
Expr *check_select(Checker *checker, const Token *at, Expr *test, Expr *then, Expr *otherwise);
/* `op` is that of a compound assignment, or NULL. */
Expr *check_assign(Checker *checker, const Token *at, const Operator *op, Expr *place, Expr *value);
/* `++` or `--`. */
Expr *check_step(Checker *checker, const Token *mark, Expr *place, bool gives_old);
Expr *check_condition(Checker *checker, Expr *test);

#endif
