#include "language/glsl/names.h"

#include "language/symbols.h"

static const char RESERVED[] =
    "abs acos acosh active all any asin asinh asm atan atanh attribute barrier bool break buffer "
    "case cast ceil centroid clamp class coherent common const continue cos cosh cross default "
    "defined degrees demote determinant devicecoherent discard distance do dot double else enum "
    "equal exp exp2 extern external faceforward false filter findLSB findMSB fixed flat float "
    "floor fma for fract frexp ftransform goto greaterThan greaterThanEqual half highp if in "
    "inline "
    "inout input int interface invariant inverse inversesqrt isinf isnan layout ldexp length "
    "lessThan lessThanEqual log log2 long lowp main matrixCompMult max mediump min mix mod modf "
    "namespace noinline nonprivate nonuniformEXT noperspective normalize not notEqual out "
    "outerProduct output packed partition patch pow precise precision public radians readonly "
    "reflect refract resource restrict return round roundEven sample shared short sign sin sinh "
    "sizeof smooth smoothstep sqrt static step struct subroutine superp switch tan tanh template "
    "this transpose true trunc typedef uaddCarry uint uniform union unsigned using usubBorrow "
    "varying void volatile while writeonly VULKAN EmitVertex EndPrimitive noise1 noise2 noise3 "
    "noise4 imulExtended umulExtended absoluteDifference addSaturate average averageRounded "
    "countLeadingZeros countTrailingZeros subtractSaturate min3 max3 mid3 multiply32x16 "
    "texture";

/* Families of types and functions, by how they start. */
static const char *const FAMILIES[] = {
    "gl_",
    "GL_",
    "vec2",
    "vec3",
    "vec4",
    "ivec",
    "uvec",
    "bvec",
    "dvec",
    "hvec",
    "fvec",
    "mat2",
    "mat3",
    "mat4",
    "dmat",
    "sampler",
    "isampler",
    "usampler",
    "texture1D",
    "texture2D",
    "texture3D",
    "textureBuffer",
    "textureClamp",
    "textureCube",
    "textureFootprint",
    "textureGather",
    "textureGrad",
    "textureLod",
    "textureOffset",
    "textureProj",
    "textureQuery",
    "textureSamples",
    "textureSize",
    "itexture",
    "utexture",
    "texelFetch",
    "texelGrad",
    "texelProj",
    "image1D",
    "image2D",
    "image3D",
    "imageAtomic",
    "imageBuffer",
    "imageCube",
    "imageLoad",
    "imageSamples",
    "imageSize",
    "imageStore",
    "iimage",
    "uimage",
    "shadow1D",
    "shadow2D",
    "subpass",
    "isubpass",
    "usubpass",
    "atomic",
    "dFd",
    "fwidth",
    "bitCount",
    "bitfield",
    "pack16",
    "pack32",
    "pack64",
    "packDouble",
    "packFloat",
    "packHalf",
    "packInt",
    "packSnorm",
    "packUint",
    "packUnorm",
    "unpack8",
    "unpack16",
    "unpack32",
    "unpackDouble",
    "unpackFloat",
    "unpackHalf",
    "unpackInt",
    "unpackSnorm",
    "unpackUint",
    "unpackUnorm",
    "floatBits",
    "intBits",
    "uintBits",
    "doubleBits",
    "memoryBarrier",
    "groupMemory",
    "subgroup",
    "interpolateAt",
    "sparseTex",
    "f16",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "u8",
    "u16",
    "u32",
    "u64",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "spirv_",
    "__",
};

bool glsl_is_reserved(Str name)
{
    if (str_starts_with(name, "mg_"))
        return false;
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        if (FAMILIES[i][0] == name.ptr[0] && str_starts_with(name, FAMILIES[i]))
            return true;
    return name.len < 20 && name.ptr[0] != '_' && str_in(name, RESERVED);
}

static const char *allowed(Arena *arena, Str name)
{
    enum { LONGEST = 200 };
    name.len = name.len < LONGEST ? name.len : LONGEST;
    return text_format(arena, "%s%.*s", !name.len || glsl_is_reserved(name) ? "my_" : "",
                       STR_ARG(name));
}

