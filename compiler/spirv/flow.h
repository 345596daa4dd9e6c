/* The specialiser's view of a module, shared by its steps: the blocks in order, and which ids stand
 * for which. */
#ifndef MATGEN_COMPILER_SPIRV_FLOW_H
#define MATGEN_COMPILER_SPIRV_FLOW_H

#include "compiler/spirv/module.h"
#include "interface/stage.h"

typedef struct {
    Inst *label;
    Inst **body; /* phis first; without the merge instruction and the terminator */
    size_t body_count;
    Inst *merge, *exit; /* `merge` is NULL unless the block heads a construct */
    Inst **function;    /* of a function's first block: its OpFunction, then the parameters */
    bool reached;
    bool required;  /* a merge block or continue target: it must exist even if never reached */
    bool continues; /* it is in a loop's continue construct; known once the fold has passed */
    int edges;      /* into it, from reached blocks */
    int dominator;
    int parent; /* the header of the innermost construct that it is in, or -1; a loop is in itself
                 */
    bool construct_live;
} BasicBlock;

typedef struct {
    Module *module;
    Inst *entry_point;
    const StageInfo *stage;
    uint64_t varyings;
    bool has_halves; /* something has RelaxedPrecision */
    /* In structured order: a construct is the run of blocks from its header up to its merge block.
     */
    VEC(BasicBlock) blocks;
    Inst **annotations; /* by id */
    Id *replacement;    /* by id; 0 for none */
    Inst **table;       /* equal instructions, by hash */
    size_t table_size;
} Flow;

/* Merges equal constants and orders the blocks. The arguments are those of specialise(). */
Flow flow_create(Module *module, uint64_t varyings);

bool flow_dominates(const Flow *flow, int earlier, int later); /* blocks that the fold has passed */
/* The slot of an equal instruction that can be used in `block`, or else an empty one. */
Inst **flow_find_equal(const Flow *flow, unsigned op, Id type, const uint32_t *args, size_t count,
                       int block);
/* The one constant (or OpUndef) with these contents. */
Id flow_constant(Flow *flow, SpvOp op, Id type, const uint32_t *args, size_t count);

/* The first literal of the decoration, or -1 when `id` does not have it. */
int64_t flow_decoration(const Flow *flow, Id id, SpvDecoration decoration);
/* The index of the first operand of a terminator that can be a label. */
size_t exit_first_label(const Inst *exit);
bool exit_targets(const Inst *exit, Id label);

static inline bool block_is_loop(const BasicBlock *block)
{
    return block->merge && block->merge->op == SpvOpLoopMerge;
}

static inline Id flow_resolve(const Flow *flow, Id id)
{
    while (flow->replacement[id])
        id = flow->replacement[id];
    return id;
}

static inline Inst *flow_def(const Flow *flow, Id id)
{
    return flow->module->defs[flow_resolve(flow, id)];
}

static inline BasicBlock *flow_block(const Flow *flow, Id label)
{
    return &flow->blocks.items[flow->module->defs[label]->block];
}

#endif
