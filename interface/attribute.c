#include "interface/attribute.h"

const Attribute ATTRIBUTES[ATTRIBUTE_COUNT] = {
    {"position", "POSITION", 0, "vec4", "vertex position pos"},
    {"normal", "NORMAL", 0, "vec3", "normal"},
    {"tangent", "TANGENT", 0, "vec4", "tangent"},
    {"color", "COLOR", 0, "vec4", "color"},
    {"texcoord0", "TEXCOORD", 0, "vec4", "texcoord texcoord0 uv uv0"},
    {"texcoord1", "TEXCOORD", 1, "vec4", "texcoord1 uv1"},
    {"texcoord2", "TEXCOORD", 2, "vec4", "texcoord2 uv2"},
    {"texcoord3", "TEXCOORD", 3, "vec4", "texcoord3 uv3"},
    {"bone_indices", "BLENDINDICES", 0, "uvec4", "boneIndices bone_indices"},
    {"bone_weights", "BLENDWEIGHT", 0, "vec4", "boneWeights bone_weights"},
    {"texcoord4", "TEXCOORD", 4, "vec4", "texcoord4 uv4"},
    {"texcoord5", "TEXCOORD", 5, "vec4", "texcoord5 uv5"},
    {"texcoord6", "TEXCOORD", 6, "vec4", "texcoord6 uv6"},
    {"texcoord7", "TEXCOORD", 7, "vec4", "texcoord7 uv7"},
};
