// UnityShaderVariables, from the blocks of interface/interface.yaml. Whatever follows the instance
// is a macro, because a static is initialised before the instance is chosen. Code that declares the
// name of a macro here has a uniform of its own.

static float4 _SinTime = sin(mg_Time.y * float4(0.125, 0.25, 0.5, 1.0));
static float4 _CosTime = cos(mg_Time.y * float4(0.125, 0.25, 0.5, 1.0));
static float4 unity_DeltaTime = mg_DeltaTime;
static float4 _ZBufferParams = mg_DepthParams;
static float4 unity_OrthoParams = mg_OrthoParams;

static float4x4 unity_MatrixV = mg_View;
static float4x4 unity_MatrixInvV = mg_InverseView;
static float4x4 unity_MatrixVP = mg_ViewProjection;
static float4x4 glstate_matrix_projection = mg_Projection;
static float4x4 unity_CameraProjection = mg_Projection;
static float4x4 unity_CameraInvProjection = mg_InverseProjection;

// The z, 1 or -1, along which the engine's view space looks. Without perspective it is the way in
// which stored depth grows, unless depth is reversed.
float mg_view_forward() { return sign(mg_Projection[3][2] != 0.0 ? mg_Projection[3][2] : -mg_Projection[2][2] * mg_DepthParams.x); }

// The camera's own space looks along +z.
static float4x4 unity_WorldToCamera = float4x4(mg_View[0], mg_View[1], mg_view_forward() * mg_View[2], mg_View[3]);
static float4x4 unity_CameraToWorld = mul(mg_InverseView, float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, mg_view_forward(), 0, 0, 0, 0, 1));

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV mul(unity_MatrixV, unity_ObjectToWorld)
#define UNITY_MATRIX_MVP mul(unity_MatrixVP, unity_ObjectToWorld)
#define UNITY_MATRIX_T_MV transpose(UNITY_MATRIX_MV)
#define glstate_matrix_transpose_modelview0 UNITY_MATRIX_T_MV
#define UNITY_MATRIX_IT_MV transpose(mul(unity_WorldToObject, unity_MatrixInvV))
#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define UNITY_MATRIX_TEXTURE1 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE2 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE3 UNITY_MATRIX_TEXTURE0
#define unity_WorldTransformParams float4(0.0, 0.0, 0.0, determinant((float3x3)unity_ObjectToWorld) < 0.0 ? -1.0 : 1.0)

// Left, right, bottom, top, near and far, with unit normals that point inwards.
#define MG_SIDE_PLANE(row, side) ((mg_ViewProjection[3] + side * mg_ViewProjection[row]) / length((mg_ViewProjection[3] + side * mg_ViewProjection[row]).xyz))
static float4 unity_CameraWorldClipPlanes[6] = {
    MG_SIDE_PLANE(0, 1.0), MG_SIDE_PLANE(0, -1.0), MG_SIDE_PLANE(1, 1.0), MG_SIDE_PLANE(1, -1.0),
    mg_view_forward() * mg_View[2] - float4(0.0, 0.0, 0.0, mg_ProjectionParams.y),
    float4(0.0, 0.0, 0.0, mg_ProjectionParams.z) - mg_view_forward() * mg_View[2],
};

// Older names, which Unity's editor renames when it imports a file.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define _CameraToWorld unity_CameraToWorld
#define _WorldToCamera unity_WorldToCamera
#define _LightMatrix0 unity_WorldToLight
#define unity_World2Shadow unity_WorldToShadow
static float4 unity_Scale = float4(1.0, 1.0, 1.0, 1.0);

// y is x in sixteen steps.
static float4 unity_LODFade = float4(mg_LodFade.x, floor(mg_LodFade.x * 16.0) / 16.0, 0.0, 0.0);
static float4 unity_RenderingLayer = float4(asfloat(mg_RenderingLayers), 0.0, 0.0, 0.0);

static float4 unity_FogColor = mg_FogColor;
static float4 unity_FogParams = mg_FogParams;

static float4 UNITY_LIGHTMODEL_AMBIENT = mg_AmbientColor;
static float4 glstate_lightmodel_ambient = mg_AmbientColor * 0.5;
static float4 unity_AmbientSky = mg_AmbientColor;
static float4 unity_AmbientEquator = mg_AmbientColor;
static float4 unity_AmbientGround = mg_AmbientColor;

static float4 unity_SHAr = mg_Probe[0];
static float4 unity_SHAg = mg_Probe[1];
static float4 unity_SHAb = mg_Probe[2];
static float4 unity_SHBr = mg_Probe[3];
static float4 unity_SHBg = mg_Probe[4];
static float4 unity_SHBb = mg_Probe[5];
static float4 unity_SHC = mg_Probe[6];
static float4 unity_ProbeVolumeParams = float4(0.0, 0.0, 0.0, 0.0); // x: there is no probe volume
static float4 unity_ProbesOcclusion = mg_ProbeOcclusion;
static float4 unity_OcclusionMaskSelector = mg_LightMaskChannel;

