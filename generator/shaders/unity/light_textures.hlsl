// AutoLight's light space and look-up textures, for passes that work out attenuation themselves.
// The engine binds no such textures: sampling one computes what lighting/lights.hlsl does.

// The light is at the origin and its range is 1. A spot looks along +z, and xy / w + 0.5 is its
// cookie's uv. For a directional light xy is that uv.
float4x4 mg_world_to_light()
{
    float scale = sqrt(mg_LightFalloff.x);
    float4x4 cookie = mg_WorldToCookie;
    float3 origin = mg_LightPosition.xyz;
    float4x4 result = cookie;
    if (POINT)
        result = float4x4(scale * float4(1, 0, 0, -origin.x), scale * float4(0, 1, 0, -origin.y), scale * float4(0, 0, 1, -origin.z), float4(0, 0, 0, 1));
    if (POINT_COOKIE) {
        float fit = scale / length(cookie[0].xyz);
        result = float4x4(fit * cookie[0], fit * cookie[1], fit * cookie[2], cookie[3]);
    }
    if (SPOT) {
        float4 across = cookie[0] - 0.5 * cookie[3];
        float fit = scale / length(across.xyz);
        float4 along = float4(mg_LightAxis.xyz, -dot(mg_LightAxis.xyz, origin));
        result = float4x4(fit * across, fit * (cookie[1] - 0.5 * cookie[3]), scale * along, fit * cookie[3]);
    }
    return result;
}

static float4x4 unity_WorldToLight = mg_world_to_light();

float UnitySpotAttenuate(float3 at) { return mg_distance_falloff(dot(at, at) / mg_LightFalloff.x, mg_LightFalloff.x); }

// In Unity a spot's cone is a part of its cookie.
float mg_spot_cookie(float2 uv)
{
    float spread = length(mg_WorldToCookie[3].xyz) / length(mg_WorldToCookie[0].xyz - 0.5 * mg_WorldToCookie[3].xyz);
    float3 ray = normalize(float3((uv - 0.5) * spread, 1.0));
    return MG_SAMPLE(mg_Cookie, uv).a * mg_cone_falloff(-ray, float3(0.0, 0.0, 1.0), mg_LightFalloff);
}

float UnitySpotCookie(float4 at) { return mg_spot_cookie(at.xy / at.w + 0.5); }

struct mg_LightTexture {
    bool is_falloff;
};

mg_LightTexture mg_light_texture(bool is_falloff)
{
    mg_LightTexture result = {is_falloff || POINT};
    return result;
}

// Macros, so that code which declares either name has a texture of its own.
#define _LightTexture0 mg_light_texture(false)
#define _LightTextureB0 mg_light_texture(true)

// The falloff is looked up by the square of the distance in light space.
float4 tex2D(mg_LightTexture t, float2 uv)
{
    float share = 1.0;
    if (SPOT)
        share = mg_spot_cookie(uv);
    if (DIRECTIONAL_COOKIE)
        share = MG_SAMPLE(mg_Cookie, uv).a;
    return (float4)(t.is_falloff ? mg_distance_falloff(uv.x / mg_LightFalloff.x, mg_LightFalloff.x) : share);
}

float4 tex2Dproj(mg_LightTexture t, float4 uv) { return tex2D(t, uv.xy / uv.w); }
float4 tex2Dlod(mg_LightTexture t, float4 uv) { return tex2D(t, uv.xy); }
float4 tex2Dbias(mg_LightTexture t, float4 uv) { return tex2D(t, uv.xy); }
float4 texCUBE(mg_LightTexture t, float3 direction) { return MG_SAMPLE(mg_CookieCube, direction); }
float4 texCUBElod(mg_LightTexture t, float4 direction) { return texCUBE(t, direction.xyz); }
float4 texCUBEbias(mg_LightTexture t, float4 direction) { return texCUBE(t, direction.xyz); }

#define DECLARE_LIGHT_COORD(input, position) float4 lightCoord = mul(unity_WorldToLight, float4((position).xyz, 1.0))
