// HLSLSupport: versions, compiler hints and constants. One source serves every target, so no
// SHADER_API_* macro is defined, nor any that tells an API's conventions.

#define UNITY_VERSION 202230
#define SHADER_TARGET 35
#define UNITY_COMPILER_HLSL 1
#define UNITY_PBS_USE_BRDF1 1
#define UNITY_CONSERVE_ENERGY 1
#define UNITY_CONSERVE_ENERGY_MONOCHROME 1
#define UNITY_SAMPLE_FULL_SH_PER_PIXEL 1

// A project's own copies of the headers that Unity always includes are skipped, as they are there.
#define HLSL_SUPPORT_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED
#define UNITY_CG_INCLUDED

// Keywords of older versions.
#define MG_DEFINED_LIGHTMAP_OFF ! LIGHTMAP_ON
#define MG_DEFINED_DIRLIGHTMAP_OFF ! DIRLIGHTMAP_COMBINED
#define MG_DEFINED_DYNAMICLIGHTMAP_OFF ! DYNAMICLIGHTMAP_ON
#define MG_DEFINED_HDR_LIGHT_PREPASS_ON UNITY_HDR_ON

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_UNROLL [unroll]
#define UNITY_LOOP [loop]
#define UNITY_FASTOPT [loop]

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_VPOS_TYPE float4
#define UNITY_PROJ_COORD(coordinate) coordinate
#define UNITY_ATTEN_CHANNEL r
#define UNITY_ALPHA_CHANNEL a
#define V2F_SCREEN_TYPE float4
#define INTERNAL_DATA

#define UNITY_TWO_PI (2.0 * UNITY_PI)
#define UNITY_FOUR_PI (4.0 * UNITY_PI)
#define UNITY_HALF_PI (0.5 * UNITY_PI)
#define UNITY_INV_PI (1.0 / UNITY_PI)
#define UNITY_INV_TWO_PI (0.5 / UNITY_PI)
#define UNITY_INV_FOUR_PI (0.25 / UNITY_PI)
#define UNITY_INV_HALF_PI (2.0 / UNITY_PI)
#define UNITY_HALF_MIN 6.103515625e-5

// There is one eye.
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_VERTEX_OUTPUT_STEREO_EYE_INDEX
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_INITIALIZE_OUTPUT_STEREO_EYE_INDEX(output)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define DEFAULT_UNITY_VERTEX_OUTPUT_STEREO
#define DEFAULT_UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define DEFAULT_UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define DEFAULT_UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UnityObjectToClipPosODS UnityObjectToClipPos
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
#define UnityStereoClamp(uv, bounds) (uv)
static int unity_StereoEyeIndex = 0;

float2 UnityStereoScreenSpaceUVAdjust(float2 uv, float4 st) { return uv * st.xy + st.zw; }
float4 UnityStereoScreenSpaceUVAdjust(float4 uv, float4 st) { return uv * st.xyxy + st.zwzw; }
