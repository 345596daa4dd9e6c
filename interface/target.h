/* The shading languages and versions that matgen writes, and what each can do. Code asks `family`
 * and `can`; it never tests a name or a version. */
#ifndef MATGEN_INTERFACE_TARGET_H
#define MATGEN_INTERFACE_TARGET_H

#include "interface/stage.h"

typedef enum {
    FAMILY_GLSL,
    FAMILY_ESSL,
    FAMILY_HLSL,
    FAMILY_MSL,
    FAMILY_SPIRV,
    FAMILY_COUNT
} TargetFamily;

/* How OpenGL gets a block: as it is, as one array of vectors, or as a uniform for each member. */
typedef enum { FORM_BLOCK, FORM_ARRAY, FORM_UNIFORMS } BlockForm;
#define BLOCK_FORMS "blocks arrays uniforms"

/* How its text says that a float may have 16 bits. */
typedef enum { HALVES_NONE, HALVES_QUALIFIED, HALVES_AS_TYPES } HalfForm;

/* What only some targets have. */
typedef enum {
    FEATURE_BIT_FUNCTIONS = 1 << 0, /* also frexp, ldexp and the packing of four bytes */
    FEATURE_PACK_UNORM16 = 1 << 1,
    FEATURE_PACK_HALF = 1 << 2, /* also signed 16-bit numbers */
    FEATURE_COMPUTE = 1 << 3,
    FEATURE_STORAGE = 1 << 4, /* buffers and images */
    FEATURE_CUBE_ARRAYS = 1 << 5,
    FEATURE_MULTISAMPLED = 1 << 6,
    FEATURE_MORE_FORMATS = 1 << 7,   /* of images, than OpenGL ES has */
    FEATURE_UPDATES_IMAGES = 1 << 8, /* reads and writes one image, whatever its format */
    FEATURE_IMAGE_ATOMICS = 1 << 9,
    FEATURE_BUFFER_LENGTH = 1 << 10,
    FEATURE_GATHER = 1 << 11,
    FEATURE_LEVEL_OF_DETAIL = 1 << 12,
    FEATURE_DERIVATIVE_CONTROL = 1 << 13,
    FEATURE_NOPERSPECTIVE = 1 << 14,
    FEATURE_SAMPLE_SHADING = 1 << 15,
    FEATURE_PRECISE = 1 << 16,
    FEATURE_CLIP_DISTANCE = 1 << 17,
    FEATURE_CULL_DISTANCE = 1 << 18,
    FEATURE_POINT_SIZE = 1 << 19,
    FEATURE_PRIMITIVE_ID = 1 << 20,
    FEATURE_GATHER_ANYWHERE = 1 << 21, /* at an offset that is no constant */
    FEATURE_DEPTH_BOUND = 1 << 22,     /* a promise that depth only falls, or only rises */
} Feature;

typedef struct {
    unsigned features;
    bool binary;          /* a module is the SPIR-V itself: no text, and no cross-compiling */
    bool opengl;          /* a GL driver takes it */
    bool descriptor_sets; /* a texture's slot is its binding in a set */
    bool register_spaces;
    HalfForm halves;
    bool vertex_buffers;  /* attributes come from buffers, whose slots the blocks share */
    bool names_instances; /* a block goes by the name of its variable, not of its type */
    /* The sampler of the texture T is called PREFIX T SUFFIX. NULL where the two are one. */
    const char *sampler_prefix, *sampler_suffix;
    /* A letter for each kind of resource: those with the same one are numbered together. */
    const char *banks;
    const char *entry_point;
    const char *profile; /* "5_0", with which a Direct3D profile ends; else NULL */
} TargetAbilities;

typedef struct {
    const char *name, *short_name, *extension;
    TargetFamily family;
    unsigned version; /* for the cross-compiler */
    bool ios;
    TargetAbilities can;
} Target;

/* Whether a late keyword is set by a #define, and so is gone from the target's bytecode. */
static inline bool target_defines_constants(const Target *target)
{
    return target->family != FAMILY_SPIRV && target->family != FAMILY_MSL;
}

enum { TARGET_COUNT = 10 };
extern const Target TARGETS[TARGET_COUNT];

typedef VEC(const Target *) Targets;

#endif
