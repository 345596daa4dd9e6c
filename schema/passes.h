/* Pass definitions, from schema/passes.yaml and then from a project's `pass_files`. */
#ifndef MATGEN_SCHEMA_PASSES_H
#define MATGEN_SCHEMA_PASSES_H

#include "interface/features.h"
#include "schema/options.h"
#include "schema/state.h"

/* What a pass is for. It decides the render state, and which of the material's reaches it. */
typedef enum {
    ROLE_BASE,
    ROLE_ADDITIVE,
    ROLE_GBUFFER,
    ROLE_RESOLVE,
    ROLE_SHADOW,
    ROLE_DEPTH,
    ROLE_META,
    ROLE_MOTION
} PassRole;
#define PASS_ROLES "base additive gbuffer resolve shadow depth meta motion"

/* What a material must offer to have a pass. Bit indices. */
typedef enum {
    NEED_OPAQUE,
    NEED_LIGHTING,
    NEED_DEFERRED,
    NEED_PREPASS,
    NEED_CASTER,
    NEED_COUNT
} PassNeed;
#define PASS_NEEDS "opaque lighting deferred_lighting prepass_lighting caster"

enum { PASS_MAX_OUTPUTS = 8 };

typedef struct {
    const char *name;
    Nodes include; /* names of other groups */
    KeywordList keywords;
    Rules rules;
} KeywordGroup;

typedef struct {
    const char *name, *path; /* `path` may be NULL */
    PassRole role;
    bool by_default;
    unsigned needs;
    const Source *source; /* defines mg_fragment */
    Names defines;        /* switches that are always on in this pass */
    Names outputs;        /* its render targets */
    KeywordGroup own;
    const Node *unlit; /* groups that stand in for `own` in an Unlit material */
    const Node *with;  /* option name to the groups that it adds */
    State state;
} PassDef;

typedef struct {
    const char *option, *path;
    Names remove;
    unsigned except_roles, drop_roles;
} OptionEffect;

typedef struct {
    VEC(PassDef) passes;
    VEC(KeywordGroup) groups;
    VEC(OptionEffect) effects;
    const Keywords *keywords; /* the built-in ones, with which each material's begin */
    unsigned features;        /* the project's, and those that its passes imply */
} PassTable;

/* A flag of the preview's, which can draw any pass of a project that does not list its own. */
#define EVERY_PASS_KEY "every_pass"

/* Reads the project's `pass_files` and `features`. Later files replace the entries of the same
 * name. `listed` is the project's `passes` before --pass, which must not change the interface. */
PassTable pass_table_read(Reader *reader, const Node *project, const Node *listed);
const PassDef *pass_table_find(const PassTable *table, const char *name);
const KeywordGroup *pass_table_group(const PassTable *table, const char *name);
Names pass_table_names(Arena *arena, const PassTable *table);

#endif
