// Comes before each of the renderer's own shaders. They are the engine's half of docs/engine.md, so
// they share no code with the shader library, and use its names only for the same values.

precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
precision highp sampler2DShadow;

uniform mat4 mg_ViewProjection, mg_InverseView, mg_InverseProjection;
uniform vec4 mg_CameraPosition, mg_ScreenParams, mg_FogColor, mg_FogParams;
uniform vec4 mg_LightPosition, mg_LightColor, mg_ShadowSplits, mg_ShadowParams;
uniform mat4 mg_WorldToShadow[4];
uniform sampler2DShadow mg_ShadowMap;
uniform sampler2D depth_buffer;

vec4 fetch(sampler2D target, vec4 pixel) { return texelFetch(target, ivec2(pixel.xy), 0); }

// The point in view space that a pixel shows at a stored depth.
vec3 view_position(vec4 pixel, float depth)
{
    vec4 position = mg_InverseProjection * vec4(vec3(pixel.xy / mg_ScreenParams.xy, depth) * 2.0 - 1.0, 1.0);
    return position.xyz / position.w;
}

vec3 to_world(vec3 position) { return (mg_InverseView * vec4(position, 1.0)).xyz; }

// The share of a surface's own colour that gets through the fog.
float clearness(float eye_depth)
{
#if defined(FOG_LINEAR)
    return clamp(eye_depth * mg_FogParams.z + mg_FogParams.w, 0.0, 1.0);
#elif defined(FOG_EXP)
    return exp2(-eye_depth * mg_FogParams.y);
#elif defined(FOG_EXP2)
    return exp2(-eye_depth * eye_depth * mg_FogParams.x * mg_FogParams.x);
#else
    return 1.0;
#endif
}

mat4 cascade(float eye_depth)
{
    return mg_WorldToShadow[int(dot(step(mg_ShadowSplits.xyz, vec3(eye_depth)), vec3(1.0)))];
}

float shadow_tap(vec3 at) { return textureLod(mg_ShadowMap, at, 0.0); }
