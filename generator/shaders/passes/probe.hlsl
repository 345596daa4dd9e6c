// Tells whether the surface function writes Normal: if it does not, the output is this constant,
// which compiler/frontend.c looks for.

void mg_fragment()
{
    mg_prepare_surface();
    mg_surface.Normal = float3(0.125, 0.375, 0.625);
    MG_SURFACE(mg_input, mg_surface);
    mg_target0 = float4(mg_surface.Normal.xyz, 0.875);
}
