// The vertex attributes, as in interface/attribute.c: location, semantic, type, name.

#define MG_ATTRIBUTES(X)                       \
    X(0, POSITION, float4, mg_position)        \
    X(1, NORMAL, float3, mg_normal)            \
    X(2, TANGENT, float4, mg_tangent)          \
    X(3, COLOR, float4, mg_color)              \
    X(4, TEXCOORD0, float4, mg_texcoord0)      \
    X(5, TEXCOORD1, float4, mg_texcoord1)      \
    X(6, TEXCOORD2, float4, mg_texcoord2)      \
    X(7, TEXCOORD3, float4, mg_texcoord3)      \
    X(8, BLENDINDICES, uint4, mg_bone_indices) \
    X(9, BLENDWEIGHT, float4, mg_bone_weights) \
    X(10, TEXCOORD4, float4, mg_texcoord4)     \
    X(11, TEXCOORD5, float4, mg_texcoord5)     \
    X(12, TEXCOORD6, float4, mg_texcoord6)     \
    X(13, TEXCOORD7, float4, mg_texcoord7)
