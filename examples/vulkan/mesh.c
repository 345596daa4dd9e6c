#include "mesh.h"

#include <cglm/cglm.h>

static Vertex on_sphere(float u, float v)
{
    float a = 2 * GLM_PIf * (u - 0.5F), b = GLM_PIf * (v - 0.5F);
    float x = sinf(a) * cosf(b), y = sinf(b), z = cosf(a) * cosf(b);
    return (Vertex){{x, y, z}, {x, y, z}, {cosf(a), 0, -sinf(a), 1}, {1, 1, 1, 1}, {u, v}};
}

static Vertex on_quad(float u, float v)
{
    return (Vertex){{2 * u - 1, 2 * v - 1, 0}, {0, 0, 1}, {1, 0, 0, 1}, {1, 1, 1, 1}, {u, v}};
}

static Mesh grid(Gpu *gpu, Vertex (*surface)(float u, float v), int columns, int rows)
{
    static const int CORNERS[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    uint32_t count = 6 * columns * rows;
    Buffer buffer = gpu_buffer(gpu, NULL, count * sizeof(Vertex));
    Vertex *next = buffer.bytes;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            for (int i = 0; i < 6; i++)
                *next++ = surface((float)(x + CORNERS[i][0]) / (float)columns,
                                  (float)(y + CORNERS[i][1]) / (float)rows);
    return (Mesh){buffer.buffer, count};
}

Mesh mesh_sphere(Gpu *gpu)
{
    return grid(gpu, on_sphere, 64, 32);
}

Mesh mesh_quad(Gpu *gpu)
{
    return grid(gpu, on_quad, 1, 1);
}
