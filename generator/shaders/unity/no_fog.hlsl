// Read before a hand-written pass that has no fog keywords. Unity's fog macros are empty there, so
// code keeps some of them after it has lost the others.

#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_APPLY_FOG_COLOR(depth, color, fog)
#define UNITY_APPLY_FOG(depth, color)
