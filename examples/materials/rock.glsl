#include "../include/noise.glsl"

struct Input {
    vec3 worldPos;
    vec3 worldNormal;
};

// Colour, and in alpha the height.
vec4 stone(vec2 uv)
{
    float height = fractal_noise(uv * 2.5);
    float strata = fractal_noise(vec2(uv.x * 0.3, uv.y * 3.0 + height));
    vec3 color = mix(_Color.rgb, _VeinColor.rgb, smoothstep(0.3, 0.75, strata)) * (0.5 + height);
    return vec4(color * texture(_MainTex, uv).rgb, height);
}

void surf(Input IN, inout SurfaceOutputStandard o)
{
    vec3 p = IN.worldPos * _Scale;
    vec3 weight = pow(abs(IN.worldNormal), vec3(6.0));
#ifdef ONE_PROJECTION
    vec4 rock = stone(weight.y > max(weight.x, weight.z) ? p.xz : weight.x > weight.z ? p.zy : p.xy);
#else
    vec4 rock = (stone(p.zy) * weight.x + stone(p.xz) * weight.y + stone(p.xy) * weight.z) / dot(weight, vec3(1.0));
#endif
    float moss = smoothstep(0.0, 0.12, IN.worldNormal.y + _Moss - 0.5 - rock.a);
    o.Albedo = mix(rock.rgb, _MossColor.rgb * (0.3 + 1.8 * rock.a), moss);
    o.Smoothness = 0.35 * (1.0 - moss);
    o.Occlusion = 0.6 + 0.4 * rock.a;
}
