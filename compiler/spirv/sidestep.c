#include "compiler/spirv/sidestep.h"

#include "compiler/spirv/editor.h"
#include "compiler/spirv/flow.h"

enum { CASES_START = 2 }; /* among the operands of OpSwitch */

/* -x becomes 0 - x. */
static void subtract(Editor *editor, size_t place)
{
    Inst *negate = editor_at(editor, place);
    if (negate->op != SpvOpSNegate)
        return;
    Id zero = editor_add_global(editor, SpvOpConstantNull, negate->type, negate->args, 0);
    inst_rewrite(editor->module, negate, SpvOpISub, (Id[]){zero, negate->args[0]}, 2, 2);
}

Str sidestep_optimiser(Arena *arena, Str spirv)
{
    return spirv_has(spirv, SpvOpUDiv, 0) ? editor_run(arena, spirv, subtract) : spirv;
}

static bool is_left_through_one_case(const Editor *editor, size_t place, Id merge)
{
    const Inst *cases = editor_at(editor, place);
    Id current = 0, leaving = 0;
    for (size_t at = place + 1; at < editor->places[merge]; at++) {
        const Inst *inst = editor_at(editor, at);
        if (inst->op == SpvOpLabel && exit_targets(cases, inst->id))
            current = inst->id;
        if (!exit_targets(inst, merge))
            continue;
        if (leaving && leaving != current)
            return false;
        leaving = current;
    }
    return leaving && !exit_targets(cases, merge);
}

static uint32_t unused_literal(const Inst *cases, uint32_t from)
{
    for (size_t i = CASES_START; i < cases->count; i += 2)
        if (cases->args[i] == from)
            return unused_literal(cases, from + 1);
    return from;
}

/* Adds a case that leads straight out, and keeps the selector from having its value. */
static void add_untaken_case(Editor *editor, size_t place)
{
    Inst *cases = editor_at(editor, place);
    if (cases->op != SpvOpSwitch || cases->count == CASES_START)
        return;
    Id merge = editor_at(editor, place - 1)->args[0], selector = cases->args[0];
    if (!is_left_through_one_case(editor, place, merge))
        return;
    uint32_t untaken = unused_literal(cases, 0), other = unused_literal(cases, untaken + 1);
    Id type = editor->module->defs[selector]->type,
       truth = editor_add_global(editor, SpvOpTypeBool, 0, &untaken, 0),
       avoided = editor_add_global(editor, SpvOpConstant, type, &untaken, 1),
       instead = editor_add_global(editor, SpvOpConstant, type, &other, 1),
       equal = editor_add(editor, place - 1, SpvOpIEqual, truth, (Id[]){selector, avoided}, 2);
    uint32_t *args = NEW_ARRAY(editor->module->arena, uint32_t, cases->count + 2U);
    memcpy(args, cases->args, cases->count * sizeof *args);
    args[0] = editor_add(editor, place - 1, SpvOpSelect, type, (Id[]){equal, instead, selector}, 3);
    args[cases->count] = untaken;
    args[cases->count + 1] = merge;
    editor_insert(editor, place,
                  inst_create(editor->module, SpvOpSwitch, 0, args, cases->count + 2U, 0));
    cases->removed = true;
}

static void copy_selector(Editor *editor, size_t place)
{
    Inst *cases = editor_at(editor, place);
    const Inst *selector = cases->op == SpvOpSwitch ? editor->module->defs[cases->args[0]] : NULL;
    if (selector && selector->op == SpvOpSpecConstantOp)
        cases->args[0] =
            editor_add(editor, place - 1, SpvOpCopyObject, selector->type, &selector->id, 1);
}

static void copy_result(Editor *editor, size_t place)
{
    Inst *store = editor_at(editor, place), **defs = editor->module->defs;
    if (store->op != SpvOpStore || defs[store->args[0]]->op != SpvOpFunctionParameter)
        return;
    const Inst *value = defs[store->args[1]];
    if (editor->places[value->id] < editor->globals_end && defs[value->type]->op == SpvOpTypeArray)
        store->args[1] = editor_add(editor, place, SpvOpCopyObject, value->type, &value->id, 1);
}

Str sidestep_constants(Arena *arena, Str spirv)
{
    if (spirv_has(spirv, SpvOpSpecConstantOp, 0) && spirv_has(spirv, SpvOpSwitch, 0))
        spirv = editor_run(arena, spirv, copy_selector);
    return spirv_has(spirv, SpvOpFunctionParameter, 0) ? editor_run(arena, spirv, copy_result)
                                                       : spirv;
}

Str sidestep_cross(Arena *arena, Str spirv)
{
    spirv = sidestep_constants(arena, spirv);
    return spirv_has(spirv, SpvOpSwitch, CASES_START + 1)
               ? editor_run(arena, spirv, add_untaken_case)
               : spirv;
}
