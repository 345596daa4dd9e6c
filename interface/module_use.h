/* What the specialiser found that a module uses. */
#ifndef MATGEN_INTERFACE_MODULE_USE_H
#define MATGEN_INTERFACE_MODULE_USE_H

#include "base/arena.h"

enum { RESOURCE_LIMIT = 256 }; /* of ids */
enum { USED_MEMBER_LIMIT = 32 };
enum { CONSTANT_LIMIT = 64 }; /* of the keywords that a stage tests with `if` */

enum {
    ACCESS_READS = 1, /* these three are of an image */
    ACCESS_WRITES = 2,
    ACCESS_ATOMIC = 4,
    ACCESS_LENGTH = 8,     /* a buffer is asked for it */
    ACCESS_READ_ONLY = 16, /* a buffer or an image is declared so */
    ACCESS_COMPARES = 32,  /* a texture is read with a comparison */
};

typedef struct {
    uint32_t id;
    uint32_t
        sampler; /* that a texture is read through; `id` again for its own, or for no texture */
    uint32_t access;
    uint32_t members; /* of a block: a bit for each of the first USED_MEMBER_LIMIT */
} UsedResource;

/* Each mask has a bit for a location. */
typedef struct {
    VEC(UsedResource) resources; /* sorted; a texture is there once for each of its samplers */
    uint64_t varyings;      /* as numbered in the source; the module has them renumbered from 0 */
    uint64_t half_varyings; /* of a fragment stage: those that it reads only into halves */
    uint32_t attributes;    /* of a vertex stage */
    uint32_t targets;       /* of a fragment stage */
    uint32_t instructions;  /* in function bodies */
    uint32_t group_size[3]; /* of a compute stage */
    bool discards, writes_depth;
} ModuleUse;

#endif
