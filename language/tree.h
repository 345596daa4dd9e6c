/* Code as a typed tree. Every conversion is a node, so the operands of an operation have the types
 * that it takes, and they are evaluated once each, from left to right.
 *
 * A Part is one body of code: the library, the user's, or a template. Its declarations are read at
 * once, and a function's body or a variable's initialiser when something first needs it. GLSL is
 * foreign: its declarations are symbols like any others, and its bodies stay tokens. */
#ifndef MATGEN_LANGUAGE_TREE_H
#define MATGEN_LANGUAGE_TREE_H

#include "base/diag.h"
#include "language/token.h"
#include "language/type.h"

/* In the GLSL, a buffer's counter and the size of its element have these before its name. */
#define COUNTER_PREFIX "mg_counter"
#define STRIDE_PREFIX "mg_stride"

typedef struct Symbol Symbol;
typedef struct Part Part;
typedef VEC(Symbol *) Symbols;

typedef enum {
    OP_BY_COLUMN = 1 << 0, /* on a matrix it applies to each column */
    OP_BY_SCALAR = 1 << 1, /* and on a vector to each component */
    OP_EAGER = 1 << 2,     /* GLSL would skip an operand that HLSL evaluates */
    OP_PIXEL = 1 << 3,     /* it needs the neighbouring pixels */
    OP_COMPARES = 1 << 4,  /* its texture is read with a comparison */
    OP_READS = 1 << 5,     /* its texture is read without one */
    OP_WRITES = 1 << 6,    /* it changes its buffer */
    OP_COUNTS = 1 << 7,    /* it uses its buffer's counter */
    OP_ATOMIC = 1 << 8,    /* its first operand is a place, which it changes */
    OP_TEXEL = 1 << 9,     /* it reads an image, and is a place too */
    OP_GROUP = 1 << 10,    /* it needs a group of threads */
    OP_FENCE = 1 << 11,    /* it makes writes to buffers and images seen by other threads */
} OperationFlag;

/* Something that GLSL can do in one expression. In the text, $0 to $9 are the operands and $T is
 * the result's type. */
typedef struct {
    const char *name;
    const char *glsl;
    const char *vector_glsl; /* when it differs for a vector as the first operand */
    unsigned flags;
} Operation;

typedef enum {
    EXPR_ERROR,
    EXPR_CONSTANT,  /* `values`, row after row */
    EXPR_VARIABLE,  /* `symbol` */
    EXPR_MEMBER,    /* field number `member` of the operand */
    EXPR_INDEX,     /* an array's element, a matrix's row or a vector's component */
    EXPR_SWIZZLE,   /* the operand's components at `picks`, counted row after row */
    EXPR_CONVERT,   /* spreads a scalar, cuts down a matrix, or else takes the first scalars */
    EXPR_CONSTRUCT, /* from all the operands' scalars in turn, and then zeros */
    EXPR_OPERATION, /* `operation` */
    EXPR_PRODUCT,   /* of linear algebra; a vector on the right is a column */
    EXPR_ASSIGN,    /* the second operand to the first; it may give the old value */
    EXPR_TARGET,    /* within that second operand, the value of the first */
    EXPR_COMMA,
    EXPR_CALL, /* `symbol` */
    EXPR_OUT,  /* an argument of the parameter's type, which is converted back to the operand */
} ExprKind;

typedef struct Expr {
    ExprKind kind;
    bool has_effects;
    uint16_t depth;
    Type type;
    const Token *at;
    struct Expr **operands;
    size_t count;
    union {
        const double *values;
        Symbol *symbol;
        size_t member;
        uint8_t picks[NUMBER_MAX_SIZE];
        const Operation *operation;
        bool gives_old; /* EXPR_ASSIGN */
        bool copies_in; /* EXPR_OUT */
    };
} Expr;

typedef VEC(Expr *) Exprs;

typedef enum {
    STMT_EXPRESSION,
    STMT_DECLARE, /* `variable` */
    STMT_BLOCK,
    STMT_IF,
    STMT_FOR, /* what it declares comes before it, as HLSL keeps that in scope afterwards */
    STMT_DO,
    STMT_SWITCH,
    STMT_CASE, /* `default` has no value */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_DISCARD,
    STMT_RETURN,
} StmtKind;

typedef enum { HINT_NONE, HINT_UNROLL, HINT_LOOP, HINT_FLATTEN, HINT_BRANCH } Hint;

typedef struct Stmt {
    StmtKind kind;
    Hint hint;
    int turns; /* after which a loop ends whatever its condition; 0 for no limit */
    const Token *at;
    Expr *value, *step;
    Symbol *variable;
    struct Stmt *body, *otherwise; /* lists */
    struct Stmt *next;
} Stmt;

