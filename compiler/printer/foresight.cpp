#include "compiler/printer/foresight.h"

#include <algorithm>

using namespace spirv_cross;
using namespace spv;

namespace
{

struct Place {
    uint32_t block, loops; /* around the block */
};

/* What is known of a value from the instructions after it. */
struct Use {
    uint32_t reads;
    uint32_t loops;   /* around its deepest reader */
    uint32_t printed; /* the last block in which it would be printed */
    bool invariant;   /* an invariant output is made of it */
    bool is_invariant_output;
};

struct Step {
    const Instruction *instruction;
    Place place;
};

bool is_sampling(unsigned op)
{
    return op >= OpImageSampleImplicitLod && op <= OpImageDrefGather;
}

bool has_reference(unsigned op)
{
    return op == OpImageSampleDrefImplicitLod || op == OpImageSampleDrefExplicitLod ||
           op == OpImageSampleProjDrefImplicitLod || op == OpImageSampleProjDrefExplicitLod ||
           op == OpImageGather || op == OpImageDrefGather;
}

/* It may not move to another block. */
bool takes_derivatives(unsigned op)
{
    return op == OpImageSampleImplicitLod || op == OpImageSampleDrefImplicitLod ||
           (op >= OpDPdx && op <= OpFwidthCoarse);
}

/* Every operand is a value, and is printed once. */
bool is_arithmetic(unsigned op)
{
    return (op >= OpConvertFToU && op <= OpFConvert) || op == OpBitcast || op == OpTranspose ||
           (op >= OpSNegate && op <= OpDot) || (op >= OpAny && op <= OpFwidthCoarse);
}

class Survey
{
  public:
    explicit Survey(const ParsedIR &parsed) : ir(parsed), uses(parsed.ids.size())
    {
    }

    /* Backwards, so that all the readers of a value come before it. */
    Foresight run()
    {
        list_steps();
        for (size_t i = steps.size(); i-- > 0;)
            visit(steps[i]);
        return found;
    }

  private:
    const ParsedIR &ir;
    std::vector<Use> uses;
    std::vector<Step> steps;
    Foresight found;
    const uint32_t *words = nullptr; /* of the instruction that is visited */
    uint32_t length = 0;

    void note(uint32_t id, const Use &by)
    {
        if (id >= uses.size())
            return;
        Use &use = uses[id];
        use.reads += by.reads;
        use.loops = std::max(use.loops, by.loops);
        use.printed = std::max(use.printed, by.printed);
        use.invariant |= by.invariant;
    }

    void note_operands(uint32_t first, uint32_t end, const Use &by)
    {
        for (uint32_t i = first; i < end && i < length; i++)
            note(words[i], by);
    }

    bool is_invariant(uint32_t id) const
    {
        if (ir.ids[id].get_type() != TypeVariable)
            return false;
        const auto &variable = ir.ids[id].get<SPIRVariable>();
        return variable.storage == StorageClassOutput &&
               (ir.has_decoration(id, DecorationInvariant) ||
                ir.has_member_decoration(ir.ids[variable.basetype].get<SPIRType>().self, 0,
                                         DecorationInvariant));
    }

    void list_steps()
    {
        std::vector<uint32_t> merges; /* of the loops that are open */
        uint32_t number = 0;
        for (ID id : ir.ids_for_type[TypeBlock]) {
            const auto &block = ir.ids[id].get<SPIRBlock>();
            merges.erase(std::find(merges.begin(), merges.end(), uint32_t(id)), merges.end());
            if (block.merge == SPIRBlock::MergeLoop)
                merges.push_back(block.merge_block);
            Place place = {++number, uint32_t(merges.size())};
            Use once = {1, place.loops, place.block, false, false};
            note(block.condition, once);
            note(block.return_value, once);
            for (const auto &phi : block.phi_variables)
                note(phi.local_variable, {1, 0, 0, false, false});
            for (const auto &instruction : block.ops) {
                steps.push_back({&instruction, place});
                if (instruction.op == OpAccessChain)
                    uses[ir.spirv[instruction.offset + 1]].is_invariant_output =
                        is_invariant(ir.spirv[instruction.offset + 2]);
            }
        }
    }

    /* These only select, so each read of the result prints their operands again. */
    bool visit_selection(unsigned op, const Use &use)
    {
        bool selects = op == OpLoad || op == OpCompositeExtract || op == OpCopyObject ||
                       (op == OpVectorShuffle && words[2] == words[3]);
        if (selects || op == OpAccessChain)
            note_operands(2, selects ? 3 : length, use);
        return selects || op == OpAccessChain;
    }

    /* False for an instruction that is not known to give a plain value. */
    bool visit_value(unsigned op, Use by)
    {
        if (op == OpVectorShuffle) {
            by.reads = 2;
            note_operands(2, 4, by);
        } else if (op == OpCompositeConstruct) {
            bool splat = std::count(words + 2, words + length, words[2]) == length - 2;
            note_operands(2, splat ? 3 : length, by);
        } else if (is_sampling(op)) {
            uint32_t mask = 4 + has_reference(op);
            note_operands(3, mask, by);
            note_operands(mask + 1, length, by);
        } else if (op == OpExtInst || is_arithmetic(op)) {
            note_operands(op == OpExtInst ? 4 : 2, length, by);
        } else {
            return false;
        }
        return true;
    }

    void visit(const Step &step)
    {
        unsigned op = step.instruction->op;
        length = step.instruction->length;
        words = ir.spirv.data() + step.instruction->offset;
        Use here = {1, step.place.loops, step.place.block, false, false};
        if (op == OpStore) {
            here.invariant = uses[words[0]].is_invariant_output || is_invariant(words[0]);
            note_operands(0, 2, here);
        }
        if (op == OpStore || length < 3 || words[1] >= uses.size())
            return;
        const Use use = uses[words[1]];
        here.invariant = use.invariant;
        if (op == OpCompositeInsert) { /* it assigns to a part of the composite's variable */
            if (uses[words[3]].reads)
                found.read_after_insert.push_back(words[3]);
            note_operands(2, 4, here);
            note(words[3], here);
        } else if (!visit_selection(op, use)) {
            bool temporary = use.reads > 1 || use.invariant || use.loops > here.loops ||
                             (takes_derivatives(op) && use.printed > here.printed);
            here.printed = temporary ? here.printed : std::max(here.printed, use.printed);
            if (visit_value(op, here) && temporary)
                found.temporaries.push_back(words[1]);
        }
    }
};

} // namespace

Foresight foresee(const ParsedIR &ir)
{
    return Survey(ir).run();
}
