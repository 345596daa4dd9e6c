// The normal and the highlight's sharpness, from which the engine fills the light buffer.

void mg_fragment()
{
    mg_evaluate_surface();
    mg_target0 = mg_prepass_normal();
}
