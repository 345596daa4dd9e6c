#include "compiler/spirv/pin.h"

#include "compiler/spirv/effects.h"

/* The header of the last loop that can change some memory, or 0. */
typedef struct {
    int any;
    int *own; /* by the id of a variable */
} LastLoops;

static int innermost_loop(const Flow *flow, int block)
{
    while (block >= 0 && !block_is_loop(&flow->blocks.items[block]))
        block = flow->blocks.items[block].parent;
    return block;
}

static void note_writes(const Flow *flow, const BasicBlock *block, int loop, LastLoops *last)
{
    for (size_t i = 0; i < block->body_count; i++) {
        const Inst *inst = block->body[i];
        unsigned effects = inst->live ? inst_effects(flow, inst) : 0;
        if (!(effects & (EFFECTS_LASTING | EFFECT_WRITES_OWN)))
            continue;
        if (!last->own)
            last->own = NEW_ARRAY(flow->module->arena, int, flow->module->bound);
        int *header = effects & EFFECTS_LASTING
                          ? &last->any
                          : &last->own[module_variable(flow->module, inst->args[0])->id];
        *header = loop > *header ? loop : *header;
    }
}

static bool needs_pin(const Flow *flow, const Inst *inst, const LastLoops *last)
{
    if (!inst->live || inst_effects(flow, inst) != EFFECT_READS)
        return false;
    const Inst *variable = module_variable(flow->module, inst->args[0]);
    return inst->block < last->any || (variable && inst->block < last->own[variable->id]);
}

/* The read gets a new id, and the copy takes over the old one. */
static void pin_block(Flow *flow, BasicBlock *block, const LastLoops *last)
{
    Module *module = flow->module;
    VEC(Inst *) body = {0};
    for (size_t i = 0; i < block->body_count; i++) {
        Inst *inst = block->body[i];
        if (needs_pin(flow, inst, last)) {
            Inst *read = arena_copy(module->arena, inst, sizeof *inst);
            module_define(module, read);
            inst_rewrite(module, inst, SpvOpCopyObject, &read->id, 1, 1);
            VEC_PUSH(module->arena, body, read);
        }
        VEC_PUSH(module->arena, body, inst);
    }
    block->body = body.items;
    block->body_count = body.count;
}

void flow_pin_reads(Flow *flow)
{
    if (flow->module->files.count) /* unoptimised code reads in the statement that needs it */
        return;
    LastLoops last = {0};
    for (int i = 0; i < (int)flow->blocks.count; i++) {
        int loop = flow->blocks.items[i].reached ? innermost_loop(flow, i) : -1;
        if (loop >= 0)
            note_writes(flow, &flow->blocks.items[i], loop, &last);
    }
    VEC_EACH (block, flow->blocks)
        if (last.own && block->reached)
            pin_block(flow, block, &last);
}
