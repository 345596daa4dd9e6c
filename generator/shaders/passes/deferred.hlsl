// Fills the G-buffer. Emission and all indirect light go to the fourth target.

void mg_fragment()
{
    mg_evaluate_surface();
    mg_shade_gbuffer(mg_target0, mg_target1, mg_target2, mg_target3);
    if (!UNITY_HDR_ON)
        mg_target3.rgb = exp2(-mg_target3.rgb);
    if (SHADOWS_SHADOWMASK)
        mg_target4 = mg_baked_shadows();
}
