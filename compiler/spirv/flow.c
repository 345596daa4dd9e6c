#include "compiler/spirv/flow.h"

typedef VEC(BasicBlock) BasicBlocks;

int64_t flow_decoration(const Flow *flow, Id id, SpvDecoration decoration)
{
    for (const Inst *inst = flow->annotations[id]; inst; inst = inst->next)
        if (inst->op == SpvOpDecorate && inst->args[1] == decoration)
            return inst->count > 2 ? inst->args[2] : 0;
    return -1;
}

size_t exit_first_label(const Inst *exit)
{
    if (exit->op == SpvOpBranch)
        return 0;
    return exit->op == SpvOpBranchConditional || exit->op == SpvOpSwitch ? 1 : exit->count;
}

bool exit_targets(const Inst *exit, Id label)
{
    for (size_t i = exit_first_label(exit); i < exit->count; i++)
        if (exit->is_id[i] && exit->args[i] == label)
            return true;
    return false;
}

bool inst_has_side_effects(const Inst *inst)
{
    if (inst->op == SpvOpExtInst)
        return inst->args[1] == GLSLstd450Modf || inst->args[1] == GLSLstd450Frexp;
    return !inst->id || inst->op == SpvOpFunctionCall;
}

static bool is_exit(unsigned op)
{
    return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

/* Appends in post-order. A header's merge block is entered first, so reversed it comes last. */
static void visit(Flow *flow, BasicBlocks *found, Id label)
{
    BasicBlock *block = &found->items[flow->module->defs[label]->block];
    if (block->reached)
        return;
    block->reached = true;
    for (size_t i = 0; block->merge && i < block->merge->count; i++)
        if (block->merge->is_id[i])
            visit(flow, found, block->merge->args[i]);
    for (size_t i = block->exit->count; i-- > exit_first_label(block->exit);)
        if (block->exit->is_id[i])
            visit(flow, found, block->exit->args[i]);
    VEC_PUSH(flow->module->arena, flow->blocks, *block);
}

static void order_function(Flow *flow, BasicBlocks *found, Inst **function)
{
    size_t first = flow->blocks.count;
    if (!found->count)
        return;
    visit(flow, found, found->items[0].label->id);
    VEC_EACH (block, *found)
        block->label->block = -1;
    BasicBlock *blocks = flow->blocks.items;
    for (size_t low = first, high = flow->blocks.count; low + 1 < high; low++) {
        BasicBlock swapped = blocks[--high];
        blocks[high] = blocks[low];
        blocks[low] = swapped;
    }
    for (size_t i = first; i < flow->blocks.count; i++) {
        BasicBlock *block = &blocks[i];
        block->function = i == first ? function : NULL;
        block->reached = i == first;
        block->label->block = block->exit->block = block->dominator = (int)i;
        for (size_t k = 0; k < block->body_count; k++)
            block->body[k]->block = (int)i;
    }
    found->count = 0;
}

static void find_blocks(Flow *flow)
{
    Module *module = flow->module;
    BasicBlocks found = {0};
    BasicBlock block = {0};
    Inst **function = NULL;
    VEC_EACH (entry, module->insts) {
        Inst *inst = *entry;
        if (inst->op == SpvOpFunction) {
            function = entry;
        } else if (inst->op == SpvOpFunctionEnd) {
            order_function(flow, &found, function);
        } else if (inst->op == SpvOpLabel) {
            inst->block = (int)found.count;
            block = (BasicBlock){.label = inst, .body = entry + 1};
        } else if (inst->op == SpvOpSelectionMerge || inst->op == SpvOpLoopMerge) {
            block.merge = inst;
        } else if (is_exit(inst->op)) {
            block.exit = inst;
            VEC_PUSH(module->arena, found, block);
        } else {
            block.body_count++;
        }
    }
}

static void index_globals(Flow *flow)
{
    const Module *module = flow->module;
    for (size_t i = module->insts.count; i-- > 0;) {
        Inst *inst = module->insts.items[i];
        if (op_is_annotation(inst->op)) {
            inst->next = flow->annotations[inst->args[0]];
            flow->annotations[inst->args[0]] = inst;
        } else if (inst->op == SpvOpEntryPoint) {
            flow->entry_point = inst;
            flow->is_vertex = inst->args[0] == SpvExecutionModelVertex;
        }
    }
}

/* Replaces each constant by the one that has its contents, keywords included. */
static void fix_constants(Flow *flow, uint64_t values)
{
    VEC_EACH (entry, flow->module->insts) {
        Inst *inst = *entry;
        SpvOp op = inst->op;
        if (op == SpvOpSpecConstantFalse || op == SpvOpSpecConstantTrue)
            op = values >> (flow_decoration(flow, inst->id, SpvDecorationSpecId) & 63) & 1
                     ? SpvOpConstantTrue
                     : SpvOpConstantFalse;
        if (op != SpvOpUndef && (op < SpvOpConstantTrue || op > SpvOpConstantNull))
            continue;
        for (size_t i = 0; op == SpvOpConstantComposite && i < inst->count; i++)
            inst->args[i] = flow_resolve(flow, inst->args[i]);
        flow->replacement[inst->id] = flow_constant(flow, op, inst->type, inst->args, inst->count);
        inst->removed = true;
    }
}

Reflection specialise(Module *module, uint64_t values, uint64_t varyings, Buf *out)
{
    Flow flow = {.module = module, .varyings = varyings, .table_size = 64};
    while (flow.table_size < module->capacity)
        flow.table_size *= 2;
    flow.table = NEW_ARRAY(module->arena, Inst *, flow.table_size);
    flow.annotations = NEW_ARRAY(module->arena, Inst *, module->capacity);
    flow.replacement = NEW_ARRAY(module->arena, Id, module->capacity);
    index_globals(&flow);
    fix_constants(&flow, values);
    find_blocks(&flow);
    flow_fold(&flow);
    flow_prune(&flow);
    return flow_emit(&flow, out);
}

uint64_t module_constants(const Module *module)
{
    bool *used = NEW_ARRAY(module->arena, bool, module->bound);
    VEC_EACH (entry, module->insts)
        for (size_t i = 0; i < (*entry)->count && !op_is_annotation((*entry)->op); i++)
            if ((*entry)->is_id[i])
                used[(*entry)->args[i]] = true;
    uint64_t constants = 0;
    VEC_EACH (entry, module->insts)
        if ((*entry)->op == SpvOpDecorate && (*entry)->args[1] == SpvDecorationSpecId &&
            used[(*entry)->args[0]])
            constants |= (uint64_t)1 << ((*entry)->args[2] & 63);
    return constants;
}
