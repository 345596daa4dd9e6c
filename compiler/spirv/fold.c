#include "compiler/spirv/fold.h"

#include "compiler/spirv/effects.h"
#include "compiler/spirv/simplify.h"

static void resolve_operands(const Flow *flow, Inst *inst)
{
    for (size_t i = 0; i < inst->count; i++)
        if (inst->is_id[i])
            inst->args[i] = flow_resolve(flow, inst->args[i]);
}

/* An edge from a later block is a loop's back edge, which always stays. */
static Id fold_phi(Flow *flow, Inst *phi)
{
    Id label = flow->blocks.items[phi->block].label->id;
    size_t kept = 0;
    bool same = true;
    for (size_t i = 0; i < phi->count; i += 2) {
        int from = flow->module->defs[phi->args[i + 1]]->block;
        if (from < 0 ||
            (from < phi->block && !(flow->blocks.items[from].reached &&
                                    exit_targets(flow->blocks.items[from].exit, label))))
            continue;
        phi->args[kept] = phi->args[i];
        phi->args[kept + 1] = phi->args[i + 1];
        same &= phi->args[kept] == phi->args[0] || phi->args[kept] == phi->id;
        kept += 2;
    }
    phi->count = (uint16_t)kept;
    return same && phi->args[0] != phi->id ? phi->args[0] : 0;
}

/* And has no other decoration. */
static bool is_relaxed(const Flow *flow, const Inst *inst)
{
    const Inst *mark = flow->annotations[inst->id];
    while (mark && inst_is_relaxation(mark))
        mark = mark->next;
    return flow->annotations[inst->id] && !mark;
}

static bool is_repeatable(const Flow *flow, const Inst *inst)
{
    /* SPIRV-Cross can abort on an access chain that a continue block shares with another. */
    if (inst->op == SpvOpAccessChain && flow->blocks.items[inst->block].continues)
        return false;
    return !inst_effects(flow, inst) &&
           (inst->op == SpvOpLoad || !flow->annotations[inst->id] || is_relaxed(flow, inst));
}

static void fold_inst(Flow *flow, Inst *inst)
{
    resolve_operands(flow, inst);
    Id value = 0;
    if (inst->op == SpvOpPhi) {
        value = fold_phi(flow, inst);
    } else if (inst->op == SpvOpStore) {
        inst->removed = flow_def(flow, inst->args[1])->op == SpvOpUndef &&
                        inst_effects(flow, inst) == EFFECT_WRITES_OWN;
    } else if (is_repeatable(flow, inst) && !(value = flow_simplify(flow, inst))) {
        Inst **slot =
            flow_find_equal(flow, inst->op, inst->type, inst->args, inst->count, inst->block);
        if (*slot && (!is_relaxed(flow, *slot) || is_relaxed(flow, inst)))
            value = (*slot)->id;
        else
            *slot = inst;
    }
    if (value) {
        flow->replacement[inst->id] = value;
        inst->removed = true;
    }
}

/* Whether something inside the selection leaves it early, and so needs it to stay a construct. */
static bool has_early_exit(const Flow *flow, const BasicBlock *header)
{
    Id merge = header->merge->args[0];
    for (const BasicBlock *block = header + 1; block < flow_block(flow, merge); block++)
        if (block->exit->op != SpvOpBranch && exit_targets(block->exit, merge))
            return true;
    return false;
}

static void fold_branch(Flow *flow, BasicBlock *block)
{
    Inst *exit = block->exit;
    unsigned condition =
        exit->op == SpvOpBranchConditional ? flow_def(flow, exit->args[0])->op : SpvOpNop;
    if (condition != SpvOpConstantTrue && condition != SpvOpConstantFalse)
        return;
    if (flow_block(flow, exit->args[1]) <= block || flow_block(flow, exit->args[2]) <= block)
        return;
    if (block->merge && (block->merge->op == SpvOpLoopMerge || has_early_exit(flow, block)))
        return;
    block->merge = NULL;
    inst_rewrite(flow->module, exit, SpvOpBranch,
                 &exit->args[condition == SpvOpConstantTrue ? 1 : 2], 1, 1);
}

static void reach(Flow *flow, int from, BasicBlock *block)
{
    int other = block->reached ? block->dominator : from;
    while (other != from) {
        int *later = other > from ? &other : &from;
        *later = flow->blocks.items[*later].dominator;
    }
    block->dominator = from;
    block->reached = true;
}

static void fold_block(Flow *flow, BasicBlock *block)
{
    for (size_t i = 0; i < block->body_count; i++)
        if (!block->body[i]->removed)
            fold_inst(flow, block->body[i]);
    resolve_operands(flow, block->exit);
    fold_branch(flow, block);
    const Inst *exit = block->exit;
    for (size_t i = exit_first_label(exit); i < exit->count; i++)
        if (exit->is_id[i] && flow_block(flow, exit->args[i]) > block)
            reach(flow, exit->block, flow_block(flow, exit->args[i]));
}

void flow_fold(Flow *flow)
{
    VEC_EACH (block, flow->blocks) {
        if (!block->reached)
            continue;
        if (block_is_loop(block))
            for (BasicBlock *later = flow_block(flow, block->merge->args[1]);
                 later < flow_block(flow, block->merge->args[0]); later++)
                later->continues = true;
        fold_block(flow, block);
    }
}
