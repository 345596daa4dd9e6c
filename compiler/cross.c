#include "compiler/cross.h"

#include "compiler/bind.h"
#include "compiler/fxc/fxc.h"
#include "compiler/spirv/sidestep.h"
#include "compiler/stand_in.h"
#include "interface/names.h"

#include <spirv_cross_c.h>

typedef struct {
    spvc_compiler compiler;
    spvc_compiler_options options;
    const Target *target;
    const Recipe *recipe;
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

static void configure_hlsl(const Cross *cross)
{
    set(cross, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, cross->target->version);
    set(cross, SPVC_COMPILER_OPTION_HLSL_NONWRITABLE_UAV_TEXTURE_AS_SRV, true);
    set(cross, SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT, true);
    VEC_EACH (attribute, cross->recipe->attributes) {
        spvc_hlsl_vertex_attribute_remap remap = {attribute->location, attribute->semantic};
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

static void place_resources(const Cross *cross, Arena *arena, const BindSites *sites)
{
    VEC_EACH (site, *sites) {
        const char *name = spvc_compiler_get_name(cross->compiler, site->variable),
                   *renamed = resource_target_name(arena, name, cross->target);
        if (renamed != name)
            spvc_compiler_set_name(cross->compiler, site->variable, renamed);
        spvc_compiler_set_decoration(cross->compiler, site->variable, SpvDecorationDescriptorSet,
                                     site->set);
        if (site->binding == NO_BINDING)
            spvc_compiler_unset_decoration(cross->compiler, site->variable, SpvDecorationBinding);
        else
            spvc_compiler_set_decoration(cross->compiler, site->variable, SpvDecorationBinding,
                                         site->binding);
    }
}

/* SPIRV-Cross writes these functions for any version of GLSL, and no formula stands in. NULL when
 * the target has all that `text` calls. */
static const char *missing_function(const char *text, const Target *target)
{
    static const struct {
        const char *call;
        Feature feature;
    } NEWER[] = {

        {"bitfieldExtract(", FEATURE_BIT_FUNCTIONS}, {"bitfieldInsert(", FEATURE_BIT_FUNCTIONS},

        {"frexp(", FEATURE_BIT_FUNCTIONS},           {"ldexp(", FEATURE_BIT_FUNCTIONS},
        {"packSnorm2x16(", FEATURE_PACK_HALF},       {"packUnorm2x16(", FEATURE_PACK_UNORM16},
        {"packSnorm4x8(", FEATURE_BIT_FUNCTIONS},    {"packUnorm4x8(", FEATURE_BIT_FUNCTIONS},
    };
    for (size_t i = 0; i < COUNT_OF(NEWER); i++)
        if (!(target->can.features & NEWER[i].feature) && strstr(text, NEWER[i].call))
            return NEWER[i].call;
    return NULL;
}

/* The module in the shape that some of the targets share. */
typedef struct {
    Str spirv;
    spvc_parsed_ir parsed; /* NULL until a target needs it */
} Shape;

static bool parse(spvc_context context, Arena *arena, Shape *shape)
{
    if (shape->parsed)
        return true;
    Str spirv = sidestep_cross(arena, shape->spirv);
    return !spvc_context_parse_spirv(context, (const SpvId *)spirv.ptr, spirv.len / 4,
                                     &shape->parsed);
}

static bool translate(spvc_context context, Shape *shape, bool last, Arena *arena,
                      const Recipe *recipe, const Target *target, Str *text)
{
    static const spvc_backend BACKENDS[] = {[FAMILY_GLSL] = SPVC_BACKEND_GLSL,
                                            [FAMILY_ESSL] = SPVC_BACKEND_GLSL,
                                            [FAMILY_HLSL] = SPVC_BACKEND_HLSL,
                                            [FAMILY_MSL] = SPVC_BACKEND_MSL};
    Cross cross = {.target = target, .recipe = recipe};
    Shape own = {target->family == FAMILY_HLSL ? fxc_reshape_module(arena, shape->spirv)
                                               : shape->spirv,
                 NULL};
    own.spirv = stand_in_module(arena, own.spirv, target);
    shape = own.spirv.ptr == shape->spirv.ptr ? shape : &own;
    BindSites sites = bind_sites(arena, shape->spirv, recipe, target->family);
    if (target->can.binary) {
        *text = bind_place(arena, shape->spirv, &sites);
        return true;
    }
    if (!parse(context, arena, shape))
        return false;
    if (spvc_context_create_compiler(
            context, BACKENDS[target->family], shape->parsed,
            last ? SPVC_CAPTURE_MODE_TAKE_OWNERSHIP : SPVC_CAPTURE_MODE_COPY, &cross.compiler) ||
        spvc_compiler_create_compiler_options(cross.compiler, &cross.options))
        return false;
    if (target->family == FAMILY_HLSL)
        configure_hlsl(&cross);
    else if (target->family == FAMILY_MSL)
        configure_msl(&cross);
    else
        configure_glsl(&cross);
    place_resources(&cross, arena, &sites);
    const char *source;
    if (spvc_compiler_install_compiler_options(cross.compiler, cross.options) ||
        spvc_compiler_compile(cross.compiler, &source))
        return false;
    *text = stand_in_text(arena, str_from(str_dup(arena, str_from(source))), target);
    if (target->family == FAMILY_HLSL)
        *text = fxc_reshape_text(arena, *text);
    return true;
}

const char *cross_compile(Arena *arena, Str spirv, const Recipe *recipe, const Targets *targets,
                          Str *texts)
{
    spvc_context context;
    if (spvc_context_create(&context))
        return "SPIRV-Cross did not start";
    spirv.ptr = arena_copy(arena, spirv.ptr, spirv.len); /* aligns it */
    Shape shapes[2] = {0}, plain = {spirv, NULL};        /* by whether the target is OpenGL's */
    const char *failed = NULL;
    for (size_t i = 0; i < targets->count && !failed; i++) {
        const Target *target = targets->items[i];
        Shape *shape = &shapes[target->can.opengl];
        if (!shape->spirv.ptr)
            shape->spirv = bind_reshape(arena, spirv, recipe, target->can.opengl);
        if (!translate(context, shape->spirv.ptr == spirv.ptr ? &plain : shape,
                       i + 1 == targets->count, arena, recipe, target, &texts[i]))
            failed = target->name;
    }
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
