/* Calls of declared functions: the choice among overloads, and the passing of arguments. */
#ifndef MATGEN_LANGUAGE_HLSL_CALL_H
#define MATGEN_LANGUAGE_HLSL_CALL_H

#include "language/hlsl/checker.h"

typedef struct {
    const Token *name;
    Expr *object; /* of a method, or NULL */
    Exprs arguments;
} Call;

typedef struct {
    Symbol *function; /* NULL when none takes the arguments */
    bool keeps_shapes;
} Choice;

/* The overload that changes the arguments least, and of those the first. */
Choice call_choose(const Call *call, Symbols overloads);
/* Reports why none of the overloads was chosen. */
Expr *call_refuse(Checker *checker, const Call *call, Symbols overloads);
Expr *check_call(Checker *checker, const Call *call, Symbol *function);
Expr *check_formula(Checker *checker, const Token *at, const char *name, Type type,
                    Exprs arguments);

/* `place` as the argument for an `out` or `inout` parameter of `type`. */
Expr *check_out(Checker *checker, Expr *place, Type type, bool copies_in);
/* For a call or an operation whose operands are settled: notes how it uses textures. */
Expr *check_textures(Checker *checker, Expr *call);
const char *call_argument_types(Checker *checker, const Call *call);

#endif
