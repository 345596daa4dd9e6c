// What happens to a vertex before the material sees it. generator/glue_engine.c defines the macros.

#define MG_DECLARE_LINK(location, interpolation, type, name) static type name;
MG_OWN_ATTRIBUTES(MG_DECLARE_LINK)

void mg_prepare_vertex()
{
#ifdef MG_PROJECT_VERTEX
    MG_PROJECT_VERTEX(mg_project_vertex)
#endif
#if defined(MG_WITH_SKINNING) || defined(MG_WITH_MORPHING)
    mg_deform();
#endif
}
