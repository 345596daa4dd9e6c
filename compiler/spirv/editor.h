/* Small changes to SPIR-V. In a specialised module the blocks are in structured order: a construct
 * is the run from its header to its merge block. A place is an index in the list as it was read,
 * and only the ids that were read can be looked up. */
#ifndef MATGEN_COMPILER_SPIRV_EDITOR_H
#define MATGEN_COMPILER_SPIRV_EDITOR_H

#include "compiler/spirv/module.h"

typedef VEC(Inst *) Insertions;

typedef struct {
    Module *module;
    Id first_new;
    size_t *places;     /* by id */
    Insertions *before; /* by place */
    size_t globals_end;
    bool changed;
    void *context; /* the caller's */
} Editor;

/* The instruction after `at`, or the first after NULL; NULL at the end. `spirv` is aligned. */
const uint32_t *spirv_next(Str spirv, const uint32_t *at);
/* Whether there is such an instruction with that many operands or more. */
bool spirv_has(Str spirv, SpvOp op, size_t operands);

/* Calls `change` for each place in a function. Gives the result, without what is `removed`, or
 * `spirv` itself unless it was `changed`. */
Str editor_run(Arena *arena, Str spirv, void (*change)(Editor *, size_t place));
Str editor_run_with(Arena *arena, Str spirv, void (*change)(Editor *, size_t place), void *context);

static inline Inst *editor_at(const Editor *editor, size_t place)
{
    return editor->module->insts.items[place];
}

/* The place of the block's merge instruction, or else of its terminator. */
size_t editor_block_end(const Editor *editor, Id label);

void editor_insert(Editor *editor, size_t place, Inst *inst);
/* Inserts an instruction whose operands are all ids. Gives its result, if it has a type. */
Id editor_add(Editor *editor, size_t place, SpvOp op, Id type, const Id *args, size_t count);
/* A type or a constant. */
Id editor_add_global(Editor *editor, SpvOp op, Id type, const uint32_t *args, size_t count);
/* A variable, set to zero, of the function that `place` is in. */
Id editor_add_variable(Editor *editor, size_t place, Id type);

#endif
