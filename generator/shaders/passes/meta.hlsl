// Albedo or emission, laid out by lightmap uv, for a light baker.

void mg_fragment()
{
    mg_evaluate_surface();
    mg_target0 = float4(mg_surface.Albedo * mg_MetaControl.x + mg_surface.Emission * mg_MetaControl.y, 1.0);
}
