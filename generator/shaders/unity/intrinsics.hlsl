// What generator/cg_*.c calls in place of the operators and intrinsics that the compiler gets wrong.

// A remainder has the sign of the dividend. Division is by a rounded reciprocal, so an exact multiple
// can come out one short, and would leave the whole divisor.
#define MG_VECTOR_INTRINSICS(n)                                                     \
    float##n mg_remainder(float##n a, float##n b)                                   \
    {                                                                               \
        float##n rest = a - b * trunc(a / b);                                       \
        return abs(rest) < abs(b) ? rest : (float##n)0;                             \
    }                                                                               \
    int##n mg_remainder(int##n a, int##n b) { return a - b * (a / b); }             \
    float##n mg_ldexp(float##n x, float##n exponent) { return x * exp2(exponent); } \
    float##n mg_whole_power(float##n x, int exponent)                               \
    {                                                                               \
        float##n result = x;                                                        \
        [unroll] for (int i = 1; i < exponent; i++)                                 \
            result *= x;                                                            \
        return result;                                                              \
    }

MG_VECTOR_INTRINSICS()
MG_VECTOR_INTRINSICS(2)
MG_VECTOR_INTRINSICS(3)
MG_VECTOR_INTRINSICS(4)

float mg_normalize(float x) { return sign(x); }

#define MG_EACH_ROW2(f) f(a[0], b[0]), f(a[1], b[1])
#define MG_EACH_ROW3(f) MG_EACH_ROW2(f), f(a[2], b[2])
#define MG_EACH_ROW4(f) MG_EACH_ROW3(f), f(a[3], b[3])
#define MG_TIMES(a, b) a * b

#define MG_MATRIX_INTRINSICS(type, rows)                                                        \
    type mg_times_##type(type a, type b) { return type(MG_EACH_ROW##rows(MG_TIMES)); }          \
    type mg_remainder_##type(type a, type b) { return type(MG_EACH_ROW##rows(mg_remainder)); }  \
    type mg_lerp_##type(type a, type b, type t) { return a + mg_times_##type(b - a, t); }       \
    float4 mg_swizzle_##type(type m, int4 r, int4 c)                                            \
    {                                                                                           \
        return float4(m[r.x][c.x], m[r.y][c.y], m[r.z][c.z], m[r.w][c.w]);                      \
    }

MG_MATRIX_INTRINSICS(float2x2, 2)
MG_MATRIX_INTRINSICS(float2x3, 2)
MG_MATRIX_INTRINSICS(float2x4, 2)
MG_MATRIX_INTRINSICS(float3x2, 3)
MG_MATRIX_INTRINSICS(float3x3, 3)
MG_MATRIX_INTRINSICS(float3x4, 3)
MG_MATRIX_INTRINSICS(float4x2, 4)
MG_MATRIX_INTRINSICS(float4x3, 4)
MG_MATRIX_INTRINSICS(float4x4, 4)
