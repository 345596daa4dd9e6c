// Patterns that need no texture. All give values from 0 to 1.
#ifndef NOISE_HLSL
#define NOISE_HLSL

// Integer mixing gives the same pattern on every GPU, which the usual sine does not.
float3 random3(float3 cell)
{
    uint3 v = uint3(int3(cell) + 4096) * uint3(2654435761u, 2246822519u, 3266489917u);
    uint mixed = v.x ^ (v.y >> 3) ^ (v.z >> 7) ^ (v.y << 9);
    mixed = (mixed ^ (mixed >> 15)) * 2246822519u;
    mixed = (mixed ^ (mixed >> 13)) * 3266489917u;
    return float3(uint3(mixed >> 22, mixed >> 12, mixed >> 2) & 1023u) / 1023.0;
}

float value_noise(float3 p)
{
    float3 cell = floor(p), t = smoothstep(0.0, 1.0, p - cell);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        float3 corner = float3(i & 1, (i >> 1) & 1, i >> 2);
        float3 weight = lerp(1.0 - t, t, corner);
        sum += random3(cell + corner).x * weight.x * weight.y * weight.z;
    }
    return sum;
}

float fractal_noise(float3 p)
{
    float sum = 0.0, weight = 8.0 / 15.0;
    for (int octave = 0; octave < 4; octave++) {
        sum += value_noise(p) * weight;
        p = p.yzx * 2.03 + 7.1;
        weight *= 0.5;
    }
    return sum;
}

// The offset from p to the nearest of a scatter of points, one to a unit cell.
float3 nearest_point(float3 p)
{
    float3 best = 9.0;
    for (int i = 0; i < 8; i++) {
        float3 cell = floor(p - 0.5) + float3(i & 1, (i >> 1) & 1, i >> 2);
        float3 offset = cell + 0.2 + 0.6 * random3(cell) - p;
        if (dot(offset, offset) < dot(best, best))
            best = offset;
    }
    return best;
}

#endif
