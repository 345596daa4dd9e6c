/* One material on its way through the compiler. */
#ifndef MATGEN_PIPELINE_JOB_H
#define MATGEN_PIPELINE_JOB_H

#include "compiler/specialise.h"
#include "generator/stage.h"
#include "pipeline/workspace.h"

typedef struct {
    Hash hash; /* of the content, and so the file's name */
    uint32_t size;
} ModuleFile;

/* One compiled stage. Its text for a target is in the cache, under module_file_key. */
typedef struct {
    Hash spirv;
    Stage stage;
    Reflection reflection;
    ModuleFile *files; /* in the order of the project's targets */
    int index;         /* in the material's list; -1 until job_list_modules */
    bool crossed;      /* some batch has seen to `files` */
} ShaderModule;

typedef struct {
    const PlannedPass *pass;
    Mask keywords;
    ShaderModule *modules[STAGE_COUNT];
} Variant;

typedef VEC(ShaderModule *) ShaderModules;

typedef struct {
    Arena *arena;
    Diags *diags; /* its own, until job_report */
    const WorkItem *item;
    VEC(Variant) variants; /* those to compile, pass by pass */
    void *owner;

    MaterialCode *code;
    Map modules;      /* by the hash of the SPIR-V */
    Map normal_space; /* by unit: present when its surface function writes Normal */
    size_t next_variant, open_batches;
} MaterialJob;

typedef enum { VARIANTS_ALL, VARIANTS_COVER, VARIANTS_NONE } VariantChoice;

MaterialJob *job_create(const WorkItem *item, VariantChoice choice);
void job_destroy(MaterialJob *job);
/* Passes its diagnostics on. True when there was no error. */
bool job_report(const MaterialJob *job, Diags *diags);

/* These two are for a job that has compiled. */
ShaderModules job_list_modules(MaterialJob *job); /* in order of first use */
StageSource *job_stage_source(MaterialJob *job, Arena *arena, const Variant *variant, Stage stage);

/* "pass P of 'M' with A B" */
const char *job_describe(const MaterialJob *job, const Variant *variant);
Hash module_file_key(Hash spirv, const Target *target);
const char *module_file_path(Arena *arena, const ModuleFile *file, Stage stage,
                             const Target *target);

#endif
