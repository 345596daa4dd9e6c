/* A Module has no OpLine: each instruction has its line, so that no pass has to step over one.
 * Whatever writes a module out puts them back with this. */
#ifndef MATGEN_COMPILER_SPIRV_LINES_H
#define MATGEN_COMPILER_SPIRV_LINES_H

#include "compiler/spirv/module.h"

/* Starts as zero. */
typedef struct {
    Inst inst;
    uint32_t args[3];
} LineCursor;

/* The OpLine that must precede the next instruction, or NULL. It lasts until the next call.
 * None stands outside a function's blocks, where some readers of SPIR-V refuse it. */
static inline const Inst *line_before(const Module *module, LineCursor *cursor, const Inst *next)
{
    static const uint8_t FIRST_IS_ID[] = {1, 0, 0};
    unsigned op = next->op;
    if (op == SpvOpLabel || op == SpvOpFunctionEnd)
        cursor->args[1] = 0;
    if (!next->line || (op >= SpvOpPhi && op <= SpvOpSwitch) || op == SpvOpReturn ||
        op == SpvOpUnreachable || (op >= SpvOpFunction && op <= SpvOpFunctionEnd) ||
        op == SpvOpVariable)
        return NULL;
    Id file = module->files.items[next->file];
    if (cursor->args[0] == file && cursor->args[1] == next->line)
        return NULL;
    *cursor = (LineCursor){{SpvOpLine, 3, .args = cursor->args, .is_id = FIRST_IS_ID},
                           {file, next->line, 0}};
    return &cursor->inst;
}

#endif
