/* A binding layout: how an engine wants resources numbered, shaped and named. It is all data, from
 * a file; docs/bindings.md describes the keys. */
#ifndef MATGEN_INTERFACE_BINDING_LAYOUT_H
#define MATGEN_INTERFACE_BINDING_LAYOUT_H

#include "interface/derivation.h"
#include "interface/resources.h"

#define BINDING_STAGES "vertex fragment compute"
enum { BINDING_STAGE_COUNT = 3, NO_SLOT = -1, SLOT_LIMIT = 256 };
_Static_assert((int)STAGE_COUNT <= (int)BINDING_STAGE_COUNT, "layouts lack a stage");

/* A number that can depend on the stage and on the rate of change. */
typedef struct {
    unsigned at[BINDING_STAGE_COUNT][RATE_COUNT];
} NumberTable;

typedef enum { NUMBER_BY_SLOT, NUMBER_BY_INDEX, NUMBER_BY_ID } Numbering;
#define NUMBERINGS "slot index id"

/* Where the shaders of one family of targets have a kind of resource. */
typedef struct {
    NumberTable set, first;
    Numbering by;
    unsigned after; /* a bit for each kind whose resources in the module come first */
} PlaceRule;

typedef enum { COUNTING_FIXED, COUNTING_MODULE, COUNTING_VARIANT } Counting;
#define COUNTINGS "fixed module variant"

typedef struct {
    Counting counting;
    unsigned limit;
    ResourceKind range; /* the kind whose slots, counting and limit it has: mostly itself */
    unsigned stages;    /* a bit for each that can have it */
    bool globals_last;  /* the project's take fixed slots from the last one down */
    PlaceRule on[FAMILY_COUNT];
} KindRule;

/* What the layout says of one block, uniform, texture or attribute. Zero says nothing. */
typedef struct {
    const char *name;
    Pos pos;
    bool has_slot, has_set;
    bool slot_is_users;   /* no preset gave it */
    unsigned has_binding; /* a bit for each family */
    unsigned slot, set, binding[FAMILY_COUNT];
    const char *shader_name;
    const char *host;   /* the block that a block is merged into */
    uint32_t max_count; /* of each array in a block */
    Derivation derived;
} NameRule;

typedef struct {
    const char *name;
    Hash hash;
    bool is_default; /* by its content */
    KindRule kinds[KIND_COUNT];
    VEC(NameRule) rules;
    bool separate_samplers;
    BlockForm opengl_blocks;
    const char *semantic; /* of every attribute, numbered by location; NULL for their own */
    bool float_attributes;
    bool bones_in_buffers;
    uint32_t block_bytes;
} BindingLayout;

const NameRule *binding_layout_rule(const BindingLayout *layout, const char *name); /* never NULL */

#endif
