#include "compiler/spirv/shield.h"

#include "compiler/spirv/editor.h"

static bool is_decoration(const Inst *inst, SpvDecoration decoration)
{
    return inst->op == SpvOpDecorate && inst->args[1] == decoration;
}

/* By id. */
static const bool *decorated(const Module *module, SpvDecoration decoration)
{
    bool *ids = NEW_ARRAY(module->arena, bool, module->bound);
    VEC_EACH (entry, module->insts)
        if (is_decoration(*entry, decoration))
            ids[(*entry)->args[0]] = true;
    return ids;
}

static void put_on(Editor *editor, size_t place)
{
    if (place != editor->globals_end)
        return;
    Module *module = editor->module;
    const bool *precise = decorated(module, SpvDecorationNoContraction);
    for (size_t i = 0; i < place; i++) {
        Inst *mark = editor_at(editor, i);
        if (!is_decoration(mark, SpvDecorationRelaxedPrecision))
            continue;
        Id id = mark->args[0];
        unsigned op = module->defs[id]->op;
        mark->removed = precise[id];
        editor->changed = true;
        if (!precise[id] && (op == SpvOpExtInst || (op >= SpvOpFNegate && op <= SpvOpDot)))
            editor_insert(editor, i,
                          inst_create(module, SpvOpDecorate, 0,
                                      (uint32_t[]){id, SpvDecorationNoContraction}, 2, 1));
    }
}

Str shield_put_on(Arena *arena, Str spirv)
{
    return editor_run(arena, spirv, put_on);
}

void shield_take_off(Module *module)
{
    const bool *relaxed = decorated(module, SpvDecorationRelaxedPrecision);
    size_t kept = 0;
    VEC_EACH (entry, module->insts)
        if (!is_decoration(*entry, SpvDecorationNoContraction) || !relaxed[(*entry)->args[0]])
            module->insts.items[kept++] = *entry;
    module->insts.count = kept;
}
