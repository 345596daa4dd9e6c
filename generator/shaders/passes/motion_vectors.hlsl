// How far the pixel's point has moved on the screen since the last frame, in uv, without jitter.

struct MgMotion {
    float3 now, before; // clip x, y and w
};

void mg_vertex(out MgMotion motion)
{
    motion.now = mg_clip_position.xyw;
    motion.before = mg_previous_clip_position.xyw;
}

void mg_fragment(MgMotion motion)
{
    mg_evaluate_surface();
    // A point that was behind the camera comes from far off the screen.
    float2 before = motion.before.xy / max(motion.before.z, 1e-6) - mg_Jitter.zw;
    float2 moved = 0.5 * (motion.now.xy / motion.now.z - mg_Jitter.xy - before);
    mg_target0 = float4(moved.x, moved.y * mg_ProjectionParams.x, 0.0, 1.0);
}
