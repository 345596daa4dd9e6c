// Depth alone, or for a point light the distance from it.

void mg_fragment()
{
    mg_evaluate_surface();
    if (SHADOWS_CUBE)
        mg_target0 = float4(length(mg_world_position - mg_LightPosition.xyz) * sqrt(mg_LightFalloff.x), 0.0, 0.0, 1.0);
}
