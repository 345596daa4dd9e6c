#include "interface/names.h"

const char *resource_output_name(Arena *arena, const char *name)
{
    static const char C_KEYWORDS[] =
        "_Alignas _Alignof _Atomic _BitInt _Bool _Complex _Float16 _Generic _Imaginary "
        "_Nonnull _Noreturn _Nullable _Pragma _Accum _Fract _Sat _Static_assert _Thread_local";
    bool unitys_style =
        name[0] == '_' && name[1] >= 'A' && name[1] <= 'Z' && !str_in(str_from(name), C_KEYWORDS);
    if ((unitys_style || str_starts_with(str_from(name), "mg_")) && !strstr(name, "__"))
        return name;
    Buf out = {.arena = arena};
    buf_add_text(&out, "u_");
    for (; *name; name++) /* GLSL reserves every name that has two underscores in a row */
        buf_format(&out, *name == '_' && out.ptr[out.len - 1] == '_' ? "0%c" : "%c", *name);
    return out.ptr;
}

const char *resource_target_name(Arena *arena, const char *name, const Target *target)
{
    const TargetAbilities *can = &target->can;
    if (!can->sampler_suffix || *can->sampler_prefix) /* no output name starts as those samplers' */
        return name;
    Str stem = str_from(name);
    while (stem.len && stem.ptr[stem.len - 1] == '0')
        stem.len--;
    return text_ends_with(str_dup(arena, stem), can->sampler_suffix)
               ? text_format(arena, "%s0", name)
               : name;
}

bool name_is_matgens(const char *name)
{
    return str_starts_with(str_from(name), "mg_") || str_starts_with(str_from(name), "Matgen");
}

const char *block_variable_name(Arena *arena, const char *block)
{
    return str_starts_with(str_from(block), "Matgen")
               ? text_format(arena, "mg_%s", block + strlen("Matgen"))
               : text_format(arena, "mg_block_%s", block);
}