/* Textures of one kind, and numbers of one scalar and size, may be of one type in GLSL. */
static bool may_be_alike(Type a, Type b)
{
    if (a.kind == TYPE_ARRAY && b.kind == TYPE_ARRAY)
        return may_be_alike(*a.element, *b.element);
    if (a.kind >= TYPE_TEXTURE || b.kind >= TYPE_TEXTURE)
        return true;
    return type_is_number(a) && type_is_number(b)
               ? a.scalar == b.scalar && type_size(a) == type_size(b)
               : type_same(a, b) || type_is_grid(a) || type_is_grid(b);
}

static bool can_share(const Symbols *holders, const Symbol *function)
{
    bool can = function && holders->count;
    VEC_EACH (holder, *holders)
        can = can && !symbol_same_parameters(*holder, function, may_be_alike);
    return can;
}

static void add_global(Naming *naming, const void *owner, const char *name, Symbol *function)
{
    Symbols *holders = map_get(&naming->globals, str_from(name));
    if (!holders) {
        holders = NEW(naming->arena, Symbols);
        map_put(&naming->globals, str_from(name), holders);
    }
    if (function)
        VEC_PUSH(naming->arena, *holders, function);
    map_put(&naming->of, KEY_OF(owner), name);
}

/* With `number`, the first form of the name that is free. */
static const char *free_name(Naming *naming, const char *stem, const Symbol *function)
{
    size_t *number = map_get(&naming->locals, str_from(stem));
    const char *name = stem;
    for (const Symbols *holders; map_get(&naming->locals, str_from(name)) ||
                                 ((holders = map_get(&naming->globals, str_from(name))) &&
                                  !can_share(holders, function));) {
        if (!number)
            map_put(&naming->locals, str_from(stem), number = NEW(naming->arena, size_t));
        name = text_format(naming->arena, "%s%s%zu", stem, text_ends_with(stem, "_") ? "" : "_",
                           ++*number);
    }
    return name;
}

/* What foreign code declares or names must keep its name, and so goes first. */
static void name_reached(Naming *naming, const Reach *reach, bool fixed)
{
    Arena *arena = naming->arena;
    VEC_EACH (entry, reach->symbols) {
        Symbol *symbol = *entry, *function = symbol->kind == SYMBOL_FUNCTION ? symbol : NULL;
        Str name = symbol->self.name;
        if (fixed != (symbol_is_foreign(symbol) || map_get(&reach->spelt, KEY_OF(symbol)) ||
                      (function && !function->source.count)))
            continue;
        const char *chosen =
            fixed ? str_dup(arena, name) : free_name(naming, allowed(arena, name), function);
        if (fixed && str_is(name, "main") && pos_is_users(symbol->self.pos))
            chosen = "mg_user_main";
        add_global(naming, symbol, chosen, function);
    }
    VEC_EACH (entry, reach->structs) {
        Str name = (*entry)->name;
        if (fixed == ((*entry)->foreign || map_get(&reach->spelt, KEY_OF(*entry))))
            add_global(naming, *entry,
                       fixed ? str_dup(arena, name) : free_name(naming, allowed(arena, name), NULL),
                       NULL);
    }
}

Naming *naming_create(Arena *arena, const Reach *reach)
{
    Naming *naming = NEW(arena, Naming);
    *naming = (Naming){arena, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    VEC_EACH (external, reach->externals)
        add_global(naming, *external, (*external)->name, NULL);
    name_reached(naming, reach, true);
    name_reached(naming, reach, false);
    return naming;
}

void naming_start_function(Naming *naming)
{
    naming->locals = (Map){.arena = naming->arena};
}

const char *naming_add_local(Naming *naming, const Symbol *owner, Str wanted)
{
    const char *name = free_name(naming, allowed(naming->arena, wanted), NULL);
    map_put(&naming->locals, str_from(name), NEW(naming->arena, size_t));
    if (owner)
        map_put(&naming->of, KEY_OF(owner), name);
    return name;
}

const char *naming_get(const Naming *naming, const void *owner)
{
    return map_get(&naming->of, KEY_OF(owner));
}

const char *naming_member(const Naming *naming, const Struct *structure, size_t index)
{
    Str name = structure->fields.items[index].name;
    bool as_it_is = structure->foreign || !pos_is_users(structure->pos) || !glsl_is_reserved(name);
    return text_format(naming->arena, as_it_is ? "%.*s" : "mg_%.*s", STR_ARG(name));
}
