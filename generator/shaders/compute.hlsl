// The template around a compute pass. generator/glue_compute.c defines MG_RUN_COMPUTE.

static uint3 mg_thread, mg_group, mg_thread_in_group;
static uint mg_index_in_group;

void mg_compute()
{
    mg_instance = 0;
    mg_select_instance();
    MG_RUN_COMPUTE
}
