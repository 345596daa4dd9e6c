#include "compiler/cross.h"

#include "compiler/bind.h"
#include "compiler/debug/directives.h"
#include "compiler/fxc/fxc.h"
#include "compiler/printer/printer.h"
#include "compiler/spirv/narrow.h"
#include "compiler/spirv/sidestep.h"
#include "compiler/stand_in.h"
#include "interface/names.h"

#include <spirv/unified1/spirv.h>

static void place_resources(Printer *printer, Arena *arena, const Target *target,
                            const BindSites *sites)
{
    VEC_EACH (site, *sites) {
        const char *name = printer_name(printer, site->variable),
                   *renamed = resource_target_name(arena, name, target);
        if (renamed != name)
            printer_set_name(printer, site->variable, renamed);
        printer_decorate(printer, site->variable, SpvDecorationDescriptorSet, site->set);
        if (site->binding == NO_BINDING)
            printer_undecorate(printer, site->variable, SpvDecorationBinding);
        else
            printer_decorate(printer, site->variable, SpvDecorationBinding, site->binding);
    }
}

/* Also as its `un` form, but not as the end of a longer name. */
static bool calls(const char *text, const char *call)
{
    for (const char *at = text; (at = strstr(at + 1, call));)
        if (!char_is_word(at[-1]) || (at[-1] == 'n' && at[-2] == 'u' && !char_is_word(at[-3])))
            return true;
    return false;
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
        if (!(target->can.features & NEWER[i].feature) && calls(text, NEWER[i].call))
            return NEWER[i].call;
    return NULL;
}

/* The module in the shape that some of the targets share. */
typedef struct {
    Str spirv;
    Str printable; /* this and the rest are empty until a target needs them */
    ThinModule thin;
    ParsedModule *parsed; /* of the thin one */
} Shape;

/* One target's turn. */
typedef struct {
    Arena *arena;
    PrintShop *shop;
    Declarations *known;
    const Recipe *recipe;
    const Target *target;
    BindSites sites;
} Turn;

static ParsedModule *parse(const Turn *turn, Str spirv)
{
    return printer_parse(turn->shop, (const uint32_t *)spirv.ptr, spirv.len / 4);
}

/* Empty after a failure, as when `parsed` is NULL. */
static Str print(const Turn *turn, ParsedModule *parsed, bool last)
{
    static const PrintLanguage LANGUAGES[] = {[FAMILY_GLSL] = PRINT_GLSL,
                                              [FAMILY_ESSL] = PRINT_ESSL,
                                              [FAMILY_HLSL] = PRINT_HLSL,
                                              [FAMILY_MSL] = PRINT_MSL};
    const Target *target = turn->target;
    PrintSettings settings = {LANGUAGES[target->family], target->version, target->ios};
    Printer *printer = parsed ? printer_create(turn->shop, parsed, last, settings) : NULL;
    if (!printer)
        return (Str){0};
    if (target->family == FAMILY_HLSL)
        VEC_EACH (attribute, turn->recipe->attributes)
            printer_set_semantic(printer, attribute->location, attribute->semantic);
    place_resources(printer, turn->arena, target, &turn->sites);
    const char *source = printer_print(turn->shop, printer);
    return source ? str_from(source) : (Str){0};
}

/* The text always comes from the thin module where it can, so that it cannot depend on what the
 * worker printed before. */
static Str print_shape(const Turn *turn, Shape *shape, bool last)
{
    if (!shape->parsed) {
        shape->printable = sidestep_cross(turn->arena, shape->spirv);
        shape->thin = thin_module(turn->arena, shape->printable);
        shape->parsed = parse(turn, shape->thin.spirv);
    }
    Str text = print(turn, shape->parsed, last);
    if (!text.len || !shape->thin.blocks.count)
        return text;
    if (!declarations_know(turn->known, &shape->thin, turn->target)) {
        Str whole = print(turn, parse(turn, shape->printable), true);
        if (!whole.len)
            return whole;
        declarations_learn(turn->known, &shape->thin, turn->target, whole);
    }
    text = declarations_restore(turn->known, turn->arena, &shape->thin, turn->target, text);
    return text.len ? text : print(turn, parse(turn, shape->printable), true);
}

static Str translate(Turn *turn, Shape *shape, bool last)
{
    Arena *arena = turn->arena;
    const Target *target = turn->target;
    Shape own = {.spirv = target->family == FAMILY_HLSL ? fxc_reshape_module(arena, shape->spirv)
                                                        : shape->spirv};
    own.spirv = stand_in_module(arena, own.spirv, target);
    own.spirv = spirv_narrow(arena, own.spirv, target->can.halves);
    shape = own.spirv.ptr == shape->spirv.ptr ? shape : &own;
    turn->sites = bind_sites(arena, shape->spirv, turn->recipe, target->family);
    if (target->can.binary)
        return bind_place(arena, shape->spirv, &turn->sites);
    Str text = print_shape(turn, shape, last || shape == &own);
    if (!text.len)
        return text;
    text = stand_in_text(arena, (Str){str_dup(arena, text), text.len}, target);
    if (target->family == FAMILY_HLSL)
        return fxc_reshape_text(arena, text);
    return target->can.opengl ? debug_plain_directives(arena, text) : text;
}

const char *cross_compile(Arena *arena, Declarations *known, Str spirv, const Recipe *recipe,
                          const Targets *targets, Str *texts)
{
    PrintShop *shop = print_shop_open();
    spirv.ptr = arena_copy(arena, spirv.ptr, spirv.len); /* aligns it */
    Shape shapes[2] = {0}, plain = {.spirv = spirv};     /* by whether the target is OpenGL's */
    const char *failed = NULL;
    for (size_t i = 0; i < targets->count && !failed; i++) {
        const Target *target = targets->items[i];
        Shape *shape = &shapes[target->can.opengl];
        if (!shape->spirv.ptr)
            shape->spirv = bind_reshape(arena, spirv, recipe, target->can.opengl);
        texts[i] =
            translate(&(Turn){arena, shop, known, recipe, .target = target},
                      shape->spirv.ptr == spirv.ptr ? &plain : shape, i + 1 == targets->count);
        failed = texts[i].len ? NULL : target->name;
    }
    const char *error = failed ? text_format(arena, "this cannot be written for %s: %s", failed,
                                             print_shop_error(shop))
                               : NULL;
    print_shop_close(shop);
    for (size_t i = 0; i < targets->count && !error; i++) {
        const char *call = missing_function(texts[i].ptr, targets->items[i]);
        if (call)
            error = text_format(
                arena, "this needs GLSL's %s), which %s lacks; use a later version as the target",
                call, targets->items[i]->name);
    }
    return error;
}
