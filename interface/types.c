#include "interface/types.h"

const ValueType VALUE_TYPES[] = {
    {"float", {"float", "float"}, SCALAR_FLOAT, 1, 1, false},
    {"vec2", {"float2", "vec2"}, SCALAR_FLOAT, 2, 1, false},
    {"vec3", {"float3", "vec3"}, SCALAR_FLOAT, 3, 1, false},
    {"vec4", {"float4", "vec4"}, SCALAR_FLOAT, 4, 1, false},
    {"color", {"float4", "vec4"}, SCALAR_FLOAT, 4, 1, false},
    {"int", {"int", "int"}, SCALAR_INT, 1, 1, false},
    {"ivec2", {"int2", "ivec2"}, SCALAR_INT, 2, 1, true},
    {"ivec3", {"int3", "ivec3"}, SCALAR_INT, 3, 1, true},
    {"ivec4", {"int4", "ivec4"}, SCALAR_INT, 4, 1, true},
    {"uint", {"uint", "uint"}, SCALAR_UINT, 1, 1, false},
    {"uvec2", {"uint2", "uvec2"}, SCALAR_UINT, 2, 1, true},
    {"uvec3", {"uint3", "uvec3"}, SCALAR_UINT, 3, 1, true},
    {"uvec4", {"uint4", "uvec4"}, SCALAR_UINT, 4, 1, true},
    {"bool", {"bool", "bool"}, SCALAR_BOOL, 1, 1, false},
    {"bvec2", {"bool2", "bvec2"}, SCALAR_BOOL, 2, 1, true},
    {"bvec3", {"bool3", "bvec3"}, SCALAR_BOOL, 3, 1, true},
    {"bvec4", {"bool4", "bvec4"}, SCALAR_BOOL, 4, 1, true},
    {"mat2", {"float2x2", "mat2"}, SCALAR_FLOAT, 2, 2, true},
    {"mat3", {"float3x3", "mat3"}, SCALAR_FLOAT, 3, 3, false},
    {"mat4", {"float4x4", "mat4"}, SCALAR_FLOAT, 4, 4, false},
    {"mat2x3", {"float3x2", "mat2x3"}, SCALAR_FLOAT, 3, 2, true},
    {"mat2x4", {"float4x2", "mat2x4"}, SCALAR_FLOAT, 4, 2, true},
    {"mat3x2", {"float2x3", "mat3x2"}, SCALAR_FLOAT, 2, 3, true},
    {"mat3x4", {"float4x3", "mat3x4"}, SCALAR_FLOAT, 4, 3, true},
    {"mat4x2", {"float2x4", "mat4x2"}, SCALAR_FLOAT, 2, 4, true},
    {"mat4x3", {"float3x4", "mat4x3"}, SCALAR_FLOAT, 3, 4, true},
    {"texture2d", {"Texture2D", "sampler2D"}, SCALAR_TEXTURE, 0, 0, false},
    {"texture3d", {"Texture3D", "sampler3D"}, SCALAR_TEXTURE, 0, 0, false},
    {"texture2d_array", {"Texture2DArray", "sampler2DArray"}, SCALAR_TEXTURE, 0, 0, false},
    {"cubemap", {"TextureCube", "samplerCube"}, SCALAR_TEXTURE, 0, 0, false},
    {"shadow2d", {"Texture2D", "sampler2DShadow"}, SCALAR_TEXTURE, 0, 0, true},
    {0},
};

const ValueType *type_named(const char *name)
{
    for (const ValueType *type = VALUE_TYPES; type->name; type++)
        if (text_equal_fold(type->name, name))
            return type;
    return NULL;
}

const ValueType *type_spelt(Language language, Str spelling)
{
    for (const ValueType *type = VALUE_TYPES; type->name; type++)
        if (str_is(spelling, type->spelling[language]))
            return type;
    return NULL;
}

const ValueType *type_shaped(ScalarKind scalar, int rows, int columns)
{
    for (const ValueType *type = VALUE_TYPES; type->name; type++)
        if (type->scalar == scalar && type->rows == rows && type->columns == columns)
            return type;
    return NULL;
}
