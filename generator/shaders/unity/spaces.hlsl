// UnityCG: changes of space, screen positions and depth.

float3 UnityWorldToViewPos(float3 position) { return mul(mg_View, float4(position, 1.0)).xyz; }
float3 UnityObjectToViewPos(float3 position) { return UnityWorldToViewPos(mg_to_world(position)); }
float4 UnityViewToClipPos(float3 position) { return mul(mg_Projection, float4(position, 1.0)); }
float3 UnityWorldToObjectDir(float3 direction) { return normalize(mul((float3x3)unity_WorldToObject, direction)); }
float3 mg_clip_to_view(float4 position) { return mul(mg_InverseProjection, position).xyz; }

// From a vertex in object space, and not normalised.
float3 WorldSpaceViewDir(float4 vertex) { return UnityWorldSpaceViewDir(mg_to_world(vertex.xyz)); }
float3 WorldSpaceLightDir(float4 vertex) { return UnityWorldSpaceLightDir(mg_to_world(vertex.xyz)); }
float3 ObjSpaceViewDir(float4 vertex) { return mul(unity_WorldToObject, float4(mg_CameraPosition.xyz, 1.0)).xyz - vertex.xyz; }
float3 ObjSpaceLightDir(float4 vertex) { return mul(unity_WorldToObject, _WorldSpaceLightPos0).xyz - vertex.xyz * _WorldSpaceLightPos0.w; }

// Declares `binormal`, and `rotation` from object space to tangent space, for the vertex `v`.
#define TANGENT_SPACE_ROTATION                                                             \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal.xyz)

#define SCALED_NORMAL v.normal
#define TRANSFORM_UV(set) v.texcoord.xy
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))

float2 TransformViewToProjection(float2 v) { return mul((float2x2)mg_Projection, v); }
float3 TransformViewToProjection(float3 v) { return mul((float3x3)mg_Projection, v); }
float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0.0, 0.0)).xy; }

// A grabbed picture has the screen's orientation.
float4 ComputeGrabScreenPos(float4 position) { return ComputeScreenPos(position); }
float4 ComputeNonStereoScreenPos(float4 position) { return ComputeScreenPos(position); }

float4 UnityPixelSnap(float4 position)
{
    float2 pixels_per_unit = 0.5 * mg_ScreenParams.xy / position.w;
    return float4(round(position.xy * pixels_per_unit) / pixels_per_unit, position.zw);
}

// From a stored depth.
float Linear01Depth(float depth) { return 1.0 / (mg_DepthParams.x * depth + mg_DepthParams.y); }
float LinearEyeDepth(float depth) { return 1.0 / (mg_DepthParams.z * depth + mg_DepthParams.w); }

#define DECODE_EYEDEPTH(depth) LinearEyeDepth(depth)
#define COMPUTE_EYEDEPTH(result) result = mg_eye_depth(mg_to_world(v.vertex.xyz))
#define COMPUTE_DEPTH_01 (mg_eye_depth(mg_to_world(v.vertex.xyz)) * mg_ProjectionParams.w)
#define UNITY_TRANSFER_DEPTH(result)
#define UNITY_OUTPUT_DEPTH(input) return 0
#define UNITY_NEAR_CLIP_VALUE mg_near_clip_value()

float mg_near_clip_value()
{
    float4 ahead = UnityViewToClipPos(float3(0.0, 0.0, mg_view_forward() * mg_ProjectionParams.y));
    return ahead.z / ahead.w;
}

// The shift of uv for a height from 0 to 1. The bias on z tames it at grazing angles.
float2 ParallaxOffset(float height, float scale, float3 view)
{
    float3 direction = normalize(view);
    return (height - 0.5) * scale * direction.xy / (direction.z + 0.42);
}
