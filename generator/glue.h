/* Glue is the macros through which the templates in generator/shaders/ call the user's code. They
 * are HLSL, whatever the user writes. This file has what surface programs and hand-written passes
 * share. */
#ifndef MATGEN_GENERATOR_GLUE_H
#define MATGEN_GENERATOR_GLUE_H

#include "generator/code.h"

/* Varyings are numbered before the unused ones are pruned. The first few are the templates'. */
enum { LINK_FIRST_FREE = 12, LINK_LIMIT = 64 };

/* A scalar or vector inside a variable of the user's. */
typedef struct {
    const char *path; /* an expression */
    const ValueType *type;
    const Field *field;  /* the innermost member or parameter */
    int part;            /* among that field's leaves: a matrix has one per row */
    unsigned qualifiers; /* of the field, and of those around it */
} Leaf;

typedef VEC(Leaf) Leaves;

/* A varying of the user's. */
typedef struct {
    const char *name; /* of the variable that holds it in both stages */
    const ValueType *type;
    unsigned qualifiers;
} Link;

typedef struct {
    Arena *arena;
    Diags *diags;
    const MaterialCode *code;
    const Unit *unit;
    Part *template;
    Tokens macros; /* #define lines */
    VEC(Link *) links;
    /* What each render target holds, when that is not floats. */
    const ValueType *targets[PASS_MAX_OUTPUTS];
} Glue;

/* An error in the macro's expansion is reported at `pos`. */
void glue_define(Glue *glue, Pos pos, const char *name, const char *body);
/* The function that `name` refers to, or NULL after a diagnostic. */
const Symbol *glue_function(Glue *glue, NameRef name, const char *role);
/* A name for the type, whatever language and namespace it is of. */
const char *glue_type(Glue *glue, Type type);

Leaves glue_leaves(Glue *glue, const Field *field, const char *path);
const char *glue_zero(Glue *glue, const Field *field, const char *path); /* statements */
/* An expression of type `to`: extra components are cut, and missing ones are those of (0, 0, 0, 1).
 */
const char *glue_convert(Glue *glue, const char *expression, const ValueType *from,
                         const ValueType *to);
Link *glue_link(Glue *glue, const Leaf *leaf);
/* Whether the leaf has the semantic, in any letter case. A matrix's rows count on from its index.
 */
bool leaf_has_semantic(const Leaf *leaf, const char *names, unsigned index);
unsigned semantic_cut_index(Str *semantic);                       /* leaves its stem */
int leaf_attribute(const Resources *interface, const Leaf *leaf); /* that feeds it, or -1 */
/* Statements that fill `path` from the vertex attributes, and that write it back to them. */
void glue_attributes(Glue *glue, const Field *field, const char *path, Buf *read, Buf *write_back);

/* What a VFACE or an SV_IsFrontFace leaf receives. NULL for any other, unless `as_vface`. */
const char *glue_facing(Glue *glue, const Leaf *leaf, bool as_vface);
/* SV_POSITION in a fragment stage. Its w is as each language has it. */
const char *glue_frag_coord(const Glue *glue);
/* Defines the lists of varyings and of `target_count` render targets. The links from
 * `first_of_pass` on are those of the pass's own file. */
void glue_interface(Glue *glue, unsigned target_count, size_t first_of_pass);

/* `tangent_normal`: the surface function writes Normal. */
void glue_surface(Glue *glue, bool tangent_normal);
/* Gives the number of render targets that the pass writes. */
unsigned glue_hand_written(Glue *glue);
void glue_compute(Glue *glue);
/* Whether it is GLSL's `layout(local_size_x = N) in;`. */
bool declares_group_size(const Symbol *symbol);
/* The same for any two functions: defines PREFIX_VERTEX, unless that is NULL, and PREFIX_FRAGMENT.
 */
unsigned glue_stages(Glue *glue, const Symbol *vertex, const Symbol *fragment, const char *prefix);

/* Adds an attribute for each input of the engine's vertex function that none feeds yet. */
void glue_declare_attributes(Glue *glue, const Symbol *function, Resources *interface);
void glue_mesh(Glue *glue, const Symbol *project_vertex);                /* which may be NULL */
void glue_pass(Glue *glue, const Source *source, unsigned target_count); /* once that is read */

#endif
