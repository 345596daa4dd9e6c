// One further light. Fog fades it to black, as the base pass has already added the fog's colour.

void mg_fragment()
{
    mg_evaluate_surface();
    mg_target0 = mg_finish_color(mg_shade_light(mg_pass_light()), float3(0.0, 0.0, 0.0));
}
