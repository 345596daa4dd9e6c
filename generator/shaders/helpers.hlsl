// Vertex structs, changes of space and normal maps. Both languages get these.

#define UNITY_PI 3.14159265359
#define MG_ZERO3 float3(0.0, 0.0, 0.0)
#define MG_ONE3 float3(1.0, 1.0, 1.0)
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)

struct appdata_base {
    float4 vertex;
    float3 normal;
    float4 texcoord;
};

struct appdata_tan {
    float4 vertex;
    float4 tangent;
    float3 normal;
    float4 texcoord;
};

struct appdata_full {
    float4 vertex;
    float4 tangent;
    float3 normal;
    float4 texcoord;
    float4 texcoord1;
    float4 texcoord2;
    float4 texcoord3;
    float4 color;
};

float3 mg_safe_normalize(float3 v) { return v * rsqrt(max(dot(v, v), 1e-12)); }
float4 mg_transform_uv(float4 uv, float4 st) { return float4(uv.xy * st.xy + st.zw, uv.zw); }

float3 mg_to_world(float3 position) { return mul(unity_ObjectToWorld, float4(position, 1.0)).xyz; }
float4 UnityWorldToClipPos(float3 position) { return mul(mg_ViewProjection, float4(position, 1.0)); }
float4 UnityObjectToClipPos(float3 position) { return UnityWorldToClipPos(mg_to_world(position)); }
float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }
float3 UnityObjectToWorldDir(float3 direction) { return normalize(mul(MG_MATRIX3(unity_ObjectToWorld), direction)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, MG_MATRIX3(unity_WorldToObject))); }
float3 UnityWorldSpaceViewDir(float3 position) { return mg_CameraPosition.xyz - position; }
float3 UnityWorldSpaceLightDir(float3 position) { return _WorldSpaceLightPos0.xyz - position * _WorldSpaceLightPos0.w; }

// xy / w is the screen's uv.
float4 ComputeScreenPos(float4 clip_position)
{
    float2 corner = float2(clip_position.x, clip_position.y * mg_ProjectionParams.x) + clip_position.w;
    return float4(corner * 0.5, clip_position.zw);
}

float Luminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }

// Takes x from r * a, which suits both RGB maps and two-channel maps that keep x in alpha.
float3 UnpackScaleNormal(float4 texel, float scale)
{
    float2 xy = (float2(texel.r * texel.a, texel.g) * 2.0 - 1.0) * scale;
    return float3(xy, sqrt(1.0 - saturate(dot(xy, xy))));
}

float3 UnpackNormal(float4 texel) { return UnpackScaleNormal(texel, 1.0); }

// Set when the surface function writes Normal, which is then in tangent space.
static bool mg_in_tangent_space = false;

float3 mg_surface_to_world(float3 v)
{
    float3 world = v;
    if (mg_in_tangent_space)
        world = mg_tangent_axis * v.x + mg_bitangent_axis * v.y + mg_normal_axis * v.z;
    return world;
}

#define WorldNormalVector(input, normal) mg_surface_to_world(normal)
#define WorldReflectionVector(input, normal) reflect(-mg_view_direction, mg_surface_to_world(normal))

// Keeps a share of the pixels by a 4 x 4 ordered dither. Fades f and f - 1 keep opposite pixels.
void mg_cross_fade(float2 pixel)
{
    if (LOD_FADE_CROSSFADE) {
        uint x = uint(pixel.x);
        uint y = uint(pixel.y);
        uint rank = ((x ^ y) & 1u) * 8u + (y & 1u) * 4u + ((x ^ y) & 2u) + ((y >> 1u) & 1u);
        float threshold = (float(rank) + 0.5) / 16.0;
        float fade = mg_LodFade.x;
        if ((fade < 0.0 ? threshold - 1.0 - fade : fade - threshold) < 0.0)
            discard;
    }
}

// `inverse` in the expressions of a project's `blocks`. With the columns as (a, x), (b, y), (c, z)
// and (d, w), each row of the adjugate is a sum of cross products.
float4x4 mg_inverse(float4x4 m)
{
    float3 a = m._m00_m10_m20, b = m._m01_m11_m21, c = m._m02_m12_m22, d = m._m03_m13_m23;
    float4 last = m[3];
    float3 s = cross(a, b), t = cross(c, d), u = a * last.y - b * last.x, v = c * last.w - d * last.z;
    return float4x4(cross(b, v) + t * last.y, -dot(b, t), cross(v, a) - t * last.x, dot(a, t),
                    cross(d, u) + s * last.w, -dot(d, s), cross(u, c) - s * last.z, dot(c, s)) / (dot(s, v) + dot(t, u));
}
