// Patterns that need no texture. All give values from 0 to 1.
#ifndef NOISE_GLSL
#define NOISE_GLSL

float random(vec2 cell)
{
    uvec2 v = uvec2(ivec2(cell) + 4096) * uvec2(2654435761u, 2246822519u);
    uint mixed = v.x ^ (v.y >> 3) ^ (v.y << 9);
    mixed = (mixed ^ (mixed >> 15)) * 2246822519u;
    mixed = (mixed ^ (mixed >> 13)) * 3266489917u;
    return float(mixed >> 22) / 1023.0;
}

float value_noise(vec2 p)
{
    vec2 cell = floor(p), t = smoothstep(0.0, 1.0, p - cell);
    return mix(mix(random(cell), random(cell + vec2(1, 0)), t.x),
               mix(random(cell + vec2(0, 1)), random(cell + vec2(1, 1)), t.x), t.y);
}

float fractal_noise(vec2 p)
{
    float sum = 0.0, weight = 8.0 / 15.0;
    for (int octave = 0; octave < 4; octave++) {
        sum += value_noise(p) * weight;
        p = p.yx * 2.03 + 7.1;
        weight *= 0.5;
    }
    return sum;
}

#endif
