// For hand-written passes: image effects, UI clipping, cross-fading, the G-buffer and light baking.

struct appdata_img {
    float4 vertex : POSITION;
    float2 texcoord : TEXCOORD0;
};

struct v2f_img {
    float4 pos : SV_POSITION;
    float2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img v)
{
    v2f_img o = {UnityObjectToClipPos(v.vertex), v.texcoord};
    return o;
}

struct v2f_vertex_lit {
    float2 uv : TEXCOORD0;
    float4 diff : COLOR0;
    float4 spec : COLOR1;
};

// The texture's alpha is also its gloss.
float4 VertexLight(v2f_vertex_lit lit, Texture2D map)
{
    float4 texel = tex2D(map, lit.uv);
    return texel * lit.diff + float4(lit.spec.rgb * texel.a, 0.0);
}

// 1 inside the rectangle (left, bottom, right, top), else 0.
float UnityGet2DClipping(float2 position, float4 rectangle) { return all(position >= rectangle.xy) && all(position <= rectangle.zw) ? 1.0 : 0.0; }

float3 UIGammaToLinear(float3 color) { return GammaToLinearSpace(color); }

// For a UI texture whose alpha is the red of a second texture.
float4 UnityGetUIDiffuseColor(float2 uv, Texture2D color, Texture2D alpha, float4 added)
{
    return float4(tex2D(color, uv).rgb + added.rgb, tex2D(alpha, uv).r + added.a);
}

#define MG_HEADER_UnitySprites "sprites.hlsl"
float4 UnityFlipSprite(float3 position, float2 flip) { return float4(position.xy * flip, position.z, 1.0); }
#define SampleSpriteTexture(uv) tex2D(_MainTex, uv)

#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
#define UNITY_APPLY_DITHER_CROSSFADE(pixel) mg_cross_fade((pixel).xy);
void UnityApplyDitherCrossFade(float2 pixel) { mg_cross_fade(pixel); }
#define UNITY_DITHER_CROSSFADE_COORDS
#define UNITY_DITHER_CROSSFADE_COORDS_IDX(index)
#define UNITY_TRANSFER_DITHER_CROSSFADE(output, vertex)
#define UNITY_TRANSFER_DITHER_CROSSFADE_HPOS(output, position)

struct UnityStandardData {
    float3 diffuseColor;
    float occlusion;
    float3 specularColor;
    float smoothness;
    float3 normalWorld;
};

void UnityStandardDataToGbuffer(UnityStandardData data, out float4 diffuse, out float4 specular, out float4 normal)
{
    diffuse = float4(data.diffuseColor, data.occlusion);
    specular = float4(data.specularColor, data.smoothness);
    normal = float4(data.normalWorld * 0.5 + 0.5, MG_MODEL_STANDARD);
}

UnityStandardData UnityStandardDataFromGbuffer(float4 diffuse, float4 specular, float4 normal)
{
    UnityStandardData data = {diffuse.rgb, diffuse.a, specular.rgb, specular.a, normalize(normal.xyz * 2.0 - 1.0)};
    return data;
}

// For blending into the G-buffer. Occlusion and the model are not blended.
void UnityStandardDataApplyWeightToGbuffer(inout float4 diffuse, inout float4 specular, inout float4 normal, float weight)
{
    float4 color_only = float4((float3)weight, 1.0);
    diffuse *= color_only;
    specular *= weight;
    normal *= color_only;
}

#define unity_MetaVertexControl bool4(mg_MetaControl.z == 0.0, mg_MetaControl.z != 0.0, false, false)
#define unity_MetaFragmentControl bool4(mg_MetaControl.x != 0.0, mg_MetaControl.y != 0.0, false, false)
#define unity_OneOverOutputBoost 1.0
#define unity_MaxOutputValue 1.0
#define unity_UseLinearSpace 1.0

struct UnityMetaInput {
    float3 Albedo;
    float3 Emission;
    float3 SpecularColor;
};

// Only Unity's editor ever turns this keyword on, so the code under it often does not compile.
#undef EDITOR_VISUALIZATION

float4 UnityMetaVertexPosition(float4 vertex, float2 baked_uv, float2 dynamic_uv, float4 baked_st, float4 dynamic_st)
{
    float2 corner = lerp(baked_uv * baked_st.xy + baked_st.zw, dynamic_uv * dynamic_st.xy + dynamic_st.zw, mg_MetaControl.z) * 2.0 - 1.0;
    return float4(corner.x, corner.y * mg_MetaControl.w, 0.5, 1.0);
}

float4 UnityMetaFragment(UnityMetaInput surface) { return float4(surface.Albedo * mg_MetaControl.x + surface.Emission * mg_MetaControl.y, 1.0); }
