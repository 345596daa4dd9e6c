// What stands before the random programs of a shader. Each program fills a column, and each row has other inputs.
static float4 in0, in1, in2;
static int4 in3;
static uint4 hash;
static float total, tolerance;
static int ticks;

void see(int4 v) { hash = hash.yzwx * 31u + uint4(v); }
void add(float4 v) { total += dot(v, float4(1.0, 0.8, 0.6, 0.4)); tolerance += 0.001 * (2.0 + length(v)); }
float blend(float a, float b, float c) { return a + 2.0 * b - 4.0 * c; }
#ifdef MESA // It too reads a variable that is passed only after the other arguments.
float now(float x) { return x; }
#define blend(a, b, c) blend(now(a), now(b), c)
#endif
int tick() { ticks++; return ticks & 7; }

void begin(int row)
{
    in0 = _Inputs[4 * row];
    in1 = _Inputs[4 * row + 1];
    in2 = _Inputs[4 * row + 2];
    in3 = int4(_Inputs[4 * row + 3]);
    hash = uint4(1u, 2u, 3u, 4u);
    total = tolerance = 0.0;
    ticks = 0;
}

float4 end()
{
    uint folded = ((hash.x * 8191u + hash.y) * 8191u + hash.z) * 8191u + hash.w;
    return float4(float(folded >> 16), float((folded & 65535u) + uint(ticks)), total, tolerance);
}
