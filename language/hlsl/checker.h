/* What the files that type expressions share. Each check_ function takes typed operands and gives
 * a typed node. After an error it gives a node of the error type, about which nothing more is said.
 */
#ifndef MATGEN_LANGUAGE_HLSL_CHECKER_H
#define MATGEN_LANGUAGE_HLSL_CHECKER_H

#include "language/symbols.h"

/* Brackets and statements within each other; operators in a chain; both, through calls. */
enum { NESTING_LIMIT = 256, CHAIN_LIMIT = 2000, CALL_NESTING_LIMIT = 1024 };

typedef struct Checker {
    Arena *arena;
    Part *part;
    Diags *diags;
    SymbolTable *table;
    Symbol *owner; /* whose body or initialiser this is; NULL among declarations */
    size_t horizon;
    int depth, outer_depth;
    /* Checks the symbol's body or initialiser, unless that is done. */
    void (*complete)(const struct Checker *checker, Symbol *symbol);
    /* The function `name` of language/assets/formulas.hlsl, with `type` as its T. */
    Symbol *(*formula)(const struct Checker *checker, const char *name, Type type);
} Checker;

Expr *check_error(Checker *checker, const Token *at, DiagId id, const char *format, ...)
    PRINTF_LIKE(4, 5);
void check_warning(Checker *checker, const Token *at, DiagId id, const char *format, ...)
    PRINTF_LIKE(4, 5);
Expr *expr_failed(Checker *checker, const Token *at); /* after an error that is reported */

/* It has the error type if an operand has. */
Expr *expr_create(Checker *checker, ExprKind kind, const Token *at, Type type,
                  Expr *const *operands, size_t count);
double value_fitted(double value, Type type); /* rounded or wrapped to what the type holds */
Expr *expr_constant(Checker *checker, const Token *at, Type type, const double *values);
Expr *expr_number(Checker *checker, const Token *at, Type type, double value);

bool exprs_failed(Expr *const *exprs, size_t count);

static inline const char *text_of(const Checker *checker, Type type)
{
    return type_text(checker->arena, type);
}

/* "a float", "an int" */
static inline const char *one_of(const Checker *checker, Type type)
{
    const char *text = text_of(checker, type);
    return text_format(checker->arena, "a%s %s", strchr("aeioAEIO", text[0]) ? "n" : "", text);
}

#endif