typedef enum {
    SYMBOL_FUNCTION,
    SYMBOL_TYPE,
    SYMBOL_NAMESPACE,
    SYMBOL_MEMBER, /* as a method sees it */
    SYMBOL_LOCAL,
    SYMBOL_PARAMETER,
    SYMBOL_STATIC,  /* a variable of the shader's own, outside functions or `static` in one */
    SYMBOL_UNIFORM, /* this and the next are declared by whoever asks for the GLSL */
    SYMBOL_SWITCH,  /* a bool that is fixed after compiling */
    SYMBOL_OTHER,   /* foreign code that only the compiler can judge */
} SymbolKind;

typedef enum { SYMBOL_UNCHECKED, SYMBOL_CHECKING, SYMBOL_CHECKED } SymbolState;

typedef struct SymbolTable {
    Part *part;
    struct SymbolTable *enclosing;
    const Struct *structure; /* whose members these are */
    Map by_name;
    Symbols all;
} SymbolTable;

struct Symbol {
    SymbolKind kind;
    SymbolState state;
    Field self;
    SymbolTable *table; /* where it is declared */
    SymbolTable *inner; /* of a namespace */
    Symbol *previous;   /* of the same name in that table */
    Symbol *function;   /* that a local belongs to */
    Symbol *buffer;     /* the uniform that a GLSL buffer block is; `foreign` starts at its brace */
    Symbol *declared_with; /* the first name of its foreign declaration, unless it is that */
    /* Places among the part's declarations. Code sees what is declared up to where it is defined.
     */
    size_t declared, defined;
    Str group;     /* the name of the cbuffer or uniform block that it is in */
    Diags *faults; /* of its declaration, held back until something uses it */

    Span source;  /* a body in braces, an initialiser, or a parameter's default */
    Span foreign; /* the whole declaration, when it is GLSL */
    Expr *value;  /* of the initialiser or default */

    Symbols parameters; /* a method's first is `this` */
    Stmt *body;
    uint32_t group_size[3]; /* from [numthreads]; else 0 */
    bool is_method;
    bool has_effects; /* a call can change a static or a uniform's copy, or discard */

    bool is_loop_variable; /* its name may be declared again */
    bool is_written;       /* a parameter */
    bool is_compared;      /* a texture parameter that is read with a comparison */
    /* How often a texture parameter is used as a value, and not just read or passed on to be read.
     */
    int loose_uses;
};

/* Gives what a name means that the part does not declare, or NULL. `outer` is what the outer part
 * has of that name, or NULL. */
typedef Symbol *(*Supplier)(void *context, Part *part, const Token *name, Symbol *outer);

struct Part {
    Arena *arena;
    Diags *diags;
    SymbolTable globals;
    Symbols all; /* in source order, with those in namespaces and structs */
    Part *outer;
    Part *users; /* where tokens marked `users` are looked up */
    Supplier supplier;
    void (*list_supplied)(const void *context, Arena *arena, Names *names);
    void *context;
    Pos pos;               /* where to report a fault in matgen's own text */
    bool has_own_samplers; /* else every texture is read through the one that it is bound with */
    struct Formulas *formulas;
};

static inline bool symbol_is_foreign(const Symbol *symbol)
{
    return symbol->foreign.count != 0;
}

/* Whether operand `index` is a texture that is wanted as itself. Anywhere else a texture is a
 * value, which GLSL does not have, and there a number stands for it. */
static inline bool expr_takes_texture(const Expr *expr, size_t index)
{
    if (expr->operands[index]->type.kind != TYPE_TEXTURE)
        return false;
    if (expr->kind == EXPR_CALL)
        return !expr->symbol->parameters.items[index]->loose_uses;
    return expr->kind == EXPR_OPERATION && index == 0;
}

static inline bool expr_is_texel(const Expr *expr)
{
    return expr->kind == EXPR_OPERATION && expr->operation->flags & OP_TEXEL;
}

/* The uniform that a texture is, or is an element of; else NULL. */
static inline Symbol *expr_uniform_texture(const Expr *expr)
{
    expr = expr->kind == EXPR_INDEX ? expr->operands[0] : expr;
    return expr->kind == EXPR_VARIABLE && expr->symbol->kind == SYMBOL_UNIFORM ? expr->symbol
                                                                               : NULL;
}

/* The variable that a place is a part of; else NULL. */
static inline Symbol *expr_root(const Expr *expr)
{
    while ((expr->kind >= EXPR_MEMBER && expr->kind <= EXPR_CONVERT) || expr_is_texel(expr))
        expr = expr->operands[0];
    return expr->kind == EXPR_VARIABLE ? expr->symbol : NULL;
}

#endif
