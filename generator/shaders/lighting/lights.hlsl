// How much of a light arrives: falloff, cones, cookies and shadows.

// Inverse square, smoothly brought to zero at the range.
float mg_distance_falloff(float distance_squared, float inverse_range_squared)
{
    float share = distance_squared * inverse_range_squared;
    float window = saturate(1.0 - share * share);
    return window * window / max(distance_squared, 1e-4);
}

float mg_cone_falloff(float3 to_light, float3 axis, float4 falloff)
{
    float cone = saturate(-dot(to_light, axis) * falloff.y + falloff.z);
    return cone * cone;
}

float mg_cookie(float3 position)
{
    float4 projected = mul(mg_WorldToCookie, float4(position, 1.0));
    float share = 1.0;
    if (DIRECTIONAL_COOKIE)
        share = MG_SAMPLE(mg_Cookie, projected.xy).a;
    if (SPOT)
        share = MG_SAMPLE(mg_Cookie, projected.xy / projected.w).a;
    if (POINT_COOKIE)
        share = MG_SAMPLE(mg_CookieCube, projected.xyz).a;
    return share;
}

float mg_shadow_tap(float3 at, float2 offset) { return MG_SAMPLE_SHADOW(mg_ShadowMap, at.xy + offset, at.z); }

float mg_cascade_shadow(float3 position, float depth)
{
    float4 passed = step(mg_ShadowSplits, float4(depth, depth, depth, depth));
    float4 at = mul(mg_WorldToShadow[int(passed.x + passed.y + passed.z)], float4(position, 1.0));
    return max(MG_SAMPLE_SHADOW(mg_ShadowMap, at.xy, at.z), passed.w);
}

float mg_spot_shadow(float3 position)
{
    float4 projected = mul(mg_WorldToShadow[0], float4(position, 1.0));
    float3 at = projected.xyz / projected.w;
    float r = mg_ShadowParams.y;
    float lit;
    if (SHADOWS_SOFT)
        lit = 0.25 * (mg_shadow_tap(at, float2(-r, -r)) + mg_shadow_tap(at, float2(r, -r)) +
                      mg_shadow_tap(at, float2(-r, r)) + mg_shadow_tap(at, float2(r, r)));
    else
        lit = MG_SAMPLE_SHADOW(mg_ShadowMap, at.xy, at.z);
    return lit;
}

// What a cube shadow map stores.
float mg_light_distance(float3 position) { return length(position - mg_LightPosition.xyz) * sqrt(mg_LightFalloff.x); }

float mg_cube_tap(float3 direction, float own) { return step(own, MG_SAMPLE_LEVEL(mg_ShadowCube, direction, 0.0).r); }

float mg_point_shadow(float3 position)
{
    float3 direction = position - mg_LightPosition.xyz;
    float own = mg_light_distance(position) - mg_ShadowParams.z;
    float r = mg_ShadowParams.y * length(direction);
    float lit;
    if (SHADOWS_SOFT)
        lit = 0.25 * (mg_cube_tap(direction + float3(r, r, r), own) + mg_cube_tap(direction + float3(-r, -r, r), own) +
                      mg_cube_tap(direction + float3(-r, r, -r), own) + mg_cube_tap(direction + float3(r, -r, -r), own));
    else
        lit = mg_cube_tap(direction, own);
    return lit;
}

float mg_directional_shadow(float3 position, float depth)
{
    float lit = 1.0;
    if (SHADOWS_SCREEN)
        lit = lerp(1.0, mg_cascade_shadow(position, depth), mg_ShadowParams.x);
    return lit;
}

// Everything that dims the light of an additive pass.
float mg_light_attenuation(float3 position, float depth)
{
    float3 to_light = mg_LightPosition.xyz - position;
    float share = mg_cookie(position) * mg_directional_shadow(position, depth);
    if (POINT || POINT_COOKIE || SPOT)
        share *= mg_distance_falloff(dot(to_light, to_light), mg_LightFalloff.x);
    if (SPOT)
        share *= mg_cone_falloff(normalize(to_light), mg_LightAxis.xyz, mg_LightFalloff);
    if (SHADOWS_DEPTH)
        share *= lerp(1.0, mg_spot_shadow(position), mg_ShadowParams.x);
    if (SHADOWS_CUBE)
        share *= lerp(1.0, mg_point_shadow(position), mg_ShadowParams.x);
    return share;
}

float4 mg_shadow_mask(float2 lightmap_uv)
{
    float4 mask = float4(1.0, 1.0, 1.0, 1.0);
    if (SHADOWS_SHADOWMASK)
        mask = MG_SAMPLE(mg_ShadowMask, lightmap_uv);
    if (LIGHTPROBE_SH)
        mask = mg_ProbeOcclusion;
    return mask;
}

// A real-time shadow, darkened by the light's channel of the mask.
float mg_mix_shadow_mask(float lit, float4 mask, float4 channel)
{
    float mixed = lit;
    if (SHADOWS_SHADOWMASK || LIGHTPROBE_SH)
        mixed = min(lit, 1.0 - dot(1.0 - mask, channel));
    return mixed;
}

bool mg_light_reaches(int index) { return (mg_LightLayers[index].x & mg_RenderingLayers) != 0u; }

// The direction to a light, and in w how much of it arrives.
float4 mg_arriving_light(float4 source, float4 falloff, float3 axis, float3 position)
{
    float3 offset = source.xyz - position * source.w;
    float3 to_light = mg_safe_normalize(offset);
    float local = mg_distance_falloff(dot(offset, offset), falloff.x) * mg_cone_falloff(to_light, axis, falloff);
    return float4(to_light, lerp(1.0, local, source.w));
}

float4 mg_listed_light(int index, float3 position)
{
    float4 light = mg_arriving_light(mg_LightPositions[index], mg_LightFalloffs[index], mg_LightAxes[index].xyz, position);
    return float4(light.xyz, light.w * float(mg_light_reaches(index)));
}

float3 mg_vertex_lights(float3 position, float3 normal)
{
    float3 sum = MG_ZERO3;
    if (VERTEXLIGHT_ON) {
        for (int i = 0; i < 4; i++) {
            float3 offset = mg_VertexLightPositions[i].xyz - position;
            float share = mg_distance_falloff(dot(offset, offset), mg_VertexLightPositions[i].w);
            sum += mg_VertexLightColors[i].rgb * (share * saturate(dot(normal, mg_safe_normalize(offset))));
        }
    }
    if (_ADDITIONAL_LIGHTS_VERTEX) {
        for (int k = mg_LightCounts.x; k < mg_LightCounts.x + mg_LightCounts.y; k++) {
            float4 light = mg_listed_light(k, position);
            sum += mg_LightColors[k].rgb * (light.w * saturate(dot(normal, light.xyz)));
        }
    }
    return sum;
}
