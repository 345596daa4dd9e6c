// Read before a hand-written pass that has no fog keywords. Unity's fog macros are empty there, so
// code keeps some of them after it has lost the others.

#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_APPLY_FOG_COLOR(depth, color, fog)
#define UNITY_APPLY_FOG(depth, color)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(output, position)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(output, position)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(output, position)
#define UNITY_EXTRACT_FOG(input)
#define UNITY_EXTRACT_FOG_FROM_TSPACE(input)
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(input)
#define UNITY_EXTRACT_FOG_FROM_EYE_VEC(input)
#define UNITY_RECONSTRUCT_TBN(input) UNITY_EXTRACT_TBN(input)
