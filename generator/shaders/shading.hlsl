// The shading interface of docs/passes.md: one way to call a lighting model, whichever of the forms it
// is written in.

float2 mg_screen_uv() { return mg_screen_position.xy / mg_screen_position.w; }

// One half vector per vertex can serve only the light of MatgenPass.
static bool mg_many_lights = false;

float3 mg_lighting_view(float3 to_light)
{
    float3 view = mg_view_direction;
    if (MG_HALF_AS_VIEW)
        view = mg_safe_normalize(mg_many_lights ? mg_view_direction + to_light : mg_vertex_view);
    return view;
}

// The light in _LightColor0, with nothing indirect.
UnityGI mg_direct_gi(float3 to_light, float attenuation)
{
    UnityGI gi;
    gi.light.color = _LightColor0.rgb * attenuation;
    gi.light.dir = to_light;
    gi.light.ndotl = saturate(dot(mg_surface.Normal, to_light));
    gi.indirect.diffuse = MG_ZERO3;
    gi.indirect.specular = MG_ZERO3;
    return gi;
}

// That light, and what arrives indirectly.
UnityGI mg_full_gi(float3 to_light, float attenuation)
{
#ifdef MG_LIGHTING_GI
    UnityGI gi = mg_direct_gi(to_light, 1.0);
    UnityGIInput mg_data;
    mg_data.light = gi.light;
    mg_data.worldPos = mg_world_position;
    mg_data.worldViewDir = mg_view_direction;
    mg_data.atten = attenuation;
    mg_data.ambient = MG_ZERO3;
    if (VERTEXLIGHT_ON || _ADDITIONAL_LIGHTS_VERTEX)
        mg_data.ambient = mg_vertex_light;
    mg_data.lightmapUV = mg_lightmap_uv;
    MG_LIGHTING_GI(mg_surface, mg_data, gi);
#else
    UnityGI gi = mg_direct_gi(to_light, attenuation);
    gi.indirect.diffuse = mg_indirect_diffuse(mg_surface.Normal, mg_lightmap_uv, mg_vertex_light);
#endif
    return gi;
}

// The surface's colour under `gi`, without emission.
half4 mg_shade(UnityGI gi, float attenuation)
{
#if defined(MG_UNLIT)
    half4 mg_result = half4(mg_surface.Albedo, mg_surface.Alpha);
    if (_ALPHAPREMULTIPLY_ON)
        mg_result.rgb *= mg_result.a;
#elif defined(MG_LIGHTING_TAKES_GI) && MG_LIGHTING_ARITY == 2
    half4 mg_result = MG_LIGHTING(mg_surface, gi);
#elif defined(MG_LIGHTING_TAKES_GI)
    half4 mg_result = MG_LIGHTING(mg_surface, mg_lighting_view(gi.light.dir), gi);
#else
#if MG_LIGHTING_ARITY == 3
    half4 mg_result = MG_LIGHTING(mg_surface, gi.light.dir, attenuation);
#else
    half4 mg_result = MG_LIGHTING(mg_surface, gi.light.dir, mg_lighting_view(gi.light.dir), attenuation);
#endif
    mg_result.rgb += mg_surface.Albedo * gi.indirect.diffuse;
#endif
    return mg_result;
}

MgLight mg_make_light(float4 position, float4 color, float4 arriving)
{
    MgLight light;
    light.direction = arriving.xyz;
    light.attenuation = arriving.w;
    light.color = color;
    light.position = position;
    light.mg_is_the_pass_light = false;
    return light;
}

MgLight mg_light(float4 position, float4 color, float4 falloff, float3 axis)
{
    return mg_make_light(position, color, mg_arriving_light(position, falloff, axis, mg_world_position));
}

MgLight mg_pass_light()
{
    float3 to_light = mg_LightPosition.xyz;
    if (POINT || POINT_COOKIE || SPOT)
        to_light = normalize(to_light - mg_world_position);
    MgLight light = mg_make_light(mg_LightPosition, mg_LightColor, float4(to_light, mg_light_attenuation(mg_world_position, mg_depth)));
    light.mg_is_the_pass_light = true;
    return light;
}

float mg_main_shadow() { return mg_directional_shadow(mg_world_position, mg_depth); }
float4 mg_baked_shadows() { return mg_shadow_mask(mg_lightmap_uv.xy); }

// Lighting functions read these for themselves.
void mg_use_light(MgLight light)
{
    _WorldSpaceLightPos0 = light.position;
    _LightColor0 = light.color;
    mg_many_lights = !light.mg_is_the_pass_light;
}

half4 mg_shade_light(MgLight light)
{
#ifdef MG_UNLIT
    return half4(0.0, 0.0, 0.0, mg_surface.Alpha);
#else
    mg_use_light(light);
    return mg_shade(mg_direct_gi(light.direction, light.attenuation), light.attenuation);
#endif
}

half4 mg_shade_indirect(MgLight light, half visibility)
{
    mg_use_light(light);
    UnityGI gi = mg_full_gi(light.direction, light.attenuation);
    gi.indirect.diffuse *= visibility;
    gi.indirect.specular *= visibility;
    return mg_shade(gi, light.attenuation);
}

#ifdef MG_LIGHTING_DEFERRED
void mg_shade_gbuffer(out float4 diffuse, out float4 specular, out float4 normal, out float4 emission)
{
    _LightColor0 = float4(0.0, 0.0, 0.0, 0.0);
    UnityGI gi = mg_full_gi(float3(0.0, 1.0, 0.0), 1.0);
#if MG_LIGHTING_DEFERRED_ARITY == 5
    emission = MG_LIGHTING_DEFERRED(mg_surface, gi, diffuse, specular, normal);
#else
    emission = MG_LIGHTING_DEFERRED(mg_surface, mg_view_direction, gi, diffuse, specular, normal);
#endif
#ifdef MG_FINAL_GBUFFER
    MG_FINAL_GBUFFER(mg_input, mg_surface, diffuse, specular, normal, emission);
#endif
}
#endif

float4 mg_prepass_normal()
{
    float4 mg_result = float4(mg_surface.Normal * 0.5 + 0.5, 0.0);
#ifdef MG_OUTPUT_HAS_Specular
    mg_result.a = mg_surface.Specular;
#endif
#ifdef MG_FINAL_PREPASS
    MG_FINAL_PREPASS(mg_input, mg_surface, mg_result);
#endif
    return mg_result;
}

#ifdef MG_LIGHTING_PREPASS
float4 mg_shade_prepass(float4 light)
{
    light.rgb += mg_indirect_diffuse(mg_surface.Normal, mg_lightmap_uv, MG_ZERO3);
    return MG_LIGHTING_PREPASS(mg_surface, light);
}
#endif

// Applies finalcolor, fog and the rule that opaque output has alpha 1.
half4 mg_finish_color(half4 mg_result, half3 fog_color)
{
#ifdef MG_FINAL_COLOR
    MG_FINAL_COLOR(mg_input, mg_surface, mg_result);
#endif
    if (_ALPHAPREMULTIPLY_ON)
        fog_color *= mg_result.a;
    if (MG_BLEND_ADD) // what lies behind has the fog's colour already
        fog_color = MG_ZERO3;
    mg_result.rgb = mg_apply_fog(mg_result.rgb, fog_color, mg_depth);
    if (!MG_KEEP_ALPHA)
        mg_result.a = 1.0;
    return mg_result;
}
