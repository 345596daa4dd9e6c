// The main directional light, indirect light and emission.

void mg_fragment()
{
    mg_evaluate_surface();
    float attenuation = mg_directional_shadow(mg_world_position, mg_depth);
    attenuation = mg_mix_shadow_mask(attenuation, mg_shadow_mask(mg_lightmap_uv.xy), mg_LightMaskChannel);
    float4 color = mg_shade(mg_full_gi(mg_LightPosition.xyz, attenuation), attenuation);
    color.rgb += mg_surface.Emission;
    mg_target0 = mg_finish_color(color, mg_FogColor.rgb);
}
