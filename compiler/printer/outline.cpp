#include "compiler/printer/outline.h"

#include <spirv/unified1/GLSL.std.450.h>

using namespace spirv_cross;
using namespace spv;

namespace
{

/* Every target has these built in. */
bool needs_no_helper(uint32_t function)
{
    switch (function) {
    case GLSLstd450FAbs:
    case GLSLstd450Floor:
    case GLSLstd450Fract:
    case GLSLstd450Sin:
    case GLSLstd450Cos:
    case GLSLstd450Pow:
    case GLSLstd450Exp2:
    case GLSLstd450Log2:
    case GLSLstd450Sqrt:
    case GLSLstd450FMin:
    case GLSLstd450FMax:
    case GLSLstd450FClamp:
    case GLSLstd450FMix:
    case GLSLstd450Fma:
    case GLSLstd450Length:
    case GLSLstd450Cross:
    case GLSLstd450Normalize:
        return true;
    default:
        return false;
    }
}

/* The words that are ids of values. */
struct Operands {
    uint32_t first, end;
};

/* None unless it is plain arithmetic. */
Operands plain_operands(const Instruction &instruction, const uint32_t *words)
{
    switch (instruction.op) {
    case OpFNegate:
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpFDiv:
    case OpVectorTimesScalar:
    case OpDot:
    case OpCompositeConstruct:
        return {2, instruction.length};
    case OpCompositeExtract:
        return {2, 3};
    case OpVectorShuffle:
        return {2, 4};
    case OpExtInst:
        return {4, needs_no_helper(words[3]) ? instruction.length : 0};
    default:
        return {0, 0};
    }
}

class Outliner
{
  public:
    explicit Outliner(ParsedIR &parsed) : ir(parsed), homes(parsed.ids.size())
    {
    }

    std::vector<BlockCode> run()
    {
        const auto &blocks = ir.ids[ir.default_entry_point].get<SPIRFunction>().blocks;
        for (BlockID id : blocks)
            survey(ir.ids[id].get<SPIRBlock>());
        std::vector<BlockCode> whole;
        whole.reserve(blocks.size());
        for (BlockID id : blocks) {
            auto &block = ir.ids[id].get<SPIRBlock>();
            SmallVector<Instruction> kept;
            for (const auto &instruction : block.ops)
                if (!is_local(instruction, id))
                    kept.push_back(instruction);
            if (kept.size() == block.ops.size())
                continue;
            whole.push_back({id, std::move(block.ops)});
            block.ops = std::move(kept);
        }
        return whole;
    }

  private:
    static constexpr uint32_t SEVERAL = UINT32_MAX;

    ParsedIR &ir;
    std::vector<uint32_t> homes; /* for each id, the one block that mentions it */

    void note(uint32_t id, uint32_t block)
    {
        if (id < homes.size())
            homes[id] = !homes[id] || homes[id] == block ? block : SEVERAL;
    }

    /* A literal that is taken for an id only keeps an instruction in the outline. */
    void survey(const SPIRBlock &block)
    {
        note(block.condition, block.self);
        note(block.return_value, block.self);
        for (const auto &phi : block.phi_variables)
            note(phi.local_variable, SEVERAL);
        for (const auto &instruction : block.ops)
            for (uint32_t i = 0; i < instruction.length; i++)
                note(ir.spirv[instruction.offset + i], block.self);
    }

    bool is_local(const Instruction &instruction, uint32_t block) const
    {
        const uint32_t *words = ir.spirv.data() + instruction.offset;
        Operands operands = plain_operands(instruction, words);
        if (!operands.end || homes[words[1]] != block || ir.find_meta(words[1]))
            return false;
        const auto &type = ir.ids[words[0]].get<SPIRType>();
        if (type.basetype != SPIRType::Float || type.columns != 1 || !type.array.empty())
            return false;
        for (uint32_t i = operands.first; i < operands.end; i++) {
            Types kind = ir.ids[words[i]].get_type();
            if (kind != TypeConstant && (kind != TypeNone || homes[words[i]] != block))
                return false;
        }
        return true;
    }
};

} // namespace

std::vector<BlockCode> reduce_to_outline(ParsedIR &ir)
{
    return Outliner(ir).run();
}

void restore_from_outline(ParsedIR &ir, const std::vector<BlockCode> &whole)
{
    for (const auto &code : whole)
        ir.ids[code.block].get<SPIRBlock>().ops = code.instructions;
}
