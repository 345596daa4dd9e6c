// Every light of MatgenLights in one pass. The first directional light has the shadow map, and is
// shaded together with the indirect light, as in forward_base.

// Makes the light the current one, and gives the direction to it and how much of it arrives.
float4 mg_select_light(int index, float shadow, float4 mask, float visibility)
{
    float4 light = mg_listed_light(index, mg_world_position);
    _WorldSpaceLightPos0 = mg_LightPositions[index];
    _LightColor0 = mg_LightColors[index];
    light.w *= mg_mix_shadow_mask(shadow, mask, mg_LightMaskChannels[index]);
    if (_SCREEN_SPACE_OCCLUSION)
        light.w *= lerp(1.0, visibility, mg_OcclusionParams.x);
    return light;
}

void mg_fragment()
{
    mg_many_lights = true;
    mg_evaluate_surface();
    float4 mask = mg_shadow_mask(mg_lightmap_uv.xy);
    float visibility = 1.0;
    if (_SCREEN_SPACE_OCCLUSION)
        visibility = MG_SAMPLE(mg_ScreenOcclusion, mg_screen_uv()).r;

    int first = min(mg_LightCounts.x, 1);
    float4 light = mg_select_light(0, mg_directional_shadow(mg_world_position, mg_depth), mask, visibility);
    _LightColor0 *= float(first == 1 && mg_light_reaches(0));
    UnityGI gi = mg_full_gi(light.xyz, light.w);
    gi.indirect.diffuse *= visibility;
    gi.indirect.specular *= visibility;
    float4 color = mg_shade(gi, light.w);

#ifndef MG_UNLIT
    int count = mg_LightCounts.x;
    if (_ADDITIONAL_LIGHTS)
        count += mg_LightCounts.y;
    for (int i = first; i < count; i++) {
        if (mg_light_reaches(i)) {
            light = mg_select_light(i, 1.0, mask, visibility);
            color.rgb += mg_shade(mg_direct_gi(light.xyz, light.w), light.w).rgb;
        }
    }
#endif
    color.rgb += mg_surface.Emission;
    mg_target0 = mg_finish_color(color, mg_FogColor.rgb);
}
