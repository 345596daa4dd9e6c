/* The bind step's decisions: what the stages of a variant use, to slots, and to each target's sets
 * and bindings. compiler/bind.c carries them out. */
#ifndef MATGEN_INTERFACE_BIND_H
#define MATGEN_INTERFACE_BIND_H

#include "interface/bound.h"

typedef struct {
    unsigned set, binding;
} Place;

/* One thing that an engine binds for a module. */
typedef struct {
    ResourceKind kind;
    const BoundResource *resource; /* of a texture's own sampler: the texture */
    unsigned slot;
    uint32_t size;   /* of a block: as far as the module needs it */
    bool compares;   /* a texture or a sampler that the module reads with a comparison */
    bool write_only; /* an image that the module writes, and neither reads nor updates */
    Place on[FAMILY_COUNT];
} Binding;

/* A texture and a separate sampler that the module uses together. */
typedef struct {
    UsedResource used;
    size_t texture, sampler; /* indices of bindings */
} BindingPair;

typedef struct {
    Stage stage;
    VEC(Binding) bindings; /* by kind, then by id */
    VEC(BindingPair) pairs;
    unsigned counts[KIND_COUNT];
    Names passed_on; /* attributes of instances from which the next stage derives matrices */
} ModuleBinding;

typedef struct {
    DiagId id;           /* ID_NONE when all is well */
    const char *message; /* follows the variant's description */
} BindError;

/* `uses` has NULL for a stage that the variant lacks. Fills `modules` for the others. */
BindError bind_variant(Arena *arena, const BoundResources *bound, const Targets *targets,
                       const ModuleUse *const uses[STAGE_COUNT],
                       ModuleBinding modules[STAGE_COUNT]);

/* Whether the resource has one set and binding on these targets in every module, and which. */
bool bind_fixed_place(const BindingLayout *layout, const BoundResource *resource,
                      TargetFamily family, Place *place);

#endif
