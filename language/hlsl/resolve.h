/* What a name means where it is used: a symbol, an overload, an intrinsic or a method. */
#ifndef MATGEN_LANGUAGE_HLSL_RESOLVE_H
#define MATGEN_LANGUAGE_HLSL_RESOLVE_H

#include "language/hlsl/call.h"

/* `scope` is what `name::` led to, or NULL. Gives NULL, and no error, when there is no such name.
 */
Symbol *resolve_name(const Checker *checker, const SymbolTable *scope, const Token *name,
                     unsigned wanted);
Expr *report_unknown_name(Checker *checker, const SymbolTable *scope, const Token *name,
                          unsigned wanted);

/* A declared function is meant in place of an intrinsic where it takes the arguments' shapes. */
Expr *resolve_call(Checker *checker, const Call *call, Symbol *function, bool is_intrinsic);
Expr *resolve_method(Checker *checker, const Call *call);

#endif
