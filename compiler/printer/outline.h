/* Before it prints, SPIRV-Cross goes through the code many times, to find where values must be
 * declared and which built-ins and helpers it needs. Plain arithmetic whose operands and readers
 * are all in its own block bears on none of that, and is most of a shader. So those passes get an
 * outline of the entry point without it. C++ only. */
#ifndef MATGEN_COMPILER_PRINTER_OUTLINE_H
#define MATGEN_COMPILER_PRINTER_OUTLINE_H

#include <spirv_cross_parsed_ir.hpp>
#include <vector>

struct BlockCode {
    uint32_t block;
    spirv_cross::SmallVector<spirv_cross::Instruction> instructions;
};

/* Leaves the outline in `ir`, and gives the whole code of the blocks that it changed. */
std::vector<BlockCode> reduce_to_outline(spirv_cross::ParsedIR &ir);
void restore_from_outline(spirv_cross::ParsedIR &ir, const std::vector<BlockCode> &whole);

#endif
