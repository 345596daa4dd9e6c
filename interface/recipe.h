/* What the bind step does to one module, for every target. It is all that the compiler learns of a
 * binding layout, so it is what a module's files are keyed by, beside the SPIR-V. */
#ifndef MATGEN_INTERFACE_RECIPE_H
#define MATGEN_INTERFACE_RECIPE_H

#include "base/wire.h"
#include "interface/derivation.h"
#include "interface/module_use.h"
#include "interface/target.h"

/* The variables that the step adds have ids of their own, after those of resources. */
enum { FIRST_SAMPLER_VARIABLE = RESOURCE_LIMIT, FIRST_PAIR_VARIABLE = 2 * RESOURCE_LIMIT };
#define NO_BINDING UINT32_MAX

typedef struct {
    uint32_t id;
    uint32_t set[FAMILY_COUNT], binding[FAMILY_COUNT]; /* NO_BINDING leaves it to the engine */
    const char *name;                                  /* a new one for a texture, or NULL */
} RecipePlace;

typedef struct {
    uint32_t from_block, from_member;
    uint32_t scalar, rows, columns, count, offset, stride;
    const char *name;
    Derivation derived;
} RecipeMember;

/* A block that takes the place of those that its members are from. */
typedef struct {
    uint32_t id;
    uint32_t reshaped;     /* else only OpenGL's form changes it */
    uint32_t used_members; /* the module can do without those after them */
    uint32_t array_scalar, array_count;
    const char *name, *array_name;
    VEC(RecipeMember) members;
} RecipeBlock;

/* A texture with a sampler that the module reads it through. */
typedef struct {
    uint32_t texture, sampler; /* as in a UsedResource */
    uint32_t separate;         /* the sampler's variable, where samplers are separate */
    uint32_t combined;         /* else the variable that stands for both */
    const char *separate_name, *combined_name;
} RecipePair;

typedef struct {
    uint32_t from, location;
    uint32_t as_float;
    const char *name; /* NULL when only the semantic is to be set */
    const char *semantic;
} RecipeAttribute;

typedef struct {
    uint32_t opengl_blocks, separate_samplers;
    VEC(RecipePlace) places;
    VEC(RecipeBlock) blocks;
    VEC(RecipePair) pairs; /* none when each texture stays one with its own sampler */
    VEC(RecipeAttribute) attributes;
    Names passed_on; /* as in a ModuleBinding */
} Recipe;

Str recipe_save(Arena *arena, const Recipe *recipe);
Recipe recipe_load(Arena *arena, Str saved);

#endif
