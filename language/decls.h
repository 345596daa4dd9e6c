/* Splits preprocessed code into its top-level declarations. Function bodies are not parsed: the
 * compiler checks those. */
#ifndef MATGEN_LANGUAGE_DECLS_H
#define MATGEN_LANGUAGE_DECLS_H

#include "interface/property.h"
#include "language/token.h"

/* A parameter, a struct member, or one name of a variable declaration. */
typedef struct {
    Str type, name, semantic;
    Str element; /* the T of `Texture2D<T>` */
    Pos pos;
    uint32_t count; /* 0 unless it is an array; UINT32_MAX when the size is not known */
    int dimensions;
    Span initialiser;
    bool in, out, flat;
} Field;

typedef enum {
    DECL_FUNCTION,
    DECL_STRUCT,
    DECL_UNIFORM,  /* matgen declares these itself, in its blocks */
    DECL_VARIABLE, /* a static or a constant */
    DECL_OTHER,    /* a typedef, or something that only the compiler can judge */
} DeclKind;

typedef struct Decl {
    DeclKind kind;
    Span tokens;
    Field self;        /* its name, and a function's return type and semantic */
    VEC(Field) fields; /* parameters, members, or the names declared */
    bool has_body, is_const;
    size_t index; /* in its scope */
} Decl;

typedef VEC(const Decl *) DeclList;

typedef struct {
    DeclList all; /* in source order */
    Map by_name;
} Decls;

/* Semantics are noted in the fields and their tokens dropped, so both languages can use them. */
Decls *decls_read(Arena *arena, Diags *diags, Language language, Span tokens);

DeclList decls_named(const Decls *decls, Str name);
/* The last one of that name and kind, or NULL. */
const Decl *decls_find(const Decls *decls, Str name, DeclKind kind);
const Field *decl_field(const Decl *decl, Str name); /* or NULL */
bool decl_is_main(const Decl *decl); /* the template's entry point, not a namesake of the user's */
bool decl_same_parameters(const Decl *a, const Decl *b);
/* The numbers in an initialiser such as `float3(1, 0.5, -2)`. False unless all are constants. */
bool decls_constants(Arena *arena, const Decls *decls, Span initialiser, Value *value);

#endif
