// UnityInstancing. Both stages choose the instance before any of the user's code runs, so there is
// nothing left to set up or to pass on.

#define MG_DEFINED_UNITY_INSTANCING_ENABLED INSTANCING_ON
#define MG_DEFINED_UNITY_ANY_INSTANCING_ENABLED INSTANCING_ON

#define unity_InstanceID mg_instance
#define UNITY_GET_INSTANCE_ID(input) mg_instance
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define DEFAULT_UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#define DEFAULT_UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)

#define UNITY_INSTANCING_BUFFER_START(buffer)
#define UNITY_INSTANCING_BUFFER_END(buffer)
#define UNITY_INSTANCING_CBUFFER_START(buffer)
#define UNITY_INSTANCING_CBUFFER_END
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name : MG_INSTANCED;

// (buffer, name), or in older code (name).
#define MG_SECOND(first, second, ...) second
#define UNITY_ACCESS_INSTANCED_PROP(...) MG_SECOND(__VA_ARGS__, __VA_ARGS__)
