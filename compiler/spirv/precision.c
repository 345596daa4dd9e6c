#include "compiler/spirv/precision.h"

#include "compiler/spirv/halves.h"
#include "compiler/spirv/slice.h"

typedef struct {
    Flow *flow;
    Slice full;
    VEC(const Inst *) code; /* what is live, in order */
    bool *half;             /* by node */
} Settler;

/* Floats, or an array of them or a pointer to them. */
static bool holds_floats(const Flow *flow, Id id)
{
    const Inst *type = id ? flow_def(flow, id) : NULL;
    while (type && (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix ||
                    type->op == SpvOpTypeArray || type->op == SpvOpTypePointer))
        type = flow_def(flow, type->args[type->op == SpvOpTypePointer]);
    return type && type->op == SpvOpTypeFloat && type->args[0] == 32;
}

static bool is_laid_out(const Flow *flow, Id structure)
{
    const Inst *inst = flow->annotations[structure];
    while (inst && (inst->op != SpvOpMemberDecorate || (inst->args[2] != SpvDecorationOffset &&
                                                        inst->args[2] != SpvDecorationBuiltIn)))
        inst = inst->next;
    return inst != NULL;
}

static bool uses_image(unsigned op)
{
    return op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageQuerySamples;
}

/* Of a value, or of the invocation's own variable. */
static bool may_be_half(const Flow *flow, const Inst *inst)
{
    if (inst->op == SpvOpVariable && inst->args[0] != SpvStorageClassFunction &&
        inst->args[0] != SpvStorageClassPrivate)
        return false;
    return holds_floats(flow, inst->type) && inst->op != SpvOpAccessChain &&
           !uses_image(inst->op) && !constant_is_number(inst);
}

/* Takes the decorations off, and notes those that could stay. */
static void take_marks(Settler *settler)
{
    Flow *flow = settler->flow;
    for (Id id = 1; id < flow->module->bound; id++) {
        const Inst *def = flow->module->defs[id];
        for (Inst **link = &flow->annotations[id]; *link;) {
            const Inst *mark = *link;
            if (!inst_is_relaxation(mark)) {
                link = &(*link)->next;
                continue;
            }
            *link = mark->next;
            if (mark->op == SpvOpDecorate)
                settler->half[id] = may_be_half(flow, def);
            else if (holds_floats(flow, def->args[mark->args[1]]) && !is_laid_out(flow, id))
                settler->half[settler->full.first_members[id] + mark->args[1]] = true;
        }
    }
}

static void put_mark(Flow *flow, Id id, int member)
{
    uint32_t args[] = {id, member < 0 ? SpvDecorationRelaxedPrecision : (uint32_t)member,
                       SpvDecorationRelaxedPrecision};
    Inst *mark = inst_create(flow->module, member < 0 ? SpvOpDecorate : SpvOpMemberDecorate, 0,
                             args, member < 0 ? 2 : 3, 1);
    mark->next = flow->annotations[id];
    flow->annotations[id] = mark;
}

static void put_marks(const Settler *settler)
{
    for (Id id = 1; id < settler->flow->module->bound; id++) {
        SliceNode first = settler->full.first_members[id];
        if (settler->half[id])
            put_mark(settler->flow, id, -1);
        for (int i = 0; first && i < settler->flow->module->defs[id]->count; i++)
            if (settler->half[first + (SliceNode)i])
                put_mark(settler->flow, id, i);
    }
}

/* A cube is read by a direction, which is no more delicate than a normal. */
static void mark_coordinates(Settler *settler, const Inst *inst)
{
    const Flow *flow = settler->flow;
    const Inst *image = flow_def(flow, flow_def(flow, inst->args[0])->type);
    image = image->op == SpvOpTypeSampledImage ? flow_def(flow, image->args[0]) : image;
    if (inst->count > 1 && image->args[1] != SpvDimCube)
        slice_mark(&settler->full, flow_resolve(flow, inst->args[1]));
    if (inst->count > 2 && inst->is_id[2] && inst->op != SpvOpImageWrite) /* a depth to compare */
        slice_mark(&settler->full, flow_resolve(flow, inst->args[2]));
}

static void keep_full(Settler *settler, uint64_t half_varyings)
{
    const Flow *flow = settler->flow;
    VEC_EACH (entry, settler->code) {
        const Inst *inst = *entry;
        if (uses_image(inst->op))
            mark_coordinates(settler, inst);
        const Inst *output =
            inst->op == SpvOpStore ? module_variable(flow->module, inst->args[0]) : NULL;
        if (!output || output->args[0] != SpvStorageClassOutput)
            continue;
        int64_t location = flow_decoration(flow, output->id, SpvDecorationLocation);
        if (location >= 0 && (flow->stage->writes_targets || half_varyings >> (location & 63) & 1))
            settler->half[output->id] = holds_floats(flow, output->type);
        else
            slice_mark(&settler->full, output->id);
    }
    while (settler->full.changed) {
        settler->full.changed = false;
        for (size_t i = settler->code.count; i-- > 0;)
            slice_step(&settler->full, settler->code.items[i],
                       settler->code.items[i]->op == SpvOpFunctionCall);
    }
    for (SliceNode node = 0; node < settler->full.count; node++)
        settler->half[node] &= !settler->full.marked[node];
}

