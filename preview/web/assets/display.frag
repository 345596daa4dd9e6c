// What preview/image.c does to a picture: tone mapping, the mean of a pixel's samples, and sRGB.

uniform sampler2D scene;
out vec4 color;

vec3 tone_map(vec3 light)
{
    const float KNEE = 0.75, ROOM = 1.0 - KNEE, BLEACH = 0.15;
    light = min(mix(vec3(0.0), light, greaterThan(light, vec3(0.0))), 6e4);
    float peak = max(light.r, max(light.g, light.b));
    if (peak <= KNEE)
        return light;
    float mapped = 1.0 - ROOM * ROOM / (peak - KNEE + ROOM);
    return mapped * mix(vec3(1.0), light / peak, 1.0 / (BLEACH * (peak - mapped) + 1.0));
}

void main()
{
    vec3 mean = vec3(0.0);
    for (int i = 0; i < SAMPLES * SAMPLES; i++)
        mean += tone_map(texelFetch(scene, ivec2(gl_FragCoord.xy) * SAMPLES + ivec2(i % SAMPLES, i / SAMPLES), 0).rgb);
    mean /= float(SAMPLES * SAMPLES);
    color = vec4(mix(1.055 * pow(mean, vec3(1.0 / 2.4)) - 0.055, 12.92 * mean, lessThanEqual(mean, vec3(0.0031308))), 1.0);
}
