#include "compiler/debug/names.h"

/* SPIRV-Cross renames most of a target's keywords by itself. These are the rest. */
static const char KEYWORDS[] =
    "alignas alignof and and_eq auto bitand bitor catch compl const_cast constexpr decltype delete "
    "dynamic_cast explicit friend mutable new noexcept not not_eq nullptr operator or or_eq "
    "private "
    "protected register reinterpret_cast signed static_assert static_cast thread_local throw try "
    "typeid typename virtual wchar_t xor xor_eq ray_data object_data threadgroup_imageblock NULL "
    "_Alignas _Alignof _Atomic _Bool _Complex _Float16 _Generic _Nonnull _Nullable _Pragma";

/* What the output itself names, and what Metal's library has for floats. */
static const char TAKEN[] =
    "access array as_type asfloat asint asuint atan2 clip clz component copysign cospi countbits "
    "ctz ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine depth2d depth2d_array depthcube dfdx dfdy "
    "discard_fragment distance_squared divide dst exp10 f16tof32 f32tof16 fabs fast fdim "
    "firstbithigh firstbitlow fmax fmin fmod frac frag_main frexp ilogb isfinite isnormal "
    "length_squared lerp log10 mad main0 main0_in main0_out median3 metal modf mul nextafter "
    "popcount powr rcp reverse_bits reversebits rint rsqrt sampler saturate select signbit sincos "
    "sinpi size_t stage_input stage_output tanpi texture2d texture2d_array texture3d texturecube "
    "vert_main comp_main";

static bool is_type_name(Str name)
{
    if (str_starts_with(name, "packed_"))
        name = (Str){name.ptr + strlen("packed_"), name.len - strlen("packed_")};
    if (name.len > 3 && name.ptr[name.len - 2] == 'x' && char_is_digit(name.ptr[name.len - 1]))
        name.len -= 2;
    if (name.len > 1 && char_is_digit(name.ptr[name.len - 1]))
        name.len--;
    return str_in(name, "bool char uchar short ushort int uint long ulong half float double dword "
                        "min16float min10float min16int min12int min16uint");
}

Inst *debug_name(Module *module, const Inst *given)
{
    const Inst *def = module->defs[given->args[0]];
    bool is_member = given->op == SpvOpMemberName;
    const char *name = (const char *)&given->args[1 + is_member];
    unsigned storage = def->op == SpvOpVariable ? def->args[0] : SpvStorageClassFunction;
    if (!*name || (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
                   storage != SpvStorageClassWorkgroup))
        return NULL;
    if (def->op != SpvOpVariable && def->op != SpvOpFunction && def->op != SpvOpFunctionParameter &&
        def->op != SpvOpTypeStruct)
        return NULL;
    Str word = str_from(name);
    /* The library has variables that are called as the stage's inputs and outputs are. */
    if (storage == SpvStorageClassPrivate && str_starts_with(word, "mg_"))
        name++;
    else if (str_in(word, KEYWORDS) || is_type_name(word) || (!is_member && str_in(word, TAKEN)))
        name = text_format(module->arena, "%s_", name);
    return inst_create_name(module, def->id, is_member ? (int)given->args[1] : -1, name);
}
