// The normal and the highlight's sharpness, from which the engine fills the light buffer.

void mg_fragment()
{
    mg_evaluate_surface();
    mg_target0 = float4(mg_surface.Normal * 0.5 + 0.5, 0.0);
#ifdef MG_OUTPUT_HAS_Specular
    mg_target0.a = mg_surface.Specular;
#endif
#ifdef MG_FINAL_PREPASS
    MG_FINAL_PREPASS(mg_input, mg_surface, mg_target0);
#endif
}
