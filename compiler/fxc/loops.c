/* fxc counts a loop's turns, which it must to unroll it, only from the test of a real
 * `for (; test; step)`. SPIRV-Cross writes one when the header needs no statement and its exit sets
 * no phi; else `for (;;)`. */
#include "compiler/fxc/steps.h"

#include "compiler/spirv/flow.h"

typedef struct {
    Editor *editor;
    size_t start, end; /* of the header's instructions */
    Inst *merge;
    Id header, entry, latch; /* the last two are the blocks that lead to the header */
} Loop;

static bool in_header(const Loop *loop, Id id)
{
    size_t place = loop->editor->places[id];
    return place >= loop->start && place < loop->end && !editor_at(loop->editor, place)->removed;
}

static void store_at_end(Editor *editor, Id block, Id variable, Id value)
{
    editor_add(editor, editor_block_end(editor, block), SpvOpStore, 0, (Id[]){variable, value}, 2);
}

/* What `value` is in the header, when that is entered from `block`. */
static Id value_from(const Loop *loop, Id value, Id block)
{
    const Inst *phi = loop->editor->module->defs[value];
    for (size_t i = 0; in_header(loop, value) && i < phi->count; i += 2)
        if (phi->args[i + 1] == block)
            return phi->args[i];
    return value;
}

/* The phi becomes a variable. What the header passes is stored on the way there. */
static void demote(const Loop *loop, Inst *phi)
{
    Editor *editor = loop->editor;
    Id variable = editor_add_variable(editor, editor->places[phi->id], phi->type);
    for (size_t i = 0; i < phi->count; i += 2) {
        Id value = phi->args[i], from = phi->args[i + 1];
        if (from == loop->header) {
            store_at_end(editor, loop->entry, variable, value_from(loop, value, loop->entry));
            store_at_end(editor, loop->latch, variable, value_from(loop, value, loop->latch));
        } else {
            store_at_end(editor, from, variable, value);
        }
    }
    inst_rewrite(editor->module, phi, SpvOpLoad, &variable, 1, 1);
}

/* Of a uniform, an input or a texture. */
static bool loads_fixed_value(const Editor *editor, const Inst *load)
{
    const Inst *variable =
        load->args[0] < editor->first_new ? module_variable(editor->module, load->args[0]) : NULL;
    return variable && variable->args[0] <= SpvStorageClassUniform;
}

static bool is_pure(const Editor *editor, const Inst *inst)
{
    unsigned op = inst->op;
    if (op == SpvOpExtInst)
        return inst->args[1] != GLSLstd450Modf && inst->args[1] != GLSLstd450Frexp;
    if (op == SpvOpLoad)
        return loads_fixed_value(editor, inst);
    return op == SpvOpAccessChain || (op >= SpvOpVectorExtractDynamic && op <= SpvOpTranspose) ||
           (op >= SpvOpConvertFToU && op <= SpvOpBitCount);
}

/* Moves out of the header what is the same in each turn, as it might need a statement. */
static void hoist_invariants(const Loop *loop)
{
    Editor *editor = loop->editor;
    for (size_t place = loop->start; place < loop->end; place++) {
        Inst *inst = editor_at(editor, place);
        bool moves = is_pure(editor, inst);
        for (size_t i = 0; i < inst->count && moves; i++)
            moves = !inst->is_id[i] || !in_header(loop, inst->args[i]);
        if (!moves)
            continue;
        editor_insert(editor, editor_block_end(editor, loop->entry),
                      arena_copy(editor->module->arena, inst, sizeof *inst));
        inst->removed = true;
    }
}

static void demote_exit_phis(const Loop *loop)
{
    Editor *editor = loop->editor;
    Inst **first = &editor->module->insts.items[editor->places[loop->merge->args[0]] + 1];
    for (Inst **phi = first; (*phi)->op == SpvOpPhi; phi++)
        for (size_t i = 0; i < (*phi)->count; i += 2)
            if ((*phi)->args[i + 1] == loop->header && in_header(loop, (*phi)->args[i]) &&
                editor->module->defs[(*phi)->args[i]]->op != SpvOpPhi)
                return;
    for (Inst **phi = first; (*phi)->op == SpvOpPhi; phi++)
        demote(loop, *phi);
}

/* From `at` to `end`, or to the end of the function. `entered` is by the id of a function. */
static bool takes_derivatives(const Editor *editor, size_t at, size_t end, bool *entered)
{
    for (; at < end && editor_at(editor, at)->op != SpvOpFunctionEnd; at++) {
        const Inst *inst = editor_at(editor, at);
        unsigned op = inst->op;
        if (op == SpvOpFunctionCall && !entered[inst->args[0]]) {
            entered[inst->args[0]] = true;
            if (takes_derivatives(editor, editor->places[inst->args[0]], SIZE_MAX, entered))
                return true;
        }
        if (op == SpvOpImageSampleImplicitLod || op == SpvOpImageSampleDrefImplicitLod ||
            op == SpvOpImageSampleProjImplicitLod || op == SpvOpImageSampleProjDrefImplicitLod ||
            op == SpvOpImageQueryLod || (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse))
            return true;
    }
    return false;
}

/* Whether it follows from constants alone. `seen` is by id. In a debug module, anything may have
 * gone into a variable or a parameter. */
static bool is_known(const Editor *editor, const Inst *inst, bool *seen)
{
    if (seen[inst->id])
        return true;
    seen[inst->id] = true;
    if (inst->op == SpvOpLoad || inst->op == SpvOpFunctionParameter ||
        inst->op == SpvOpFunctionCall)
        return !editor->module->files.count && !loads_fixed_value(editor, inst);
    for (size_t i = 0; i < inst->count; i++)
        if (inst->is_id[i] && !is_known(editor, editor->module->defs[inst->args[i]], seen))
            return false;
    return true;
}

static Loop find_loop(Editor *editor, size_t place)
{
    Loop loop = {.editor = editor, .start = place, .end = place, .merge = editor_at(editor, place)};
    while (editor_at(editor, loop.start - 1)->op != SpvOpLabel)
        loop.start--;
    loop.header = editor_at(editor, loop.start - 1)->id;
    Id label = 0;
    for (size_t at = editor->globals_end; at < editor->places[loop.merge->args[0]]; at++) {
        const Inst *inst = editor_at(editor, at);
        label = inst->op == SpvOpLabel ? inst->id : label;
        if (inst->op == SpvOpBranch && inst->args[0] == loop.header)
            *(at < place ? &loop.entry : &loop.latch) = label;
    }
    return loop;
}

void reshape_loop(Editor *editor, size_t place)
{
    Module *module = editor->module;
    Loop loop = find_loop(editor, place);
    const Inst *exit = editor_at(editor, place + 1);
    bool tests_first = loop.entry && loop.latch && exit->op == SpvOpBranchConditional &&
                       exit_targets(exit, loop.merge->args[0]);
    /* Unless told not to, fxc unrolls a loop with derivatives, and fails if it cannot (X3511). */
    if (loop.merge->args[2] == SpvLoopControlMaskNone &&
        takes_derivatives(editor, loop.start, editor->places[loop.merge->args[0]],
                          NEW_ARRAY(module->arena, bool, module->bound)) &&
        !(tests_first && is_known(editor, module->defs[exit->args[0]],
                                  NEW_ARRAY(module->arena, bool, module->bound)))) {
        loop.merge->args[2] = SpvLoopControlDontUnrollMask;
        editor->changed = true;
    }
    if (tests_first) {
        hoist_invariants(&loop);
        demote_exit_phis(&loop);
    }
}
