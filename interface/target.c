#include "interface/target.h"

enum {
    GL_3_3 = FEATURE_MULTISAMPLED | FEATURE_NOPERSPECTIVE | FEATURE_CLIP_DISTANCE |
             FEATURE_POINT_SIZE | FEATURE_PRIMITIVE_ID,
    GL_4_0 = GL_3_3 | FEATURE_GATHER_ANYWHERE | FEATURE_GATHER | FEATURE_LEVEL_OF_DETAIL |
             FEATURE_SAMPLE_SHADING | FEATURE_PRECISE | FEATURE_BIT_FUNCTIONS |
             FEATURE_PACK_UNORM16 | FEATURE_CUBE_ARRAYS,
    ES_3_0 = FEATURE_POINT_SIZE | FEATURE_PACK_UNORM16 | FEATURE_PACK_HALF,
    ES_3_1 = ES_3_0 | FEATURE_GATHER | FEATURE_BIT_FUNCTIONS | FEATURE_MULTISAMPLED |
             FEATURE_COMPUTE | FEATURE_STORAGE | FEATURE_BUFFER_LENGTH,
    EVERYTHING = GL_4_0 | ES_3_1 | FEATURE_DERIVATIVE_CONTROL | FEATURE_DEPTH_BOUND |
                 FEATURE_CULL_DISTANCE | FEATURE_MORE_FORMATS | FEATURE_UPDATES_IMAGES |
                 FEATURE_IMAGE_ATOMICS,
    DIRECT3D = EVERYTHING & ~FEATURE_POINT_SIZE,
    METAL_2_1 = EVERYTHING & ~(FEATURE_CULL_DISTANCE | FEATURE_PRIMITIVE_ID |
                               FEATURE_IMAGE_ATOMICS | FEATURE_BUFFER_LENGTH),
};

/* clang-format off */
#define GL(set, form) {set, .halves = (form), .opengl = true, .banks = "bt iuiu ", .entry_point = "main"}
#define D3D(model, spaces) {DIRECT3D, .register_spaces = (spaces), .sampler_prefix = "_", \
                            .halves = HALVES_AS_TYPES, \
                            .sampler_suffix = "_sampler", .entry_point = "main", .profile = (model), \
                            .banks = "btsttuu "}
#define METAL {METAL_2_1, .vertex_buffers = true, .names_instances = true, .sampler_prefix = "", \
               .sampler_suffix = "Smplr", .banks = "btstbtb ", .entry_point = "main0", \
               .halves = HALVES_AS_TYPES}
#define VULKAN {EVERYTHING, .binary = true, .descriptor_sets = true, .banks = "ddddddd ", \
                .entry_point = "main"}
/* clang-format on */

const Target TARGETS[TARGET_COUNT] = {
    {"glsl330", NULL, "glsl", FAMILY_GLSL, 330, false, GL(GL_3_3, HALVES_NONE)},
    {"glsl410", "glsl", "glsl", FAMILY_GLSL, 410, false, GL(GL_4_0, HALVES_NONE)},
    {"glsl450", NULL, "glsl", FAMILY_GLSL, 450, false, GL(EVERYTHING, HALVES_NONE)},
    {"essl300", "essl", "essl", FAMILY_ESSL, 300, false, GL(ES_3_0, HALVES_QUALIFIED)},
    {"essl310", NULL, "essl", FAMILY_ESSL, 310, false, GL(ES_3_1, HALVES_QUALIFIED)},
    {"hlsl50", "hlsl", "hlsl", FAMILY_HLSL, 50, false, D3D("5_0", false)},
    {"hlsl60", NULL, "hlsl", FAMILY_HLSL, 60, false, D3D("6_0", true)},
    {"msl21", "msl", "metal", FAMILY_MSL, 20100, false, METAL},
    {"msl21-ios", NULL, "metal", FAMILY_MSL, 20100, true, METAL},
    {"spirv", NULL, "spv", FAMILY_SPIRV, 100, false, VULKAN},
};
