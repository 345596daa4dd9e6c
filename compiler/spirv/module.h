/* SPIR-V as a flat list of instructions whose id operands are marked, so that passes over it need
 * no grammar. A compiled stage is stored in this form, and specialised from it many times. */
#ifndef MATGEN_COMPILER_SPIRV_MODULE_H
#define MATGEN_COMPILER_SPIRV_MODULE_H

#include "base/str.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t Id;

typedef struct Inst {
    uint16_t op, count;
    Id type, id;          /* 0 when it has none */
    uint32_t line;        /* in its `file`; 0 when it has none */
    uint32_t *args;       /* the operands after those two */
    const uint8_t *is_id; /* for each of them */
    int block;            /* its place in the specialiser's order; -1 outside function bodies */
    bool removed, live;
    uint16_t file;     /* an index in the module's `files` */
    struct Inst *next; /* among an id's names and decorations, or a variable's stores */
} Inst;

typedef struct {
    Arena *arena;
    VEC(Inst *) insts;
    Id bound, capacity;
    Inst **defs;   /* by id */
    VEC(Id) files; /* each OpString. Only a debug module has any. */
    uint32_t line; /* these two are in force while it is read */
    uint16_t file;
} Module;

Module *module_from_spirv(Arena *arena, const uint32_t *words,
                          size_t count);                     /* NULL when malformed */
Str module_to_spirv(const Module *module, uint32_t version); /* without lines */
void inst_write(const Inst *inst, Buf *out);
/* The stored form is in the machine's byte order, and only this build of matgen reads it. */
void module_save(const Module *module, Buf *out);
Module *module_load(Arena *arena, Str saved);

/* A module has no OpLine: each instruction has its line, so that no pass has to step over one.
 * Whatever writes it out puts them back with a cursor, which starts as zero. */
typedef struct {
    Inst inst;
    uint32_t args[3];
} LineCursor;

/* The OpLine that must precede the next instruction, or NULL. It lasts until the next call.
 * None stands outside a function's blocks, where some readers of SPIR-V refuse it. */
const Inst *line_before(const Module *module, LineCursor *cursor, const Inst *next);

/* An instruction that is in no list yet. Its first `ids` operands are ids, and the rest literals.
 */
Inst *inst_create(Module *module, SpvOp op, Id type, const uint32_t *args, size_t count,
                  size_t ids);
void inst_rewrite(Module *module, Inst *inst, SpvOp op, const uint32_t *args, size_t count,
                  size_t ids);
/* An OpSpecConstantOp or OpSpecConstantComposite becomes the instruction that does the same. */
void inst_leave_constants(Inst *inst);
/* Gives the instruction a fresh result id. There is room for four times as many as the module had.
 */
Id module_define(Module *module, Inst *inst);
void module_reserve(Module *module); /* renews that room */
/* OpName, or OpMemberName when `member` is not negative. */
Inst *inst_create_name(Module *module, Id target, int member, const char *name);

/* The ids of the constants that the module depends on. */
uint64_t module_constants(const Module *module);
/* The variable that a pointer leads into, or NULL. */
Inst *module_variable(const Module *module, Id pointer);

/* The variables behind an instruction that reads a texture; zero for any other. A texture is one
 * with its own sampler, so `sampler` is `texture` for that. It is NULL when nothing is sampled. */
typedef struct {
    const Inst *texture, *sampler;
} TextureUse;

TextureUse module_texture_use(const Module *module, const Inst *inst);

static inline bool op_is_annotation(unsigned op)
{
    return op == SpvOpName || op == SpvOpMemberName || op == SpvOpDecorate ||
           op == SpvOpMemberDecorate;
}

static inline bool inst_is_relaxation(const Inst *inst)
{
    return (inst->op == SpvOpDecorate || inst->op == SpvOpMemberDecorate) &&
           inst->args[inst->op == SpvOpDecorate ? 1 : 2] == SpvDecorationRelaxedPrecision;
}

#endif
