/* Adds to a specialised module. What it adds is in no order and leaves dead code behind, so the
 * module must go through the specialiser again. */
#ifndef MATGEN_COMPILER_SPIRV_BUILDER_H
#define MATGEN_COMPILER_SPIRV_BUILDER_H

#include "compiler/spirv/module.h"
#include "interface/types.h"

typedef VEC(Inst *) Insts;

typedef struct {
    Module *module;
    Insts types, annotations;
    Insts added; /* outside functions */
    Insts out;   /* the instructions so far, during builder_rewrite */
} Builder;

Builder builder_create(Module *module);

/* Calls `rewrite` on each instruction of the functions. Code that it builds lands before that one.
 * If it gives an id, that takes the instruction's place; one that it marks `removed` goes. */
void builder_rewrite(Builder *builder, Id (*rewrite)(void *context, Inst *inst), void *context);

/* The first `ids` operands are ids, and the rest literals. */
Id build_code(Builder *builder, SpvOp op, Id type, const uint32_t *args, size_t count, size_t ids);
Id build_global(Builder *builder, SpvOp op, Id type, const uint32_t *args, size_t count,
                size_t ids);
/* An instruction whose operands are all ids. */
#define BUILD(builder, op, type, ...)                                                              \
    build_code(builder, op, type, (uint32_t[]){__VA_ARGS__},                                       \
               COUNT_OF(((uint32_t[]){__VA_ARGS__})), COUNT_OF(((uint32_t[]){__VA_ARGS__})))

/* The one type with these operands. Not for arrays and structs, which can be decorated. */
Id build_type(Builder *builder, SpvOp op, const uint32_t *args, size_t count, size_t ids);
Id build_value_type(Builder *builder, ScalarKind scalar, unsigned rows,
                    unsigned columns); /* a bool is a uint */
Id build_array_type(Builder *builder, Id element, uint32_t count);
Id build_pointer_type(Builder *builder, SpvStorageClass storage, Id type);
Id build_int(Builder *builder, uint32_t value);

Id build_variable(Builder *builder, SpvStorageClass storage, Id type,
                  const char *name); /* `name` may be NULL */
/* A variable that the bind step knows by `identity`. */
Id build_resource(Builder *builder, SpvStorageClass storage, Id type, const char *name,
                  uint32_t identity);
void build_name(Builder *builder, Id target, int member, const char *name); /* replaces its name */
const char *builder_name(const Builder *builder, Id target);                /* or NULL */
/* `member` is negative for the target itself, and `value` for a decoration without one. */
void build_decoration(Builder *builder, Id target, int member, SpvDecoration decoration,
                      int64_t value);
Inst *builder_decoration(const Builder *builder, Id target, int member,
                         SpvDecoration decoration); /* or NULL */
/* The variable of that storage class with `value` as its decoration, or NULL. */
Inst *builder_variable(const Builder *builder, SpvStorageClass storage, SpvDecoration decoration,
                       uint32_t value);

typedef VEC(Id) Ids;
/* The indices that lead from a pointer's variable to it. */
Ids builder_path(const Builder *builder, Id pointer);
/* The part of a vector or matrix that the indices lead to. */
Id build_part(Builder *builder, Id value, const Id *indices, size_t count);

static inline Id builder_pointee(const Builder *builder, const Inst *variable)
{
    return builder->module->defs[variable->type]->args[1];
}

#endif
