#include "interface/target_view.h"

static bool all_serve(const MaterialReflection *material, const int modules[STAGE_COUNT],
                      const Target *target)
{
    bool any = false;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (modules[stage] != NO_MODULE &&
            !module_serves(&material->modules.items[modules[stage]], target))
            return false;
        any |= modules[stage] != NO_MODULE;
    }
    return any;
}

const int *variant_modules_for(const MaterialReflection *material, const ReflectedVariant *variant,
                               const Target *target)
{
    if (all_serve(material, variant->modules, target))
        return variant->modules;
    return all_serve(material, variant->specialised, target) ? variant->specialised : NULL;
}

const MaterialReflection *material_for_target(Arena *arena, const MaterialReflection *material,
                                              const Target *target)
{
    size_t serving = 0;
    VEC_EACH (module, material->modules)
        serving += module_serves(module, target);
    if (serving == material->modules.count)
        return material;
    MaterialReflection *view = arena_copy(arena, material, sizeof *material);
    int *indices = NEW_ARRAY(arena, int, material->modules.count);
    memset(&view->modules, 0, sizeof view->modules);
    VEC_EACH (module, material->modules) {
        indices[module - material->modules.items] = (int)view->modules.count;
        if (module_serves(module, target))
            VEC_PUSH(arena, view->modules, *module);
    }
    view->passes.items =
        arena_copy(arena, view->passes.items, view->passes.count * sizeof(ReflectedPass));
    VEC_EACH (pass, view->passes) {
        if (pass->variants.count)
            pass->variants.items = arena_copy(arena, pass->variants.items,
                                              pass->variants.count * sizeof(ReflectedVariant));
        VEC_EACH (variant, pass->variants) {
            const int *own = variant_modules_for(material, variant, target);
            for (Stage stage = 0; stage < STAGE_COUNT; stage++)
                variant->modules[stage] = own[stage] == NO_MODULE ? NO_MODULE : indices[own[stage]];
        }
    }
    return view;
}

bool material_has_constants(const MaterialReflection *material)
{
    VEC_EACH (module, material->modules)
        if (module->constants.count)
            return true;
    return false;
}
