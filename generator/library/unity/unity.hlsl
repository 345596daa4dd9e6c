// What Unity's headers offer a shader, beyond the names that both languages get.

#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_INSTANCING_BUFFER_START(buffer)
#define UNITY_INSTANCING_BUFFER_END(buffer)
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name : MG_INSTANCED;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
#define INTERNAL_DATA
