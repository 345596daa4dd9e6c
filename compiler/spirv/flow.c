#include "compiler/spirv/flow.h"

#include <assert.h>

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

static size_t hash_inst(unsigned op, Id type, const uint32_t *args, size_t count)
{
    uint64_t hash = (uint64_t)op << 32 | type;
    for (size_t i = 0; i <= count; i++)
        hash = (hash ^ hash >> 29 ^ (i < count ? args[i] : 0)) * 0x9E3779B97F4A7C15U;
    return (size_t)(hash >> 32);
}

bool flow_dominates(const Flow *flow, int earlier, int later)
{
    assert(later <= earlier || flow->blocks.items);
    while (later > earlier && flow->blocks.items[later].dominator != later)
        later = flow->blocks.items[later].dominator;
    return later == earlier;
}

Inst **flow_find_equal(const Flow *flow, unsigned op, Id type, const uint32_t *args, size_t count,
                       int block)
{
    for (size_t i = hash_inst(op, type, args, count);; i++) {
        Inst **slot = &flow->table[i & (flow->table_size - 1)];
        const Inst *other = *slot;
        if (!other || (other->op == op && other->type == type && other->count == count &&
                       (!count || memcmp(other->args, args, count * 4) == 0) &&
                       flow_dominates(flow, other->block, block)))
            return slot;
    }
}

Id flow_constant(Flow *flow, SpvOp op, Id type, const uint32_t *args, size_t count)
{
    Inst **slot = flow_find_equal(flow, op, type, args, count, -1);
    if (!*slot) {
        *slot = inst_create(flow->module, op, type, args, count,
                            op == SpvOpConstantComposite ? count : 0);
        module_define(flow->module, *slot);
    }
    return (*slot)->id;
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
            flow->has_halves |= inst_is_relaxation(inst);
        } else if (inst->op == SpvOpEntryPoint) {
            flow->entry_point = inst;
            flow->stage = &STAGES[stage_with_model(inst->args[0])];
        }
    }
}

/* Replaces each constant by the one that has its contents. */
static void merge_constants(Flow *flow)
{
    VEC_EACH (entry, flow->module->insts) {
        Inst *inst = *entry;
        SpvOp op = inst->op;
        if (op != SpvOpUndef && (op < SpvOpConstantTrue || op > SpvOpConstantNull))
            continue;
        for (size_t i = 0; op == SpvOpConstantComposite && i < inst->count; i++)
            inst->args[i] = flow_resolve(flow, inst->args[i]);
        flow->replacement[inst->id] = flow_constant(flow, op, inst->type, inst->args, inst->count);
        inst->removed = true;
    }
}

Flow flow_create(Module *module, uint64_t varyings)
{
    Flow flow = {.module = module, .varyings = varyings, .table_size = 64};
    while (flow.table_size < module->capacity)
        flow.table_size *= 2;
    flow.table = NEW_ARRAY(module->arena, Inst *, flow.table_size);
    flow.annotations = NEW_ARRAY(module->arena, Inst *, module->capacity);
    flow.replacement = NEW_ARRAY(module->arena, Id, module->capacity);
    index_globals(&flow);
    merge_constants(&flow);
    find_blocks(&flow);
    assert(flow.stage && flow.blocks.count);
    return flow;
}
