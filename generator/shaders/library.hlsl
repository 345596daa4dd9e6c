// The shader library. GLSL materials call it too, all but unity/, so its matrices there are floats
// of several rows and columns, and a texture is never a parameter.
//
// Keywords are specialisation constants, so the library tests them with `if`, never with `#if`, and
// avoids an early `return` under one. A uniform declared here is an optional property: the
// material's when it has one of that name, else the constant given.

#include "prelude.hlsl"
#ifdef MG_WITH_MOTION_VECTORS
#include "last_frame.hlsl"
#endif
#include "state.hlsl"
#include "helpers.hlsl"
#if defined(MG_WITH_SKINNING) || defined(MG_WITH_MORPHING)
#include "deform.hlsl"
#endif
#include "lighting/types.hlsl"
#include "lighting/lights.hlsl"
#include "lighting/gi.hlsl"
#include "lighting/brdf.hlsl"
#include "lighting/classic.hlsl"
#include "lighting/metallic.hlsl"
#include "lighting/gltf.hlsl"
#include "fog.hlsl"

#ifdef MG_UNITY
#include "unity/unity.hlsl"
#endif
