// One light over the G-buffer, or with PREPASS into the light buffer. docs/lighting.md has the formulas.

uniform vec4 mg_LightFalloff, mg_LightAxis, mg_LightMaskChannel;
uniform mat4 mg_WorldToCookie;
uniform sampler2D gbuffer0, gbuffer1, gbuffer2, gbuffer4, mg_Cookie;
uniform samplerCube mg_CookieCube, mg_ShadowCube;
out vec4 color;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float schlick(float cosine) { return square(square(1.0 - cosine)) * (1.0 - cosine); }

float shadow(vec3 position, float eye_depth)
{
    const vec3 CORNERS[4] = vec3[4](vec3(1, 1, 1), vec3(-1, -1, 1), vec3(-1, 1, -1), vec3(1, -1, -1));
#ifdef SHADOWS_SOFT
    float radius = mg_ShadowParams.y;
#else
    float radius = 0.0;
#endif
    float lit = 0.0;
#if defined(SHADOWS_SCREEN)
    lit = max(shadow_tap((cascade(eye_depth) * vec4(position, 1.0)).xyz), step(mg_ShadowSplits.w, eye_depth));
#elif defined(SHADOWS_DEPTH)
    vec4 at = mg_WorldToShadow[0] * vec4(position, 1.0);
    for (int i = 0; i < 4; i++)
        lit += 0.25 * shadow_tap(at.xyz / at.w + vec3(CORNERS[i].xy * radius, 0.0));
#elif defined(SHADOWS_CUBE)
    vec3 ray = position - mg_LightPosition.xyz;
    float own = length(ray) * sqrt(mg_LightFalloff.x) - mg_ShadowParams.z;
    for (int i = 0; i < 4; i++)
        lit += 0.25 * step(own, textureLod(mg_ShadowCube, ray + CORNERS[i] * radius * length(ray), 0.0).r);
#else
    lit = 1.0;
#endif
    return mix(1.0, lit, mg_ShadowParams.x);
}

float falloff_and_cookie(vec3 position, vec3 offset)
{
    vec4 projected = mg_WorldToCookie * vec4(position, 1.0);
    float share = 1.0;
#if defined(POINT) || defined(POINT_COOKIE) || defined(SPOT)
    float squared = dot(offset, offset);
    share = square(saturate(1.0 - square(squared * mg_LightFalloff.x))) / max(squared, 1e-4);
    share *= square(saturate(-dot(normalize(offset), mg_LightAxis.xyz) * mg_LightFalloff.y + mg_LightFalloff.z));
#endif
#if defined(DIRECTIONAL_COOKIE) || defined(SPOT)
    share *= textureLod(mg_Cookie, projected.xy / projected.w, 0.0).a;
#elif defined(POINT_COOKIE)
    share *= textureLod(mg_CookieCube, projected.xyz, 0.0).a;
#endif
    return share;
}

struct Cosines {
    float nl, nv, nh, lh;
};

float blinn_phong(Cosines c, float exponent_share) { return pow(max(c.nh, 1e-20), exponent_share * 128.0); }

vec3 standard(Cosines c, vec3 diffuse, vec3 specular, float smoothness)
{
    float roughness = max(square(1.0 - smoothness), 0.002);
    float grazing = 2.0 * square(c.lh) * (1.0 - smoothness) - 0.5;
    float disney = (1.0 + grazing * schlick(c.nl)) * (1.0 + grazing * schlick(c.nv));
    float ggx = square(roughness) / (square(square(c.nh) * (square(roughness) - 1.0) + 1.0) + 1e-7);
    float smith = 0.5 / (mix(2.0 * c.nl * c.nv, c.nl + c.nv, roughness) + 1e-5);
    return (diffuse * disney + mix(specular, vec3(1.0), schlick(c.lh)) * ggx * smith) * c.nl;
}

vec3 lit(Cosines c, vec3 diffuse, vec3 specular, float smoothness)
{
    float roughness = square(1.0 - smoothness);
    float d = square(c.nh) * (square(roughness) - 1.0) + 1.00001;
    return (diffuse + specular * square(roughness / d) / (max(0.1, square(c.lh)) * (roughness * 4.0 + 2.0))) * c.nl;
}

void main()
{
    float depth = fetch(depth_buffer, gl_FragCoord).r;
    if (depth == 1.0)
        discard;
#ifdef PREPASS
    vec4 surface = fetch(gbuffer0, gl_FragCoord);
    float baked = 1.0;
#else
    vec4 surface = fetch(gbuffer2, gl_FragCoord);
    float baked = 1.0 - dot(1.0 - fetch(gbuffer4, gl_FragCoord), mg_LightMaskChannel);
#endif
    vec3 seen = view_position(gl_FragCoord, depth), position = to_world(seen);
    vec3 offset = mg_LightPosition.xyz - position * mg_LightPosition.w;
    vec3 light = mg_LightColor.rgb * falloff_and_cookie(position, offset) * min(shadow(position, -seen.z), baked);

    vec3 n = normalize(surface.xyz * 2.0 - 1.0), l = normalize(offset), v = normalize(mg_CameraPosition.xyz - position);
    vec3 h = (l + v) * inversesqrt(max(dot(l + v, l + v), 1e-12));
    Cosines c = Cosines(saturate(dot(n, l)), abs(dot(n, v)), saturate(dot(n, h)), saturate(dot(l, h)));
#ifdef PREPASS
    color = vec4(light * c.nl, dot(light, vec3(0.2126, 0.7152, 0.0722)) * blinn_phong(c, surface.a));
#ifndef UNITY_HDR_ON
    color = exp2(-color);
#endif
#else
    vec3 diffuse = fetch(gbuffer0, gl_FragCoord).rgb;
    vec4 specular = fetch(gbuffer1, gl_FragCoord);
    float model = round(surface.a * 3.0);
    vec3 reflected = model == 1.0   ? diffuse * c.nl + specular.rgb * blinn_phong(c, specular.a)
                     : model == 2.0 ? lit(c, diffuse, specular.rgb, specular.a)
                                    : standard(c, diffuse, specular.rgb, specular.a);
    color = vec4(light * reflected, 0.0);
#endif
}
