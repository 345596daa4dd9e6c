// UnityStandardUtils.

float SpecularStrength(float3 specular) { return max(specular.r, max(specular.g, specular.b)); }
float LerpOneTo(float value, float t) { return lerp(1.0, value, t); }
float3 LerpWhiteTo(float3 color, float t) { return lerp(MG_ONE3, color, t); }
float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 0.001)); }
float3 NormalizePerVertexNormal(float3 normal) { return normal; }
float3 NormalizePerPixelNormal(float3 normal) { return normalize(normal); }
float2 ParallaxOffset1Step(float height, float scale, float3 view) { return ParallaxOffset(height, scale, view); }

// Whiteout blending.
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }

// Bump mapping without tangents (Mikkelsen 2010), from how position and height change across the screen.
float3 CalculateSurfaceGradient(float3 normal, float3 right, float3 up, float rise_right, float rise_up)
{
    return cross(rise_right * up - rise_up * right, normal) / dot(cross(right, up), normal);
}

float3 PerturbNormal(float3 normal, float3 right, float3 up, float rise_right, float rise_up)
{
    return normalize(normal - CalculateSurfaceGradient(normal, right, up, rise_right, rise_up));
}

float3 CalculateSurfaceNormal(float3 position, float3 normal, float2 slope, float2 uv)
{
    float2 rises = mul(float2x2(ddx(uv), ddy(uv)), slope);
    return PerturbNormal(normal, ddx(position), ddy(position), rises.x, rises.y);
}

// The rows are the tangent, the bitangent and the normal.
float3x3 CreateTangentToWorldPerVertex(float3 normal, float3 tangent, float handedness)
{
    return float3x3(tangent, cross(normal, tangent) * handedness * unity_WorldTransformParams.w, normal);
}

// From the probe's centre to where the ray leaves its box. A centre with w = 0 has no box.
float3 BoxProjectedCubemapDirection(float3 direction, float3 position, float4 centre, float4 low, float4 high)
{
    float3 result = direction;
    if (centre.w > 0.0) {
        float3 ray = normalize(direction);
        float3 exits = max((high.xyz - position) / ray, (low.xyz - position) / ray);
        result = position + ray * min(exits.x, min(exits.y, exits.z)) - centre.xyz;
    }
    return result;
}
