// The main directional light, indirect light and emission.

void mg_fragment()
{
    mg_evaluate_surface();
    MgLight light = mg_pass_light();
    light.attenuation = mg_mix_shadow_mask(light.attenuation, mg_baked_shadows(), mg_LightMaskChannel);
    half4 color = mg_shade_indirect(light, 1.0);
    color.rgb += mg_surface.Emission;
    mg_target0 = mg_finish_color(color, mg_FogColor.rgb);
}
