#include "compiler/spirv/prune.h"

#include "compiler/spirv/effects.h"
#include "compiler/spirv/pin.h"

typedef struct {
    Flow *flow;
    VEC(Inst *) work;
} Pruner;

static void mark(Pruner *pruner, Inst *inst)
{
    if (!inst->live)
        VEC_PUSH(pruner->flow->module->arena, pruner->work, inst);
    inst->live = true;
}

/* Also gives each unreached block the terminator that it must have if it is kept. */
static void find_parents(Flow *flow)
{
    VEC(int) open = {0};
    for (int i = 0; i < (int)flow->blocks.count; i++) {
        BasicBlock *block = &flow->blocks.items[i];
        while (open.count &&
               flow_block(flow, flow->blocks.items[open.items[open.count - 1]].merge->args[0]) <=
                   block)
            open.count--;
        block->parent = open.count ? open.items[open.count - 1] : -1;
        if (block->reached) {
            if (block->merge)
                VEC_PUSH(flow->module->arena, open, i);
            continue;
        }
        const BasicBlock *header = block->parent < 0 ? NULL : &flow->blocks.items[block->parent];
        bool continues =
            header && block_is_loop(header) && header->merge->args[1] == block->label->id;
        inst_rewrite(flow->module, block->exit, continues ? SpvOpBranch : SpvOpUnreachable,
                     continues ? &header->label->id : NULL, continues, continues);
        block->merge = NULL;
        block->body_count = 0;
    }
}

/* What a loop's phis get from the back edge is known only after the fold. When the loop never gets
 * that far, the edge now comes from the bare continue target. */
static void settle_back_edges(Flow *flow, const BasicBlock *header)
{
    for (size_t i = 0; i < header->body_count && header->body[i]->op == SpvOpPhi; i++) {
        Inst *phi = header->body[i];
        Id entry_value = 0;
        bool changes = false;
        for (size_t k = 0; k < phi->count && !phi->removed; k += 2) {
            const BasicBlock *from = flow_block(flow, phi->args[k + 1]);
            if (!from->reached) {
                phi->args[k] = phi->id;
                phi->args[k + 1] = header->merge->args[1];
            }
            Id value = flow_resolve(flow, phi->args[k]);
            changes |= value != phi->id && entry_value && value != entry_value;
            entry_value = value == phi->id ? entry_value : value;
        }
        if (!phi->removed && !changes) {
            flow->replacement[phi->id] = entry_value;
            phi->removed = true;
        }
    }
}

static void mark_construct(Pruner *pruner, int index)
{
    Flow *flow = pruner->flow;
    if (index < 0 || flow->blocks.items[index].construct_live)
        return;
    BasicBlock *header = &flow->blocks.items[index];
    header->construct_live = true;
    mark(pruner, header->exit);
    Id merge = header->merge->args[0],
       next = block_is_loop(header) ? header->merge->args[1] : merge;
    flow_block(flow, merge)->required = flow_block(flow, next)->required = true;
    for (BasicBlock *block = header + 1; block < flow_block(flow, merge); block++)
        if (block->reached && (exit_targets(block->exit, merge) || exit_targets(block->exit, next)))
            mark(pruner, block->exit);
}

static void follow(Pruner *pruner, Inst *inst)
{
    Flow *flow = pruner->flow;
    if (inst->block >= 0) {
        const BasicBlock *block = &flow->blocks.items[inst->block];
        mark_construct(pruner, block->parent);
        if (block_is_loop(block) || (block->merge && inst == block->exit))
            mark_construct(pruner, inst->block);
    }
    for (size_t i = 0; i < inst->count; i++) {
        if (!inst->is_id[i])
            continue;
        Inst *operand = flow_def(flow, inst->args[i]);
        if (operand->op != SpvOpLabel)
            mark(pruner, operand);
        else if (inst->op == SpvOpPhi)
            mark(pruner, flow->blocks.items[operand->block].exit);
    }
    if (inst->op == SpvOpVariable)
        for (Inst *store = inst->next; store; store = store->next)
            mark(pruner, store);
}

/* A store to the invocation's own memory is live when its variable is: read later, or an output
 * that is wanted. */
static void find_roots(Pruner *pruner, const BasicBlock *block)
{
    Flow *flow = pruner->flow;
    for (size_t i = 0; i < block->body_count; i++) {
        Inst *inst = block->body[i];
        unsigned effects = inst->removed ? 0 : inst_effects(flow, inst);
        if (effects & EFFECTS_LASTING)
            mark(pruner, inst);
        if (effects != EFFECT_WRITES_OWN)
            continue;
        Inst *variable = module_variable(flow->module, inst->args[0]);
        inst->next = variable->next;
        variable->next = inst;
        if (variable->args[0] == SpvStorageClassOutput &&
            (flow->stage->writes_targets ||
             flow_decoration(flow, variable->id, SpvDecorationLocation) < 0))
            mark(pruner, variable);
    }
    if (exit_first_label(block->exit) == block->exit->count)
        mark(pruner, block->exit);
}

static void remove_dead_constructs(Flow *flow)
{
    VEC_EACH (block, flow->blocks) {
        if (block->reached && block->merge && !block->construct_live) {
            BasicBlock *merge = flow_block(flow, block->merge->args[0]);
            for (BasicBlock *inner = block + 1; inner < merge; inner++)
                inner->reached = false;
            inst_rewrite(flow->module, block->exit, SpvOpBranch, block->merge->args, 1, 1);
            block->merge = NULL;
            merge->reached = true;
        }
        for (size_t i = exit_first_label(block->exit); block->reached && i < block->exit->count;
             i++)
            if (block->exit->is_id[i])
                flow_block(flow, block->exit->args[i])->edges++;
    }
}

void flow_prune(Flow *flow)
{
    Pruner pruner = {.flow = flow};
    find_parents(flow);
    VEC_EACH (block, flow->blocks) {
        if (block->reached && block_is_loop(block))
            settle_back_edges(flow, block);
        if (block->reached)
            find_roots(&pruner, block);
    }
    VEC_EACH (entry, flow->module->insts) {
        if (flow->stage->writes_targets || (*entry)->op != SpvOpVariable ||
            (*entry)->args[0] != SpvStorageClassOutput)
            continue;
        int64_t location = flow_decoration(flow, (*entry)->id, SpvDecorationLocation);
        if (location >= 0 && flow->varyings >> (location & 63) & 1)
            mark(&pruner, *entry);
    }
    while (pruner.work.count)
        follow(&pruner, pruner.work.items[--pruner.work.count]);
    remove_dead_constructs(flow);
    flow_pin_reads(flow);
}
