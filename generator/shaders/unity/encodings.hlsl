// UnityCG: colour spaces, and values packed into textures.

bool IsGammaSpace() { return false; }
float LinearRgbToLuminance(float3 color) { return Luminance(color); }

// The sRGB curve.
float GammaToLinearSpaceExact(float v) { return v <= 0.04045 ? v / 12.92 : pow((max(v, 0.0) + 0.055) / 1.055, 2.4); }
float LinearToGammaSpaceExact(float v) { return v <= 0.0031308 ? max(v, 0.0) * 12.92 : 1.055 * pow(max(v, 1e-6), 1.0 / 2.4) - 0.055; }
float3 GammaToLinearSpace(float3 c) { return float3(GammaToLinearSpaceExact(c.r), GammaToLinearSpaceExact(c.g), GammaToLinearSpaceExact(c.b)); }
float3 LinearToGammaSpace(float3 c) { return float3(LinearToGammaSpaceExact(c.r), LinearToGammaSpaceExact(c.g), LinearToGammaSpaceExact(c.b)); }

// `decode` is a multiplier, an exponent for alpha, nothing, and 1 if alpha takes part.
float3 DecodeHDR(float4 texel, float4 decode) { return texel.rgb * decode.x * pow(max(lerp(1.0, texel.a, decode.w), 1e-12), decode.y); }

float4 UnityEncodeRGBM(float3 color, float range)
{
    float3 share = color / range;
    float multiplier = ceil(255.0 * max(max(share.r, share.g), max(share.b, 0.02))) / 255.0;
    return float4(share / multiplier, multiplier);
}

// Lightmaps hold linear irradiance as it is.
float3 DecodeLightmap(float4 texel) { return texel.rgb; }
float3 DecodeLightmap(float4 texel, float4 decode) { return texel.rgb * decode.x; }
float3 DecodeRealtimeLightmap(float4 texel) { return texel.rgb; }
float3 DecodeLightmapRGBM(float4 texel, float4 decode) { return DecodeHDR(texel, float4(decode.xyz, 1.0)); }
float3 DecodeLightmapDoubleLDR(float4 texel, float4 decode) { return texel.rgb * decode.x; }

// A height map has one channel of 16 bits or more.
float4 PackHeightmap(float height) { return (float4)height; }
float UnpackHeightmap(float4 texel) { return texel.r; }

// A value in [0, 1) as digits of base 255, one to a channel.
float4 EncodeFloatRGBA(float value)
{
    float4 digits = frac(value * float4(1.0, 255.0, 255.0 * 255.0, 255.0 * 255.0 * 255.0));
    return digits - float4(digits.yzw, 0.0) / 255.0;
}

float2 EncodeFloatRG(float value)
{
    float2 digits = frac(value * float2(1.0, 255.0));
    return digits - float2(digits.y / 255.0, 0.0);
}

float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255.0; }
float DecodeFloatRGBA(float4 digits) { return DecodeFloatRG(digits.xy) + DecodeFloatRG(digits.zw) / (255.0 * 255.0); }

// A stereographic projection, scaled to hold the normals that turn a little away from the camera.
#define MG_STEREOGRAPHIC_SCALE 1.7777
float2 EncodeViewNormalStereo(float3 normal) { return 0.5 + 0.5 * normal.xy / ((normal.z + 1.0) * MG_STEREOGRAPHIC_SCALE); }

float3 DecodeViewNormalStereo(float4 texel)
{
    float2 plane = (texel.xy * 2.0 - 1.0) * MG_STEREOGRAPHIC_SCALE;
    float square = dot(plane, plane);
    return float3(2.0 * plane, 1.0 - square) / (1.0 + square);
}

float4 EncodeDepthNormal(float depth, float3 normal) { return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth)); }

void DecodeDepthNormal(float4 texel, out float depth, out float3 normal)
{
    depth = DecodeFloatRG(texel.zw);
    normal = DecodeViewNormalStereo(texel);
}

float3 UnpackNormalWithScale(float4 texel, float scale) { return UnpackScaleNormal(texel, scale); }
float3 UnpackScaleNormalRGorAG(float4 texel, float scale) { return UnpackScaleNormal(texel, scale); }
float3 UnpackScaleNormalDXT5nm(float4 texel, float scale) { return UnpackScaleNormal(float4(1.0, texel.gba), scale); }
float3 UnpackNormalmapRGorAG(float4 texel) { return UnpackNormal(texel); }
float3 UnpackNormalDXT5nm(float4 texel) { return UnpackScaleNormalDXT5nm(texel, 1.0); }
