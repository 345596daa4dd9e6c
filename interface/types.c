#include "interface/types.h"

#include "interface/target.h"

/* clang-format off */
#define NUMBER(name, hlsl, glsl, scalar, rows, columns, internal) \
    {name, {hlsl, glsl}, scalar, rows, columns, internal, STORAGE_NONE, 0}
#define TEXTURE(name, hlsl, glsl, features) {name, {hlsl, glsl}, SCALAR_TEXTURE, .needs = (features)}
/* Of floats, of ints and of uints. */
#define TEXTURES(name, hlsl, glsl, features) TEXTURE(name, hlsl, glsl, features), \
    TEXTURE("i" name, hlsl, "i" glsl, features), TEXTURE("u" name, hlsl, "u" glsl, features)
#define STORED(name, hlsl, glsl, kind) \
    {name, {hlsl, glsl}, SCALAR_TEXTURE, .storage = (kind), .needs = FEATURE_STORAGE}
/* clang-format on */

const ValueType VALUE_TYPES[] = {
    NUMBER("float", "float", "float", SCALAR_FLOAT, 1, 1, false),
    NUMBER("vec2", "float2", "vec2", SCALAR_FLOAT, 2, 1, false),
    NUMBER("vec3", "float3", "vec3", SCALAR_FLOAT, 3, 1, false),
    NUMBER("vec4", "float4", "vec4", SCALAR_FLOAT, 4, 1, false),
    NUMBER("color", "float4", "vec4", SCALAR_FLOAT, 4, 1, false),
    NUMBER("int", "int", "int", SCALAR_INT, 1, 1, false),
    NUMBER("ivec2", "int2", "ivec2", SCALAR_INT, 2, 1, true),
    NUMBER("ivec3", "int3", "ivec3", SCALAR_INT, 3, 1, true),
    NUMBER("ivec4", "int4", "ivec4", SCALAR_INT, 4, 1, true),
    NUMBER("uint", "uint", "uint", SCALAR_UINT, 1, 1, false),
    NUMBER("uvec2", "uint2", "uvec2", SCALAR_UINT, 2, 1, true),
    NUMBER("uvec3", "uint3", "uvec3", SCALAR_UINT, 3, 1, true),
    NUMBER("uvec4", "uint4", "uvec4", SCALAR_UINT, 4, 1, true),
    NUMBER("bool", "bool", "bool", SCALAR_BOOL, 1, 1, false),
    NUMBER("bvec2", "bool2", "bvec2", SCALAR_BOOL, 2, 1, true),
    NUMBER("bvec3", "bool3", "bvec3", SCALAR_BOOL, 3, 1, true),
    NUMBER("bvec4", "bool4", "bvec4", SCALAR_BOOL, 4, 1, true),
    NUMBER("mat2", "float2x2", "mat2", SCALAR_FLOAT, 2, 2, true),
    NUMBER("mat3", "float3x3", "mat3", SCALAR_FLOAT, 3, 3, false),
    NUMBER("mat4", "float4x4", "mat4", SCALAR_FLOAT, 4, 4, false),
    NUMBER("mat2x3", "float3x2", "mat2x3", SCALAR_FLOAT, 3, 2, true),
    NUMBER("mat2x4", "float4x2", "mat2x4", SCALAR_FLOAT, 4, 2, true),
    NUMBER("mat3x2", "float2x3", "mat3x2", SCALAR_FLOAT, 2, 3, true),
    NUMBER("mat3x4", "float4x3", "mat3x4", SCALAR_FLOAT, 4, 3, true),
    NUMBER("mat4x2", "float2x4", "mat4x2", SCALAR_FLOAT, 2, 4, true),
    NUMBER("mat4x3", "float3x4", "mat4x3", SCALAR_FLOAT, 3, 4, true),
    TEXTURES("texture2d", "Texture2D", "sampler2D", 0),
    TEXTURES("texture3d", "Texture3D", "sampler3D", 0),
    TEXTURES("texture2d_array", "Texture2DArray", "sampler2DArray", 0),
    TEXTURES("texture2d_ms", "Texture2DMS", "sampler2DMS", FEATURE_MULTISAMPLED),
    TEXTURES("cubemap", "TextureCube", "samplerCube", 0),
    TEXTURES("cubemap_array", "TextureCubeArray", "samplerCubeArray", FEATURE_CUBE_ARRAYS),
    TEXTURE("shadow2d", "Texture2D", "sampler2DShadow", 0),
    TEXTURE("shadow2d_array", "Texture2DArray", "sampler2DArrayShadow", 0),
    TEXTURE("shadow_cubemap", "TextureCube", "samplerCubeShadow", 0),
    TEXTURE("shadow_cubemap_array", "TextureCubeArray", "samplerCubeArrayShadow",
            FEATURE_CUBE_ARRAYS),
    STORED("image2d", "RWTexture2D", "image2D", STORAGE_IMAGE),
    STORED("image3d", "RWTexture3D", "image3D", STORAGE_IMAGE),
    STORED("image2d_array", "RWTexture2DArray", "image2DArray", STORAGE_IMAGE),
    STORED("buffer", "StructuredBuffer", "buffer", STORAGE_BUFFER),
    STORED("byte_buffer", "ByteAddressBuffer", "buffer", STORAGE_BUFFER),
    {"sampler", {"SamplerState", "sampler"}, SCALAR_TEXTURE, .internal = true},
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

const ValueType *type_compared(const ValueType *texture)
{
    const char *stem = texture->spelling[LANGUAGE_GLSL];
    for (const ValueType *type = VALUE_TYPES; type->name; type++)
        if (str_starts_with(str_from(type->spelling[LANGUAGE_GLSL]), stem) &&
            text_equal(type->spelling[LANGUAGE_GLSL] + strlen(stem), "Shadow"))
            return type;
    return texture;
}