static float4 _LightPositionRange = float4(mg_LightPosition.xyz, sqrt(mg_LightFalloff.x));
static float4 _LightShadowData = float4(1.0 - mg_ShadowParams.x, 0.0, 0.0, 0.0);
static float4 _LightSplitsNear = float4(0.0, mg_ShadowSplits.xyz);
static float4 _LightSplitsFar = mg_ShadowSplits;
#define unity_WorldToShadow mg_WorldToShadow
// x, a bias in clip space, has no counterpart: UnityApplyLinearShadowBias moves casters in the world.
#define unity_LightShadowBias float4(0.0, 0.0, mg_ShadowBias.y, 0.0)
#define unity_ShadowFadeCenterAndType float4(mg_CameraPosition.xyz, 0.0)

#define MG_OF_VERTEX_LIGHTS(c) \
    float4(mg_VertexLightPositions[0].c, mg_VertexLightPositions[1].c, mg_VertexLightPositions[2].c, mg_VertexLightPositions[3].c)
static float4 unity_4LightPosX0 = MG_OF_VERTEX_LIGHTS(x);
static float4 unity_4LightPosY0 = MG_OF_VERTEX_LIGHTS(y);
static float4 unity_4LightPosZ0 = MG_OF_VERTEX_LIGHTS(z);
// The q of a falloff 1 / (1 + q d^2), which is nearly spent at the light's range.
static float4 unity_4LightAtten0 = 25.0 * MG_OF_VERTEX_LIGHTS(w);
static float4 unity_LightColor[8] = {
    mg_VertexLightColors[0], mg_VertexLightColors[1], mg_VertexLightColors[2], mg_VertexLightColors[3],
    (float4)0, (float4)0, (float4)0, (float4)0,
};

// The same four lights, in view space.
#define MG_VIEW_LIGHT(i) mul(mg_View, float4(mg_VertexLightPositions[i].xyz, 1.0))
#define MG_LIGHT_ATTEN(i) float4(-1.0, 1.0, 25.0 * mg_VertexLightPositions[i].w, 1.0 / max(mg_VertexLightPositions[i].w, 1e-12))
#define MG_EIGHT_LIGHTS(f, rest) {f(0), f(1), f(2), f(3), rest, rest, rest, rest}
static float4 unity_LightPosition[8] = MG_EIGHT_LIGHTS(MG_VIEW_LIGHT, float4(0.0, 0.0, 1.0, 0.0));
static float4 unity_LightAtten[8] = MG_EIGHT_LIGHTS(MG_LIGHT_ATTEN, float4(-1.0, 1.0, 0.0, 1.0));
#define MG_NO_SPOT(i) float4(0.0, 0.0, 1.0, 0.0)
static float4 mg_spot_directions[8] = MG_EIGHT_LIGHTS(MG_NO_SPOT, MG_NO_SPOT(0));
#define unity_SpotDirection mg_spot_directions

#define unity_Lightmap mg_Lightmap
#define unity_LightmapInd mg_LightmapDirection
#define unity_ShadowMask mg_ShadowMask
#define unity_DynamicLightmap mg_DynamicLightmap
#define unity_DynamicDirectionality mg_DynamicLightmapDirection
SamplerState samplerunity_Lightmap;
SamplerState samplerunity_DynamicLightmap;
static float4 unity_LightmapST = mg_LightmapST;
static float4 unity_DynamicLightmapST = mg_DynamicLightmapST;
static float4 unity_Lightmap_HDR = float4(1.0, 1.0, 0.0, 0.0);
#define unity_DynamicLightmap_HDR float4(1.0, 1.0, 0.0, 0.0)

// There is one reflection probe, infinitely far away, and it has all the weight.
#define unity_SpecCube0 mg_ReflectionProbe
#define unity_SpecCube1 mg_ReflectionProbe
SamplerState samplerunity_SpecCube0;
static float4 unity_SpecCube0_HDR = float4(mg_ReflectionParams.x, 1.0, 0.0, 0.0);
static float4 unity_SpecCube1_HDR = float4(mg_ReflectionParams.x, 1.0, 0.0, 0.0);
static float4 unity_SpecCube0_BoxMin = float4(0.0, 0.0, 0.0, 1.0);
static float4 unity_SpecCube1_BoxMin = float4(0.0, 0.0, 0.0, 1.0);
static float4 unity_SpecCube0_BoxMax = float4(0.0, 0.0, 0.0, 0.0);
static float4 unity_SpecCube1_BoxMax = float4(0.0, 0.0, 0.0, 0.0);
static float4 unity_SpecCube0_ProbePosition = float4(0.0, 0.0, 0.0, 0.0);
static float4 unity_SpecCube1_ProbePosition = float4(0.0, 0.0, 0.0, 0.0);
#define unity_IndirectSpecColor float4(mg_reflection(float3(0.0, 1.0, 0.0), 1.0), 1.0)
#define UNITY_SPECCUBE_LOD_STEPS mg_ReflectionParams.y

// Colours are linear. Grey is sRGB 0.5, and double is 2 ^ 2.2.
static const float4 unity_ColorSpaceGrey = float4(0.214041144, 0.214041144, 0.214041144, 0.5);
static const float4 unity_ColorSpaceDouble = float4(4.59479342, 4.59479342, 4.59479342, 2.0);
static const float4 unity_ColorSpaceDielectricSpec = float4(0.04, 0.04, 0.04, 0.96);
static const float4 unity_ColorSpaceLuminance = float4(0.2126, 0.7152, 0.0722, 1.0);

// Vulkan's shaders cannot ask, so the engine tells, through a property or a global of this name.
uint _RenderTargetSampleCount = 1;
uint GetRenderTargetSampleCount() { return _RenderTargetSampleCount; }
