// Depth alone, or for a point light the distance from it.

void mg_fragment()
{
    mg_evaluate_surface();
    if (SHADOWS_CUBE)
        mg_target0 = float4(mg_light_distance(mg_world_position), 0.0, 0.0, 1.0);
}
