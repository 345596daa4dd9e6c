// The entry point of a compute pass.

#ifdef MG_GROUP_SIZE
layout(MG_GROUP_SIZE) in;
#endif

void main()
{
    mg_thread = gl_GlobalInvocationID;
    mg_group = gl_WorkGroupID;
    mg_thread_in_group = gl_LocalInvocationID;
    mg_index_in_group = gl_LocalInvocationIndex;
    mg_compute();
}
