"""HLSL's intrinsics, with arguments kept to where each is defined and well conditioned."""

# Exact, and component by component: the form, the bases that it keeps, how its bounds grow, and whether GLSL has it too.
EXACT = [
    ("abs({0})", "float half int", "same", True),
    ("min({0}, {1})", "float half int uint", "same", True),
    ("max({0}, {1})", "float half int uint", "same", True),
    ("clamp({0}, min({1}, 1), 2)", "float half int uint", "sum", False),
    ("clamp({0}, -1.5, 2.0)", "float", "sum", True),
    ("floor({0})", "float half", "sum", True),
    ("ceil({0})", "float half", "sum", True),
    ("trunc({0})", "float half", "same", True),
    # Never a tie, which fxc folds in another way than it runs.
    ("round({0} + 0.03125)", "float half", "sum", True),
    ("frac({0})", "float half", "sum", True),
    ("saturate({0})", "float half", "sum", True),
    ("fmod({0}, 2.0)", "float half", "same", True),
    ("fmod({0}, -0.5)", "float half", "same", False),
    ("step({0}, {1})", "float half", "sum", True),
    ("lerp({0}, {1}, {2})", "float half", "product", True),
    ("mad({0}, {1}, {2})", "float half int uint", "product", False),
    ("countbits({0})", "uint", "word", False),
    ("reversebits({0})", "uint", "word", False),
    ("firstbitlow({0})", "uint", "word", False),
    ("firstbithigh({0})", "uint", "word", False),
]

# Exact, of one base and to another: the form, the argument's base, the result's, and its bound.
CONVERTING = [
    ("sign({0})", "float", "int", 1),
    ("sign({0})", "int", "int", 1),
    ("isnan({0})", "float", "bool", 1),
    ("isinf({0})", "float", "bool", 1),
    ("isfinite({0})", "float", "bool", 1),
    ("asuint({0} + 40.0)", "float", "uint", 2**32),
    ("asint({0} - 40.0)", "float", "int", 2**32),
    ("firstbithigh({0})", "int", "uint", 2**32),
    ("firstbitlow({0})", "int", "uint", 2**32),
    ("asuint({0})", "int", "uint", 2**32),
    ("asfloat(({0} & 7) * 0x200000 + 0x40000000)", "int", "float", 8),
    ("f32tof16({0} + 40.0)", "float", "uint", 2**16),
    ("f16tof32(({0} & 7) * 0x100 + 0x4000)", "uint", "float", 8),
]

# Inexact and component by component, of floats up to 8.
SMOOTH = [
    "sin({0})", "cos({0})", "tan({0} / 8)", "asin({0} / 9)", "acos({0} / 9)", "atan({0})", "atan2({0} + 0.1, {1} + 0.1)",
    "sinh({0} / 4)", "cosh({0} / 4)", "tanh({0} / 2)", "exp({0} / 4)", "exp2({0} / 2)", "log(abs({0}) + 0.5)",
    "log2(abs({0}) + 0.5)", "log10(abs({0}) + 0.5)", "sqrt(abs({0}))", "rsqrt(abs({0}) + 0.5)", "rcp({0} + 0.125)",
    "pow(abs({0}) + 0.5, {1} / 8)", "smoothstep(-9, {0}, {1})", "smoothstep(9, {0}, {1})", "degrees({0}) / 50", "radians({0})",
    "ldexp({0}, {1} / 4)", "{0} / ({1} + 0.125)", "fmod({0} + 0.1, 0.75)", "({0} + 0.1) % -1.5",
]

# Inexact, of vectors: the form, the arguments' lengths, and the result's. 0 is any one length.
GEOMETRIC = [
    ("length({0})", [0], 1), ("distance({0}, {1})", [0, 0], 1), ("normalize({0} + 0.125)", [0], 0),
    ("reflect({0}, {1} / 8)", [0, 0], 0), ("refract(normalize({0} + 0.125), normalize({1} + 0.125), 0.75)", [0, 0], 0),
    ("faceforward({0}, {1}, {2})", [0, 0, 0], 0), ("dst({0}, {1})", [4, 4], 4),
    ("lit({0} + 0.125, {1} / 8 + 0.015625, abs({2}) + 0.5)", [1, 1, 1], 4),
    ("(float4)D3DCOLORtoUBYTE4(frac({0})) / 32", [4], 4),
    ("_Flat.SampleLevel(sampler_Flat, {0} * 0.3, 0)", [2], 4),
    ("_Flat.SampleLevel(sampler_Flat, {0} * 0.3, 0, int2(1, -2))", [2], 4),
    ("_Flat.SampleGrad(sampler_Flat, {0} * 0.3, {1}, {2})", [2, 2, 2], 4),
    ("_Flat.Load(int3((int2){0} & 3, 0))", [2], 4), ("_Flat[(uint2)abs({0}) & 3]", [2], 4),
    ("_Flat.Gather(sampler_Flat, {0} + 0.05)", [2], 4), ("_Flat.GatherBlue(sampler_Flat, {0} + 0.05)", [2], 4),
    ("_Cube.SampleLevel(sampler_Cube, {0} + float3(0.03, 0.07, 0.11), 0)", [3], 4),
    ("tex2Dlod(_Old, float4({0} * 0.3, 0, 0))", [2], 4), ("tex2Dgrad(_Old, {0} * 0.3, {1}, {2})", [2, 2, 2], 4),
]

# The same, but they take derivatives, so fxc must unroll the loops around them.
IMPLICIT_LEVEL = [
    ("_Flat.Sample(sampler_Flat, {0} * 0.3)", [2], 4), ("_Flat.SampleBias(sampler_Flat, {0} * 0.3, {1})", [2, 1], 4),
    ("_Cube.Sample(sampler_Cube, {0} + float3(0.03, 0.07, 0.11))", [3], 4), ("tex2D(_Old, {0} * 0.3)", [2], 4),
    ("tex2Dproj(_Old, float4({0}, abs({1}) + 3))", [3, 1], 4), ("tex2Dbias(_Old, {0} * 0.3)", [4], 4),
]
