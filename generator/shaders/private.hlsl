// Macros that the library needs and the user's code must not see.

#ifdef MG_GLSL
#undef float2
#undef float3
#undef float4
#undef float3x3
#undef float4x4
#undef uint4
#undef static
#undef lerp
#undef frac
#undef rsqrt
#undef saturate
#undef mul
#endif
