/* One material on its way through the compiler. */
#ifndef MATGEN_SCHEDULE_JOB_H
#define MATGEN_SCHEDULE_JOB_H

#include "cache/cache.h"
#include "cache/module_key.h"
#include "generator/stage.h"
#include "interface/bind.h"
#include "interface/reflection.h"
#include "project/workspace.h"
#include "schedule/drafter.h"

/* How a stage is bound. The modules of a job that are bound alike share one. */
typedef struct {
    ModuleBinding binding;
    Str recipe; /* saved */
    Hash hash;  /* of the recipe and the slots */
} StageBinding;

/* One compiled and bound stage. Its text for a target is in the cache, under module_file_key. */
typedef struct {
    Hash id;
    Stage stage;
    ModuleUse use;
    const StageBinding *bound;
    ModuleFile *files; /* in the order of the project's targets */
    int index;         /* in the material's list; -1 until job_list_modules */
    Names constants;
    unsigned lacks; /* a bit for each of TARGETS that it is not for */
} ShaderModule;

static inline bool module_is_for(const ShaderModule *module, const Target *target)
{
    return !(module->lacks >> target_index(target) & 1);
}

typedef struct {
    ReflectedReads names;
    int number; /* in the material's list, from 1; 0 until it is listed */
} VariantReads;

typedef struct {
    const PlannedPass *pass;
    Mask keywords;
    ShaderModule *modules[STAGE_COUNT]; /* of its stages, unless another shard has the variant */
    bool dealt_by_module;
    /* Where the project has `late`: */
    ShaderModule *specialised[STAGE_COUNT]; /* for the targets that `modules` lack, if any */
    VariantReads *reads;
} Variant;

typedef VEC(ShaderModule *) ShaderModules;

/* How much of a material this process builds. See schedule/shard.h. */
typedef struct {
    enum { SHARE_ALL, SHARE_NONE, SHARE_SOME } kind;
    size_t index, count; /* of the shard, from 0 */
    size_t turn;         /* differs between materials, so that odd pieces go round */
    Count largest_piece; /* in variants */
} Share;

typedef enum { VARIANTS_ALL, VARIANTS_COVER, VARIANTS_NONE } VariantChoice;

typedef struct {
    Arena *arena;
    Diags *diags; /* its own, until job_report */
    const WorkItem *item;
    VariantChoice choice;
    VEC(Variant) variants;  /* those to compile, pass by pass */
    size_t listed_variants; /* how many job_list_variants gave */
    Share share;
    void *owner;

    MaterialCode *code;
    Drafter *drafter;            /* whose generator the code has; or NULL */
    const BoundResources *bound; /* NULL until job_bound */
    Map bindings;                /* by what the stages of a variant use: a StageBinding for each */
    Map modules;                 /* by id */
    Map normal_space;            /* by unit: present when its surface function writes Normal */
    Map readable;                /* by the hash of a stage's text: its HLSL */
    Map solutions;               /* by pass, for late keywords */
    Map reads;                   /* of its variants */
    size_t next_variant, open_batches;
    /* One for each batch. Those up to the first with an error count, whichever finished first. */
    VEC(Diags *) batch_diags;
    size_t first_failure;                 /* SIZE_MAX while there is none */
    CacheKeys parts;                      /* the entries that it used */
    const MaterialReflection *reflection; /* set by record_store */
} MaterialJob;

MaterialJob *job_create(const WorkItem *item, VariantChoice choice);
void job_list_variants(MaterialJob *job); /* those of its choice; a cache hit needs none */
void job_destroy(MaterialJob *job);
/* Passes its diagnostics on. True when there was no error. */
bool job_report(const MaterialJob *job, Diags *diags);

const BoundResources *job_bound(MaterialJob *job, const Project *project); /* once it has `code` */

/* These are for a job that has compiled. */
ShaderModules job_list_modules(MaterialJob *job); /* by first use, the `specialised` last */
/* The stage as one file in the language of the user's code, which glslc compiles. */
Str job_stage_file(MaterialJob *job, Arena *arena, const Variant *variant, Stage stage);

/* "pass P of 'M' with A B" */
const char *job_describe(const MaterialJob *job, const Variant *variant);

#endif
