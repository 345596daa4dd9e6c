#include "compiler/spirv/slice.h"

Slice slice_create(Flow *flow)
{
    const Module *module = flow->module;
    Arena *arena = module->arena;
    Slice slice = {flow, NEW_ARRAY(arena, SliceNode, module->bound), module->bound,
                   NEW_ARRAY(arena, Inst **, flow->blocks.count),
                   .headers = NEW_ARRAY(arena, Inst **, module->bound)};
    VEC_EACH (entry, module->insts) {
        if ((*entry)->op == SpvOpTypeStruct) {
            slice.first_members[(*entry)->id] = slice.count;
            slice.count += (*entry)->count;
        }
    }
    for (size_t i = 0; i < flow->blocks.count; i++) {
        Inst **function = flow->blocks.items[i].function;
        slice.functions[i] = function ? function : slice.functions[i - 1];
        slice.headers[slice.functions[i][0]->id] = slice.functions[i];
    }
    slice.marked = NEW_ARRAY(arena, bool, slice.count);
    return slice;
}

void slice_mark(Slice *slice, SliceNode node)
{
    slice->changed |= !slice->marked[node];
    slice->marked[node] = true;
}

static void mark_value(Slice *slice, Id value)
{
    slice_mark(slice, flow_resolve(slice->flow, value));
}

static bool is_chain(const Inst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

static bool is_pointer(const Slice *slice, Id value)
{
    Id type = flow_def(slice->flow, value)->type;
    return type && flow_def(slice->flow, type)->op == SpvOpTypePointer;
}

/* The last member that the indices of a chain, an extract or an insert pass, or else `node`. With
 * `marks`, each of them is marked there. */
static SliceNode last_member(const Slice *slice, const Inst *inst, SliceNode node, Slice *marks)
{
    const Flow *flow = slice->flow;
    size_t whole = inst->op == SpvOpCompositeInsert;
    const Inst *type = flow_def(flow, flow_def(flow, inst->args[whole])->type);
    if (is_chain(inst) && type->args[0] != SpvStorageClassFunction &&
        type->args[0] != SpvStorageClassPrivate)
        return node;
    type = is_chain(inst) ? flow_def(flow, type->args[1]) : type;
    for (size_t i = whole + 1; i < inst->count; i++) {
        uint32_t index = 0;
        if (type->op == SpvOpTypeStruct) {
            index = is_chain(inst) ? flow_def(flow, inst->args[i])->args[0] : inst->args[i];
            node = slice->first_members[type->id] + index;
            if (marks)
                slice_mark(marks, node);
        }
        type = flow_def(flow, type->args[index]);
    }
    return node;
}

const Inst *slice_root(const Slice *slice, Id pointer)
{
    const Inst *inst = flow_def(slice->flow, pointer);
    return is_chain(inst) ? slice_root(slice, inst->args[0]) : inst;
}

SliceNode slice_place(const Slice *slice, Id pointer)
{
    const Inst *inst = flow_def(slice->flow, pointer);
    return is_chain(inst) ? last_member(slice, inst, slice_place(slice, inst->args[0]), NULL)
                          : inst->id;
}

SliceNode slice_part(const Slice *slice, const Inst *inst)
{
    return last_member(slice, inst, 0, NULL);
}

static bool is_read(const Slice *slice, Id pointer)
{
    return slice->marked[slice_place(slice, pointer)] &&
           slice->marked[slice_root(slice, pointer)->id];
}

/* The indices, and if it `reads` also the memory. */
static void mark_pointer(Slice *slice, Id pointer, bool reads)
{
    const Inst *inst = flow_def(slice->flow, pointer);
    for (; is_chain(inst); inst = flow_def(slice->flow, inst->args[0])) {
        for (size_t i = 1; i < inst->count; i++)
            mark_value(slice, inst->args[i]);
        last_member(slice, inst, 0, reads ? slice : NULL);
    }
    if (reads)
        slice_mark(slice, inst->id);
}

static bool step_call(Slice *slice, const Inst *call, bool needed)
{
    Inst **callee = slice->headers[call->args[0]];
    if (slice->marked[call->id])
        slice_mark(slice, callee[0]->id);
    for (size_t i = 1; i < call->count; i++) {
        Id argument = call->args[i], parameter = callee[i]->id;
        if (!is_pointer(slice, argument)) {
            if (needed && slice->marked[parameter])
                mark_value(slice, argument);
            continue;
        }
        if (is_read(slice, argument))
            slice_mark(slice, parameter);
        if (needed)
            mark_pointer(slice, argument, slice->marked[parameter]);
    }
    return needed;
}

static bool gives_marked(const Slice *slice, const Inst *inst)
{
    if (inst->op == SpvOpStore)
        return is_read(slice, inst->args[0]);
    return slice
        ->marked[inst->op == SpvOpReturnValue ? slice->functions[inst->block][0]->id : inst->id];
}

/* Of a struct that is being put together: whether nothing reads that operand. */
static bool is_unread_member(const Slice *slice, const Inst *inst, size_t operand)
{
    SliceNode member = 0;
    if (inst->op == SpvOpCompositeConstruct && slice->first_members[inst->type])
        member = slice->first_members[inst->type] + (SliceNode)operand;
    else if (inst->op == SpvOpCompositeInsert && operand == 0)
        member = slice_part(slice, inst);
    return member && !slice->marked[member];
}

bool slice_step(Slice *slice, const Inst *inst, bool root)
{
    bool needed = root || gives_marked(slice, inst);
    if (inst->op == SpvOpFunctionCall)
        return step_call(slice, inst, needed);
    if (!needed)
        return false;
    if (inst->op == SpvOpCompositeExtract)
        last_member(slice, inst, 0, slice);
    for (size_t i = 0; i < inst->count; i++) {
        if (!inst->is_id[i] || is_unread_member(slice, inst, i))
            continue;
        if (is_pointer(slice, inst->args[i]))
            mark_pointer(slice, inst->args[i], inst->op != SpvOpStore);
        else
            mark_value(slice, inst->args[i]);
    }
    return true;
}
