// Every light of MatgenLights in one pass. The first directional light has the shadow map, and is
// shaded together with the indirect light, as in forward_base.

bool mg_is_lit_by(int index) { return (mg_LightLayers[index].x & mg_RenderingLayers) != 0u; }

MgLight mg_light_of_list(int index, float shadow, float4 mask, float visibility)
{
    MgLight light = mg_light(mg_LightPositions[index], mg_LightColors[index], mg_LightFalloffs[index], mg_LightAxes[index].xyz);
    light.attenuation *= float(mg_is_lit_by(index));
    light.attenuation *= mg_mix_shadow_mask(shadow, mask, mg_LightMaskChannels[index]);
    if (_SCREEN_SPACE_OCCLUSION)
        light.attenuation *= lerp(1.0, visibility, mg_OcclusionParams.x);
    return light;
}

void mg_fragment()
{
    mg_evaluate_surface();
    float4 mask = mg_baked_shadows();
    float visibility = 1.0;
    if (_SCREEN_SPACE_OCCLUSION)
        visibility = MG_SAMPLE(mg_ScreenOcclusion, mg_screen_uv()).r;

    int first = min(mg_LightCounts.x, 1);
    MgLight light = mg_light_of_list(0, mg_main_shadow(), mask, visibility);
    light.color *= float(first == 1 && mg_is_lit_by(0));
    half4 color = mg_shade_indirect(light, visibility);

#ifndef MG_UNLIT
    int count = mg_LightCounts.x;
    if (_ADDITIONAL_LIGHTS)
        count += mg_LightCounts.y;
    for (int i = first; i < count; i++) {
        if (mg_is_lit_by(i))
            color.rgb += mg_shade_light(mg_light_of_list(i, 1.0, mask, visibility)).rgb;
    }
#endif
    color.rgb += mg_surface.Emission;
    mg_target0 = mg_finish_color(color, mg_FogColor.rgb);
}
