// One further light. Fog fades it to black, as the base pass has already added the fog's colour.

void mg_fragment()
{
    mg_evaluate_surface();
    float3 to_light = mg_LightPosition.xyz;
    if (POINT || POINT_COOKIE || SPOT)
        to_light = normalize(to_light - mg_world_position);
    float attenuation = mg_light_attenuation(mg_world_position, mg_depth);
    mg_target0 = mg_finish_color(mg_shade(mg_direct_gi(to_light, attenuation), attenuation), MG_ZERO3);
}
