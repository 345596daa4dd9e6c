// Fills the G-buffer. Emission and all indirect light go to the fourth target.

void mg_fragment()
{
    mg_evaluate_surface();
    _LightColor0 = float4(0.0, 0.0, 0.0, 0.0);
    UnityGI gi = mg_full_gi(float3(0.0, 1.0, 0.0), 1.0);
#if MG_LIGHTING_DEFERRED_ARITY == 5
    mg_target3 = MG_LIGHTING_DEFERRED(mg_surface, gi, mg_target0, mg_target1, mg_target2);
#else
    mg_target3 = MG_LIGHTING_DEFERRED(mg_surface, mg_view_direction, gi, mg_target0, mg_target1, mg_target2);
#endif
#ifdef MG_FINAL_GBUFFER
    MG_FINAL_GBUFFER(mg_input, mg_surface, mg_target0, mg_target1, mg_target2, mg_target3);
#endif
    if (!UNITY_HDR_ON)
        mg_target3.rgb = exp2(-mg_target3.rgb);
    if (SHADOWS_SHADOWMASK)
        mg_target4 = mg_shadow_mask(mg_lightmap_uv.xy);
}
