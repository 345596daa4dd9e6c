// The template around a hand-written pass. generator/glue_hand_written.c defines the MG_ macros.

#define MG_LINKS(X) X(8, MG_FLAT, uint, mg_instance_link) MG_USER_LINKS(X)
#define MG_DECLARE_LINK(location, interpolation, type, name) static type name;
MG_LINKS(MG_DECLARE_LINK)

void mg_vertex() { MG_RUN_VERTEX }
void mg_fragment() { MG_RUN_FRAGMENT }
