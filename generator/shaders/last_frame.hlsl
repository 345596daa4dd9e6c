// The last frame, for motion vectors. While mg_in_last_frame is set, each value below is the last
// frame's to all code that reads it. Anywhere else the flag is a constant, and costs nothing.

static float4 mg_previous_clip_position;
static float3 mg_previous_world_position;

// language/glsl/write.c writes it for each stage.
void mg_restart_statics();
float4x4 mg_inverse(float4x4 m);

#define MG_BY_FRAME(type, name, now, before) \
    type name()                              \
    {                                        \
        type value = now;                    \
        if (mg_in_last_frame)                \
            value = before;                  \
        return value;                        \
    }

MG_BY_FRAME(float4x4, mg_frame_view_projection, mg_ViewProjection, mg_PreviousViewProjection)
MG_BY_FRAME(float4x4, mg_frame_view, mg_View, mg_PreviousView)
MG_BY_FRAME(float4x4, mg_frame_inverse_view, mg_InverseView, mg_inverse(mg_PreviousView))
MG_BY_FRAME(float4x4, mg_frame_projection, mg_Projection, mg_PreviousProjection)
MG_BY_FRAME(float4x4, mg_frame_inverse_projection, mg_InverseProjection, mg_inverse(mg_PreviousProjection))
MG_BY_FRAME(float4, mg_frame_camera_position, mg_CameraPosition, mg_PreviousCameraPosition)
MG_BY_FRAME(float4, mg_frame_time, mg_Time, mg_PreviousTime)
MG_BY_FRAME(float4x4, mg_frame_object_to_world, mg_ObjectToWorld, mg_PreviousObjectToWorld)
MG_BY_FRAME(float4x4, mg_frame_world_to_object, mg_WorldToObject, mg_inverse(mg_PreviousObjectToWorld))

#define mg_ViewProjection mg_frame_view_projection()
#define mg_View mg_frame_view()
#define mg_InverseView mg_frame_inverse_view()
#define mg_Projection mg_frame_projection()
#define mg_InverseProjection mg_frame_inverse_projection()
#define mg_CameraPosition mg_frame_camera_position()
#define mg_Time mg_frame_time()
#define mg_ObjectToWorld mg_frame_object_to_world()
#define mg_WorldToObject mg_frame_world_to_object()
