// One way to call a lighting model, whichever of the forms it is written in.

float2 mg_screen_uv() { return mg_screen_position.xy / mg_screen_position.w; }

// Set by a pass that shades several lights, for which one half vector per vertex cannot serve.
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
float4 mg_shade(UnityGI gi, float attenuation)
{
#if defined(MG_UNLIT)
    float4 mg_result = float4(mg_surface.Albedo, mg_surface.Alpha);
    if (_ALPHAPREMULTIPLY_ON)
        mg_result.rgb *= mg_result.a;
#elif defined(MG_LIGHTING_TAKES_GI) && MG_LIGHTING_ARITY == 2
    float4 mg_result = MG_LIGHTING(mg_surface, gi);
#elif defined(MG_LIGHTING_TAKES_GI)
    float4 mg_result = MG_LIGHTING(mg_surface, mg_lighting_view(gi.light.dir), gi);
#else
#if MG_LIGHTING_ARITY == 3
    float4 mg_result = MG_LIGHTING(mg_surface, gi.light.dir, attenuation);
#else
    float4 mg_result = MG_LIGHTING(mg_surface, gi.light.dir, mg_lighting_view(gi.light.dir), attenuation);
#endif
    mg_result.rgb += mg_surface.Albedo * gi.indirect.diffuse;
#endif
    return mg_result;
}

// Applies finalcolor, fog and the rule that opaque output has alpha 1.
float4 mg_finish_color(float4 mg_result, float3 fog_color)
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
