/* The stages of a pipeline, in the order in which they run; then compute. */
#ifndef MATGEN_INTERFACE_STAGE_H
#define MATGEN_INTERFACE_STAGE_H

#include "base/str.h"

typedef enum { STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COMPUTE, STAGE_COUNT } Stage;

typedef struct {
    const char *name;        /* "vertex": in reflection, and the key that names a pass's function */
    const char *extension;   /* "vert" */
    const char *profile;     /* "vs", with which a Direct3D profile starts */
    const char *macro;       /* defined in its generated source */
    uint8_t execution_model; /* SPIR-V's number for it */
    bool reads_attributes;   /* its inputs are a mesh's attributes, not varyings */
    bool writes_targets;     /* its outputs are render targets, not varyings */
    bool has_groups;         /* it runs alone, in groups of threads */
    Stage next;              /* the one that reads its varyings, or STAGE_COUNT */
} StageInfo;

/* What Direct3D takes: the threads of a group, and of those the number along z. */
enum { GROUP_MAX_THREADS = 1024, GROUP_MAX_DEPTH = 64 };

extern const StageInfo STAGES[STAGE_COUNT];

/* By name or by extension, whatever the letter case. STAGE_COUNT when there is none. */
Stage stage_named(const char *name);
Stage stage_with_model(unsigned execution_model);
/* Why a group cannot have that size, to follow its subject; or NULL. */
const char *group_size_fault(Arena *arena, const uint32_t size[3]);

static inline const char *stage_name(Stage stage)
{
    return STAGES[stage].name;
}

static inline const char *stage_extension(Stage stage)
{
    return STAGES[stage].extension;
}

#endif
