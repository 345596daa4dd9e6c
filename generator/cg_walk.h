/* What the cg_*.c files share: a walk that copies one declaration's tokens, works out the type of
 * each expression, and edits the copy. */
#ifndef MATGEN_GENERATOR_CG_WALK_H
#define MATGEN_GENERATOR_CG_WALK_H

#include "generator/cg.h"

/* All zero where it is not known. */
typedef struct {
    const ValueType *value; /* a number, vector, matrix or texture */
    const ValueType *texel;
    const Decl *structure;
    int dimensions; /* of an array */
} Type;

typedef struct {
    Type type;
    size_t start, end; /* in the output */
    bool constant;     /* the compiler can use it as an array's size */
} Expr;

typedef VEC(Expr) Exprs;

typedef struct {
    Str name;
    Type type;
    bool constant;
    /* For a variable that a `for` declares: where in the input the loop ends, and where in the
     * output its type is. */
    size_t loop_end, type_at;
    bool used_after_loop;
} Local;

typedef struct {
    Arena *arena;
    Diags *diags;
    const Resources *resources;
    const Unit *unit;
    size_t index; /* of the declaration */
    Span in;
    size_t at;
    Tokens out;
    VEC(Local) locals;
    int depth;
    size_t work; /* bounds the steps that are not linear in the input */
    bool stopped;
} Walk;

bool walk_is(const Walk *walk, const char *words); /* whether the next token is one of them */
void walk_take(Walk *walk);                        /* copies the next token, if there is one */
bool walk_accept(Walk *walk, const char *text);
/* Counts work. Past the limit it reports that, and skips the rest of the input. */
bool walk_spend(Walk *walk, size_t steps);
bool walk_stop(Walk *walk, const char *message);

/* Edits shift what follows them, so of several in one expression the last goes first. */
void walk_insert(Walk *walk, size_t at, const char *text);
void walk_replace(Walk *walk, size_t at, const char *text);
void walk_cast(Walk *walk, Expr expr, const ValueType *to);
void walk_mark_written(Walk *walk, Expr target);

Type walk_type_named(const Walk *walk, Str name);
Type walk_field_type(const Walk *walk, const Field *field);
/* Takes the next token as a variable's name. */
Expr walk_variable(Walk *walk);

Expr walk_expression(Walk *walk); /* stops at a ',' */
Expr walk_call(Walk *walk);
Type walk_method(Walk *walk, Type object);

/* A scalar, vector or matrix; else NULL. */
static inline const ValueType *number_of(Expr expr)
{
    const ValueType *value = expr.type.value;
    return value && !expr.type.dimensions && !type_is_texture(value) ? value : NULL;
}

static inline bool is_scalar(const ValueType *type)
{
    return type->rows == 1 && type->columns == 1;
}

static inline bool is_matrix(const ValueType *type)
{
    return type && type->columns > 1;
}

static inline const char *spelling_of(const ValueType *type)
{
    return type->spelling[LANGUAGE_HLSL];
}

/* These give NULL for NULL. */
const ValueType *with_scalar(const ValueType *type, ScalarKind scalar);
/* What HLSL converts two operands to: the wider scalar, and the shorter vector. */
const ValueType *common_type(const ValueType *a, const ValueType *b);

#endif
