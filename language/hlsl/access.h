/* Variables, their parts, and values put together or converted. */
#ifndef MATGEN_LANGUAGE_HLSL_ACCESS_H
#define MATGEN_LANGUAGE_HLSL_ACCESS_H

#include "language/hlsl/checker.h"

Expr *check_variable(Checker *checker, const Token *at, Symbol *symbol);
/* The struct of the method being checked; NULL elsewhere. */
Expr *check_this(Checker *checker, const Token *at);
/* A struct's member, or a swizzle. */
Expr *check_member(Checker *checker, const Token *name, Expr *object);
Expr *check_index(Checker *checker, const Token *at, Expr *object, Expr *index);
/* Notes that the place is changed. False after an error. */
bool check_written(Checker *checker, const Token *at, const Expr *place);

Expr *check_convert(Checker *checker, Expr *value, Type to); /* implicitly */
Expr *check_cast(Checker *checker, const Token *at, Expr *value, Type to);
Expr *check_construct(Checker *checker, const Token *at, Type type, Exprs arguments);
/* `items` are all that stands in the braces, at any depth. An array without a size gets one. */
Expr *check_list(Checker *checker, const Token *at, Type type, Exprs items);
/* False after an error, which says that `what` must be constant. */
bool check_integer(Checker *checker, Expr *value, const char *what, int64_t *integer);

#endif
