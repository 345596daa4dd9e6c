// What `main` and the templates set for the vertex or pixel at hand.

static float4 mg_position;
static float3 mg_normal;
static float4 mg_tangent;
static float4 mg_color;
static float4 mg_texcoord0;
static float4 mg_texcoord1;
static float4 mg_texcoord2;
static float4 mg_texcoord3;
static float4 mg_texcoord4;
static float4 mg_texcoord5;
static float4 mg_texcoord6;
static float4 mg_texcoord7;
static uint4 mg_bone_indices;
static float4 mg_bone_weights;
static uint mg_vertex_id;
static uint mg_instance;
static float4 mg_clip_position;

static float4 mg_frag_coord;
static bool mg_front_facing;
static float3 mg_view_direction; // to the camera, in world space
static float3 mg_tangent_axis;   // the tangent frame, in world space
static float3 mg_bitangent_axis;
static float3 mg_normal_axis;

// A target that a variant never assigns is not an output of that variant.
static float4 mg_target0;
static float4 mg_target1;
static float4 mg_target2;
static float4 mg_target3;
static float4 mg_target4;
static float4 mg_target5;
static float4 mg_target6;
static float4 mg_target7;
static float mg_frag_depth;

// These four change with the instance or the light.
static float4x4 unity_ObjectToWorld = mg_ObjectToWorld;
static float4x4 unity_WorldToObject = mg_WorldToObject;
static float4 _WorldSpaceLightPos0 = mg_LightPosition;
static float4 _LightColor0 = mg_LightColor;

static float4 _Time = mg_Time;
static float3 _WorldSpaceCameraPos = mg_CameraPosition.xyz;
static float4 _ProjectionParams = mg_ProjectionParams;
static float4 _ScreenParams = mg_ScreenParams;

// SV_POSITION, whose w is that of the clip position, where OpenGL has its reciprocal.
float4 mg_pixel_position() { return float4(mg_frag_coord.xyz, 1.0 / mg_frag_coord.w); }

void mg_select_instance()
{
    if (INSTANCING_ON) {
        unity_ObjectToWorld = mg_InstanceToWorld[mg_instance];
        unity_WorldToObject = mg_WorldToInstance[mg_instance];
#ifdef MG_WITH_MOTION_VECTORS
        if (mg_in_last_frame) {
            unity_ObjectToWorld = mg_PreviousInstanceToWorld[mg_instance];
            unity_WorldToObject = mg_inverse(unity_ObjectToWorld);
        }
#endif
        mg_load_instance_properties(mg_instance);
    }
}
