#include "compiler/spirv/lower_selects.h"

#include "compiler/spirv/editor.h"

enum { BOUND_WORD = 3, SELECT_OPERANDS = 3 };

/* Among the globals it becomes a specialisation constant. */
static Id add(Editor *editor, size_t place, SpvOp op, Id type, const uint32_t *args, size_t count)
{
    Module *module = editor->module;
    uint32_t wrapped[1 + SELECT_OPERANDS] = {op};
    if (place < editor->globals_end && op == SpvOpCompositeConstruct) {
        op = SpvOpSpecConstantComposite;
    } else if (place < editor->globals_end) {
        memcpy(wrapped + 1, args, count++ * sizeof *args);
        op = SpvOpSpecConstantOp;
        args = wrapped;
    }
    if (module->bound == module->capacity)
        module_reserve(module);
    Inst *inst = inst_create(module, op, type, args, count, 0);
    editor_insert(editor, place, inst);
    return module_define(module, inst);
}

/* SPIRV-Cross declares constant arrays after the expressions of constants that would read them. */
static Id part_of(Editor *editor, size_t place, Id type, Id whole, uint32_t index)
{
    const Inst *def = editor->module->defs[whole];
    return def->op == SpvOpConstantComposite || def->op == SpvOpSpecConstantComposite
               ? def->args[index]
               : add(editor, place, SpvOpCompositeExtract, type, (uint32_t[]){whole, index}, 2);
}

/* 0 for a scalar. */
static uint32_t count_parts(const Module *module, const Inst *type)
{
    return type->op == SpvOpTypeArray    ? module->defs[type->args[1]]->args[0]
           : type->op == SpvOpTypeVector ? type->args[1]
                                         : 0;
}

static Id *select_parts(Editor *editor, size_t place, const Inst *type, const Id *operands)
{
    Module *module = editor->module;
    const Inst *part = module->defs[type->args[0]];
    uint32_t count = count_parts(module, type), inner = count_parts(module, part);
    Id *parts = NEW_ARRAY(module->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Id each[SELECT_OPERANDS] = {operands[0]};
        for (size_t side = 1; side < SELECT_OPERANDS; side++)
            each[side] = part_of(editor, place, part->id, operands[side], i);
        parts[i] = inner ? add(editor, place, SpvOpCompositeConstruct, part->id,
                               select_parts(editor, place, part, each), inner)
                         : add(editor, place, SpvOpSelect, part->id, each, SELECT_OPERANDS);
    }
    return parts;
}

static void lower(Editor *editor, size_t place)
{
    Module *module = editor->module;
    for (size_t global = 0; place == editor->globals_end && global < place; global++)
        lower(editor, global);
    Inst *inst = editor_at(editor, place);
    bool constant = inst->op == SpvOpSpecConstantOp;
    if ((constant ? inst->args[0] : inst->op) != SpvOpSelect ||
        module->defs[inst->type]->op != SpvOpTypeArray)
        return;
    const Inst *type = module->defs[inst->type];
    uint32_t count = count_parts(module, type);
    inst_rewrite(module, inst, constant ? SpvOpSpecConstantComposite : SpvOpCompositeConstruct,
                 select_parts(editor, place, type, inst->args + constant), count, count);
}

Str lower_selects(Arena *arena, Str spirv)
{
    bool *is_array = NEW_ARRAY(arena, bool, ((const uint32_t *)spirv.ptr)[BOUND_WORD]);
    for (const uint32_t *at = spirv_next(spirv, NULL); at; at = spirv_next(spirv, at)) {
        uint32_t op = *at & SpvOpCodeMask;
        if (op == SpvOpTypeArray)
            is_array[at[1]] = true;
        if ((op == SpvOpSpecConstantOp ? at[3] : op) == SpvOpSelect && is_array[at[1]])
            return editor_run(arena, spirv, lower);
    }
    return spirv;
}
