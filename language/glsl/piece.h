/* Pieces of GLSL expressions, and how each of our types is held in GLSL.
 *
 * A matrix is the same matrix, so floatRxC is matCxR and a row has to be gathered. One of integers
 * or bools is an array of columns, and one of a single row or column is a vector. A texture that is
 * used as a value is its number among the externals, and a sampler is the int that it is given.
 *
 * What must be evaluated beforehand is assigned to a temporary, and those steps go before the
 * result with the comma operator. An expression thus stays one wherever it stands. */
#ifndef MATGEN_LANGUAGE_GLSL_PIECE_H
#define MATGEN_LANGUAGE_GLSL_PIECE_H

#include "language/glsl/names.h"

/* GLSL cannot pass a buffer, so a function that takes buffers or images is written once for each
 * choice of them. */
typedef struct {
    const Symbol *function;
    const char *name;
    const char **given; /* for each such parameter, the name of what it is */
} FunctionCopy;

typedef struct {
    Arena *arena;
    const Reach *reach;
    Naming *naming;
    Tokens *out;     /* takes structs and prototypes as they are needed */
    Map written;     /* those structs and functions */
    Buf temporaries; /* their declarations, for the function being written */
    size_t temporary_count;
    const char *temporary_prefix; /* NULL inside a function */
    const struct Place *target;   /* of the assignment being written */
    VEC(FunctionCopy) copies;
    FunctionCopy copy; /* the one being written; else zero */
} Writer;

typedef struct {
    const char *text;
    Type type;
    bool is_plain; /* it can be repeated: a constant, a variable, or a part of one */
} Piece;

typedef Buf Steps;

void writer_add_line(Writer *writer, Tokens *out, Pos pos, const char *text);
const char *glsl_type(Writer *writer, Type type);
const char *glsl_declared_type(Writer *writer, Type type); /* with its precision */
const char *glsl_texture_type(Arena *arena, Type texture, bool compared);

Piece piece_format(Writer *writer, Type type, const char *format, ...) PRINTF_LIKE(3, 4);
Piece piece_constant(Writer *writer, Type type, const double *values);
Piece piece_temporary(Writer *writer, Type type, bool precise);
void steps_assign(Steps *steps, const char *place, Piece value);
/* A temporary that has the value as it is now. */
Piece piece_copy(Writer *writer, Steps *steps, Piece value);
Piece piece_hold(Writer *writer, Steps *steps, Piece value); /* a copy, unless it is plain */
Piece piece_after(Writer *writer, const Steps *steps, Piece result);

/* A part of a value that is plain. */
Piece piece_element(Writer *writer, Piece matrix, const char *row, const char *column);
Piece piece_scalar(Writer *writer, Piece number, size_t index); /* counted row after row */
Piece piece_part(Writer *writer, Piece whole, size_t index);    /* see type_part() */
Piece piece_column(Writer *writer, Piece grid, size_t index);

/* `type(a, b, ...)`, where a matrix's pieces are its columns. */
Piece piece_join(Writer *writer, Type type, const Piece *pieces, size_t count);
Piece piece_from_scalars(Writer *writer, Type type, const Piece *scalars); /* row after row */
/* See EXPR_CONSTRUCT and EXPR_CONVERT. */
Piece piece_construct(Writer *writer, Steps *steps, Type type, const Piece *pieces, size_t count);
Piece piece_convert(Writer *writer, Steps *steps, Piece value, Type to);
Piece piece_zero(Writer *writer, Type type);

#endif
