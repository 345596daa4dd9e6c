#include "compiler/cross.h"

#include "compiler/fxc/fxc.h"
#include "interface/resources.h"

#include <spirv_cross_c.h>

typedef struct {
    spvc_compiler compiler;
    spvc_compiler_options options;
    const Target *target;
} Cross;

static void set(const Cross *cross, spvc_compiler_option option, unsigned value)
{
    spvc_compiler_options_set_uint(cross->options, option, value);
}

static void configure_glsl(const Cross *cross)
{
    set(cross, SPVC_COMPILER_OPTION_GLSL_VERSION, cross->target->version);
    set(cross, SPVC_COMPILER_OPTION_GLSL_ES, cross->target->family == FAMILY_ESSL);
    set(cross, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true);
    set(cross, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, true);
    set(cross, SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, false);
    set(cross, SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false);
}

static void configure_hlsl(const Cross *cross, Arena *arena)
{
    set(cross, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, cross->target->version);
    /* The remapping would reach a fragment stage's inputs too. */
    Stage stage = stage_with_model(spvc_compiler_get_execution_model(cross->compiler));
    if (!STAGES[stage].reads_attributes)
        return;
    for (unsigned location = 0; location < ATTRIBUTE_COUNT; location++) {
        const Attribute *attribute = &ATTRIBUTES[location];
        spvc_hlsl_vertex_attribute_remap remap = {
            location, text_format(arena, "%s%u", attribute->semantic, attribute->semantic_index)};
        spvc_compiler_hlsl_add_vertex_attribute_remap(cross->compiler, &remap, 1);
    }
}

static void configure_msl(const Cross *cross)
{
    set(cross, SPVC_COMPILER_OPTION_MSL_VERSION, cross->target->version);
    set(cross, SPVC_COMPILER_OPTION_MSL_PLATFORM,
        cross->target->ios ? SPVC_MSL_PLATFORM_IOS : SPVC_MSL_PLATFORM_MACOS);
    set(cross, SPVC_COMPILER_OPTION_MSL_ENABLE_DECORATION_BINDING, true);
}

/* Outside Vulkan a texture's binding is its slot. */
static void bind_textures(const Cross *cross, Str spirv)
{
    enum { HEADER_WORDS = 5 };
    const uint32_t *words = (const uint32_t *)spirv.ptr, *end = words + spirv.len / 4;
    for (words += HEADER_WORDS; words < end && (*words & SpvOpCodeMask) != SpvOpFunction;
         words += *words >> SpvWordCountShift)
        if ((*words & SpvOpCodeMask) == SpvOpDecorate && words[2] == SpvDecorationBinding)
            spvc_compiler_set_decoration(cross->compiler, words[1], SpvDecorationBinding,
                                         words[3] % TEXTURE_SLOTS);
}

/* SPIRV-Cross writes these functions for any version of GLSL. NULL when the target has all that
 * `text` calls. */
static const char *missing_function(const char *text, const Target *target)
{
    static const struct {
        const char *call;
        Feature feature;
    } NEWER[] = {
        {"bitCount(", FEATURE_BIT_FUNCTIONS},        {"bitfieldReverse(", FEATURE_BIT_FUNCTIONS},
        {"bitfieldExtract(", FEATURE_BIT_FUNCTIONS}, {"bitfieldInsert(", FEATURE_BIT_FUNCTIONS},
        {"findLSB(", FEATURE_BIT_FUNCTIONS},         {"findMSB(", FEATURE_BIT_FUNCTIONS},
        {"frexp(", FEATURE_BIT_FUNCTIONS},           {"ldexp(", FEATURE_BIT_FUNCTIONS},
        {"packHalf2x16(", FEATURE_PACK_HALF},        {"packSnorm2x16(", FEATURE_PACK_HALF},
        {"packUnorm2x16(", FEATURE_PACK_UNORM16},    {"packSnorm4x8(", FEATURE_BIT_FUNCTIONS},
        {"packUnorm4x8(", FEATURE_BIT_FUNCTIONS},
    };
    for (size_t i = 0; i < COUNT_OF(NEWER); i++)
        if (!(target->can.features & NEWER[i].feature) && strstr(text, NEWER[i].call))
            return NEWER[i].call;
    return NULL;
}

static bool translate(spvc_context context, spvc_parsed_ir parsed, bool last, Arena *arena,
                      Str spirv, const Target *target, Str *text)
{
    static const spvc_backend BACKENDS[] = {[FAMILY_GLSL] = SPVC_BACKEND_GLSL,
                                            [FAMILY_ESSL] = SPVC_BACKEND_GLSL,
                                            [FAMILY_HLSL] = SPVC_BACKEND_HLSL,
                                            [FAMILY_MSL] = SPVC_BACKEND_MSL};
    Cross cross = {.target = target};
    Str reshaped = target->family == FAMILY_HLSL ? fxc_reshape_module(arena, spirv) : spirv;
    if (reshaped.ptr != spirv.ptr &&
        spvc_context_parse_spirv(context, (const SpvId *)reshaped.ptr, reshaped.len / 4, &parsed))
        return false;
    if (spvc_context_create_compiler(
            context, BACKENDS[target->family], parsed,
            last ? SPVC_CAPTURE_MODE_TAKE_OWNERSHIP : SPVC_CAPTURE_MODE_COPY, &cross.compiler) ||
        spvc_compiler_create_compiler_options(cross.compiler, &cross.options))
        return false;
    if (target->family == FAMILY_HLSL)
        configure_hlsl(&cross, arena);
    else if (target->family == FAMILY_MSL)
        configure_msl(&cross);
    else
        configure_glsl(&cross);
    bind_textures(&cross, spirv);
    const char *source;
    if (spvc_compiler_install_compiler_options(cross.compiler, cross.options) ||
        spvc_compiler_compile(cross.compiler, &source))
        return false;
    *text = str_from(str_dup(arena, str_from(source)));
    if (target->family == FAMILY_HLSL)
        *text = fxc_reshape_text(arena, *text);
    return true;
}

const char *cross_compile(Arena *arena, Str spirv, const Targets *targets, Str *texts)
{
    spvc_context context;
    if (spvc_context_create(&context))
        return "SPIRV-Cross did not start";
    spirv.ptr = arena_copy(arena, spirv.ptr, spirv.len); /* aligns it */
    spvc_parsed_ir parsed;
    const char *failed =
        spvc_context_parse_spirv(context, (const SpvId *)spirv.ptr, spirv.len / 4, &parsed)
            ? "any target"
            : NULL;
    for (size_t i = 0; i < targets->count && !failed; i++)
        if (!translate(context, parsed, i + 1 == targets->count, arena, spirv, targets->items[i],
                       &texts[i]))
            failed = targets->items[i]->name;
    const char *error = failed ? text_format(arena, "this cannot be written for %s: %s", failed,
                                             spvc_context_get_last_error_string(context))
                               : NULL;
    spvc_context_destroy(context);
    for (size_t i = 0; i < targets->count && !error; i++) {
        const char *call = missing_function(texts[i].ptr, targets->items[i]);
        if (call)
            error = text_format(
                arena, "this needs GLSL's %s), which %s lacks; use a later version as the target",
                call, targets->items[i]->name);
    }
    return error;
}
