#include "interface/attribute.h"

const Attribute ATTRIBUTES[ATTRIBUTE_COUNT] = {
    {"position", "POSITION", 0, "vec4", "vertex position pos", 0},
    {"normal", "NORMAL", 0, "vec3", "normal", 0},
    {"tangent", "TANGENT", 0, "vec4", "tangent", 0},
    {"color", "COLOR", 0, "vec4", "color", 0},
    {"texcoord0", "TEXCOORD", 0, "vec4", "texcoord texcoord0 uv uv0", 0},
    {"texcoord1", "TEXCOORD", 1, "vec4", "texcoord1 uv1", 0},
    {"texcoord2", "TEXCOORD", 2, "vec4", "texcoord2 uv2", 0},
    {"texcoord3", "TEXCOORD", 3, "vec4", "texcoord3 uv3", 0},
    {"bone_indices", "BLENDINDICES", 0, "uvec4", "boneIndices bone_indices", 0},
    {"bone_weights", "BLENDWEIGHT", 0, "vec4", "boneWeights bone_weights", 0},
    {"texcoord4", "TEXCOORD", 4, "vec4", "texcoord4 uv4", 0},
    {"texcoord5", "TEXCOORD", 5, "vec4", "texcoord5 uv5", 0},
    {"texcoord6", "TEXCOORD", 6, "vec4", "texcoord6 uv6", 0},
    {"texcoord7", "TEXCOORD", 7, "vec4", "texcoord7 uv7", 0},
};