/* It only selects or gathers components. */
static bool is_move(unsigned op)
{
    return (op >= SpvOpVectorExtractDynamic && op <= SpvOpTranspose) || op == SpvOpSelect ||
           op == SpvOpPhi;
}

typedef struct {
    HalfFit constants; /* the worst */
    bool halves, floats;
} Operands;

static Operands operands_of(const Settler *settler, const Inst *inst)
{
    Operands operands = {HALF_EXACT, false, false};
    for (size_t i = 0; i < inst->count; i++) {
        const Inst *operand = inst->is_id[i] ? flow_def(settler->flow, inst->args[i]) : NULL;
        if (!operand || !holds_floats(settler->flow, operand->type))
            continue;
        if (constant_is_number(operand)) {
            HalfFit fit = constant_half_fit(settler->flow->module, operand);
            operands.constants = fit > operands.constants ? fit : operands.constants;
        } else {
            *(settler->half[operand->id] ? &operands.halves : &operands.floats) = true;
        }
    }
    return operands;
}

/* What is read has the precision of where it is kept, and moving halves about leaves them halves.
 */
static void follow_sources(Settler *settler, const Inst *inst)
{
    bool *half = &settler->half[inst->id];
    if (!inst->id || inst->op == SpvOpVariable || !may_be_half(settler->flow, inst))
        return;
    SliceNode home = inst->op == SpvOpLoad           ? slice_place(&settler->full, inst->args[0])
                     : inst->op == SpvOpFunctionCall ? inst->args[0]
                     : inst->op == SpvOpCompositeExtract ? slice_part(&settler->full, inst)
                                                         : 0;
    if (home) {
        *half = settler->half[home];
        return;
    }
    Operands operands = operands_of(settler, inst);
    if (is_move(inst->op) && operands.halves && !operands.floats)
        *half |= operands.constants == HALF_EXACT && !settler->full.marked[inst->id];
    else if (is_move(inst->op) && inst->op != SpvOpPhi)
        *half &= operands.halves;
    *half &= operands.constants != HALF_OUT_OF_RANGE;
}

static bool passes_on(const Inst *inst)
{
    return (is_move(inst->op) && inst->op != SpvOpPhi) || inst->op == SpvOpLoad ||
           inst->op == SpvOpAccessChain;
}

static bool rounds_operands(const Settler *settler, const Inst *inst)
{
    return settler->half[inst->id] && inst->op != SpvOpFunctionCall &&
           operands_of(settler, inst).constants != HALF_OUT_OF_RANGE;
}

static void need_operands(const Flow *flow, const Inst *inst, bool *needed)
{
    for (size_t i = 0; i < inst->count; i++)
        if (inst->is_id[i])
            needed[flow_resolve(flow, inst->args[i])] = true;
}

/* Relaxes each input that reaches nothing but halves, and gives their locations. */
static uint64_t relax_inputs(Settler *settler)
{
    const Flow *flow = settler->flow;
    bool *needed = arena_copy(flow->module->arena, settler->full.marked, settler->full.count);
    VEC_EACH (inst, settler->code)
        if (!passes_on(*inst) && !rounds_operands(settler, *inst))
            need_operands(flow, *inst, needed);
    for (size_t i = settler->code.count; i-- > 0;)
        if (passes_on(settler->code.items[i]) && needed[settler->code.items[i]->id])
            need_operands(flow, settler->code.items[i], needed);
    uint64_t locations = 0;
    VEC_EACH (entry, flow->module->insts) {
        const Inst *input = *entry;
        if (input->op != SpvOpVariable || input->args[0] != SpvStorageClassInput || !input->live ||
            needed[input->id] || !holds_floats(flow, input->type))
            continue;
        int64_t location = flow_decoration(flow, input->id, SpvDecorationLocation);
        settler->half[input->id] = location >= 0;
        locations |= (uint64_t)(location >= 0) << (location & 63);
    }
    return locations;
}

/* A render target is relaxed when all that it gets is. */
static void settle_targets(Settler *settler)
{
    VEC_EACH (entry, settler->code) {
        const Inst *store = *entry;
        const Inst *output =
            store->op == SpvOpStore ? module_variable(settler->flow->module, store->args[0]) : NULL;
        if (output && output->args[0] == SpvStorageClassOutput)
            settler->half[output->id] &= settler->half[flow_resolve(settler->flow, store->args[1])];
    }
}

uint64_t flow_settle_precision(Flow *flow, uint64_t half_varyings)
{
    Arena *arena = flow->module->arena;
    Settler settler = {.flow = flow, .full = slice_create(flow)};
    settler.half = NEW_ARRAY(arena, bool, settler.full.count);
    VEC_EACH (block, flow->blocks) {
        for (size_t i = 0; i < block->body_count && block->reached; i++)
            if (block->body[i]->live)
                VEC_PUSH(arena, settler.code, block->body[i]);
        if (block->reached && block->exit->op == SpvOpReturnValue)
            VEC_PUSH(arena, settler.code, block->exit);
    }
    take_marks(&settler);
    keep_full(&settler, half_varyings);
    uint64_t relaxed = flow->stage->writes_targets ? relax_inputs(&settler) : 0;
    VEC_EACH (inst, settler.code)
        follow_sources(&settler, *inst);
    if (flow->stage->writes_targets)
        settle_targets(&settler);
    put_marks(&settler);
    return relaxed;
}
