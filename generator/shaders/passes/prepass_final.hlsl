// Shades the surface with the light buffer and the indirect light.

void mg_fragment()
{
    mg_evaluate_surface();
    float4 light = MG_SAMPLE(mg_LightBuffer, mg_screen_uv());
    if (!UNITY_HDR_ON)
        light = -log2(max(light, float4(0.001, 0.001, 0.001, 0.001)));
    float4 color = mg_shade_prepass(light);
    color.rgb += mg_surface.Emission;
    mg_target0 = mg_finish_color(color, mg_FogColor.rgb);
}
