// Follows a pass's own file, and calls its functions. generator/glue_engine.c defines the macros.

#include "system_values.hlsl"
MG_PASS_LINKS(MG_DECLARE_LINK)

void mg_run_vertex()
{
    mg_place_vertex();
#ifdef MG_PASS_VERTEX
    MG_PASS_VERTEX
#endif
    mg_send_vertex();
}

void mg_run_fragment()
{
#ifdef MG_PASS_FRAGMENT
    MG_PASS_FRAGMENT
#else
    mg_evaluate_surface();
#endif
}
