// The intrinsics and operators that GLSL has nothing for. Each is read once for every type T that
// it is called with. Float, Int, Uint and Bool have T's shape, and ROWS is its number of rows.

bool all_rows(T m) { return all(m[0]) && all(m[1]) && all(m[ROWS / 2]) && all(m[ROWS - 1]); }
bool any_rows(T m) { return any(m[0]) || any(m[1]) || any(m[ROWS / 2]) || any(m[ROWS - 1]); }

// A double is held in a float, so its last 29 bits are lost, as are the exponents that a float lacks.
Float asdouble(T low, T high)
{
    Int exponent = clamp(Int(high >> 20 & 0x7FF) - 896, 0, 255);
    return asfloat(high & 0x80000000 | exponent << 23 | (exponent % 255 != 0 ? high << 3 & 0x7FFFF8 | low >> 29 : 0));
}

void split_double(T x, out Uint low, out Uint high)
{
    Uint bits = asuint(x);
    low = bits << 29;
    high = bits & 0x80000000 | (x != 0 ? ((bits & 0x7FFFFFFF) >> 3) + (896 << 20) : 0);
}

void clip(T x)
{
    if (any(x < 0))
        discard;
}

int4 D3DCOLORtoUBYTE4(float4 color) { return color.zyxw * 255.001953; }

float4 dst(float4 a, float4 b) { return float4(1, a.y * b.y, a.z, b.w); }

// A remainder has the sign of the dividend. Division is by a rounded reciprocal, so an exact multiple
// can come out one short, and would leave the whole divisor.
T fmod(T a, T b)
{
    T rest = a - b * trunc(a / b);
    return abs(rest) < abs(b) ? rest : 0;
}

T remainder(T a, T b) { return a - b * (a / b); }

// Direct3D leaves the sign out of the mantissa.
T frexp(T x, out T exponent)
{
    Uint bits = asuint(x);
    exponent = x != 0 ? Int(bits >> 23 & 0xFF) - 126 : 0;
    return x != 0 ? asfloat(bits & 0x007FFFFF | 0x3F000000) : 0;
}

Bool isfinite(T x) { return (asuint(x) & 0x7F800000) != 0x7F800000; }

float4 lit(float n_dot_l, float n_dot_h, float power)
{
    return float4(1, max(n_dot_l, 0), n_dot_l < 0 || n_dot_h < 0 ? 0 : pow(n_dot_h, power), 1);
}

T log10(T x) { return log2(x) * 0.30102999566398120; }

T modf(T x, out T whole)
{
    whole = trunc(x);
    return x - whole;
}

// Sums of the differences between bytes, at four alignments. A zero in the reference is a mask.
uint4 msad4(uint reference, uint2 source, uint4 sums)
{
    uint4 windows = uint4(source.x, source.xxx >> uint3(8, 16, 24) | source.yyy << uint3(24, 16, 8));
    for (uint shift = 0; shift < 32; shift += 8) {
        int wanted = reference >> shift & 0xFF;
        sums += wanted != 0 ? abs(int4(windows >> shift & 0xFF) - wanted) : 0;
    }
    return sums;
}

// The offset is in sixteenths of a pixel, and only its last four bits count.
T snapped(T x, int2 offset)
{
    float2 pixels = (offset << 28 >> 28) / 16.0;
    return x + ddx_fine(x) * pixels.x + ddy_fine(x) * pixels.y;
}

void sincos(T angle, out T sine, out T cosine)
{
    sine = sin(angle);
    cosine = cos(angle);
}

// The power is a constant from 1 to 15, so only the products that it needs are left.
T whole_power(T x, int power)
{
    T square = x * x, fourth = square * square, result = 1;
    if (power & 1)
        result = x;
    if (power & 2)
        result *= square;
    if (power & 4)
        result *= fourth;
    if (power & 8)
        result *= fourth * fourth;
    return result;
}
