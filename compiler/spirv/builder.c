#include "compiler/spirv/builder.h"

#include <assert.h>

static bool is_type(unsigned op)
{
    return op >= SpvOpTypeVoid && op <= SpvOpTypeFunction;
}

static void note(Builder *builder, Inst *inst)
{
    if (is_type(inst->op))
        VEC_PUSH(builder->module->arena, builder->types, inst);
    else if (op_is_annotation(inst->op))
        VEC_PUSH(builder->module->arena, builder->annotations, inst);
}

Builder builder_create(Module *module)
{
    Builder builder = {.module = module};
    VEC_EACH (entry, module->insts)
        note(&builder, *entry);
    return builder;
}

void builder_rewrite(Builder *builder, Id (*rewrite)(void *context, Inst *inst), void *context)
{
    Module *module = builder->module;
    bool in_code = false;
    builder->out = (Insts){0};
    VEC_EACH (entry, module->insts) {
        in_code = (*entry)->op == SpvOpFunction || (in_code && (*entry)->op != SpvOpFunctionEnd);
        Id value = in_code ? rewrite(context, *entry) : 0;
        assert(!value || module->defs[value]->type == (*entry)->type);
        if (value)
            inst_rewrite(module, *entry, SpvOpCopyObject, &value, 1, 1);
        if (!(*entry)->removed)
            VEC_PUSH(module->arena, builder->out, *entry);
    }
    module->insts.count = 0;
    VEC_EACH (entry, builder->out)
        VEC_PUSH(module->arena, module->insts, *entry);
    VEC_EACH (entry, builder->added)
        VEC_PUSH(module->arena, module->insts, *entry);
    builder->added.count = 0;
}

static Inst *define(Builder *builder, SpvOp op, Id type, const uint32_t *args, size_t count,
                    size_t ids)
{
    Module *module = builder->module;
    Inst *inst = inst_create(module, op, type, args, count, ids);
    if (module->bound == module->capacity)
        module_reserve(module);
    if (op != SpvOpStore)
        module_define(module, inst);
    return inst;
}

static Id add(Builder *builder, Inst *inst)
{
    note(builder, inst);
    VEC_PUSH(builder->module->arena, builder->added, inst);
    return inst->id;
}

Id build_code(Builder *builder, SpvOp op, Id type, const uint32_t *args, size_t count, size_t ids)
{
    Inst *inst = define(builder, op, type, args, count, ids);
    VEC_PUSH(builder->module->arena, builder->out, inst);
    return inst->id;
}

Id build_global(Builder *builder, SpvOp op, Id type, const uint32_t *args, size_t count, size_t ids)
{
    return add(builder, define(builder, op, type, args, count, ids));
}

Id build_type(Builder *builder, SpvOp op, const uint32_t *args, size_t count, size_t ids)
{
    VEC_EACH (type, builder->types)
        if ((*type)->op == op && (*type)->count == count &&
            (!count || memcmp((*type)->args, args, count * 4) == 0))
            return (*type)->id;
    return build_global(builder, op, 0, args, count, ids);
}

Id build_value_type(Builder *builder, ScalarKind scalar, unsigned rows, unsigned columns)
{
    uint32_t shape[] = {32, scalar == SCALAR_INT};
    Id type = scalar == SCALAR_FLOAT ? build_type(builder, SpvOpTypeFloat, shape, 1, 0)
                                     : build_type(builder, SpvOpTypeInt, shape, 2, 0);
    if (rows > 1)
        type = build_type(builder, SpvOpTypeVector, (uint32_t[]){type, rows}, 2, 1);
    return columns > 1 ? build_type(builder, SpvOpTypeMatrix, (uint32_t[]){type, columns}, 2, 1)
                       : type;
}

Id build_array_type(Builder *builder, Id element, uint32_t count)
{
    return build_global(builder, SpvOpTypeArray, 0,
                        (uint32_t[]){element, build_int(builder, count)}, 2, 2);
}

Id build_pointer_type(Builder *builder, SpvStorageClass storage, Id type)
{
    static const uint8_t SECOND_IS_ID[] = {0, 1};
    Id pointer = build_type(builder, SpvOpTypePointer, (uint32_t[]){storage, type}, 2, 0);
    builder->module->defs[pointer]->is_id = SECOND_IS_ID;
    return pointer;
}

Id build_int(Builder *builder, uint32_t value)
{
    return build_global(builder, SpvOpConstant, build_value_type(builder, SCALAR_INT, 1, 1), &value,
                        1, 0);
}

Id build_variable(Builder *builder, SpvStorageClass storage, Id type, const char *name)
{
    Id variable = build_global(builder, SpvOpVariable, build_pointer_type(builder, storage, type),
                               (uint32_t[]){storage}, 1, 0);
    if (name)
        build_name(builder, variable, -1, name);
    return variable;
}

Id build_resource(Builder *builder, SpvStorageClass storage, Id type, const char *name,
                  uint32_t identity)
{
    Id variable = build_variable(builder, storage, type, name);
    build_decoration(builder, variable, -1, SpvDecorationDescriptorSet, 0);
    build_decoration(builder, variable, -1, SpvDecorationBinding, identity);
    return variable;
}

void build_name(Builder *builder, Id target, int member, const char *name)
{
    Inst *inst = inst_create_name(builder->module, target, member, name);
    VEC_EACH (old, builder->annotations) {
        if (member < 0 && (*old)->op == SpvOpName && (*old)->args[0] == target) {
            **old = *inst;
            return;
        }
    }
    add(builder, inst);
}

const char *builder_name(const Builder *builder, Id target)
{
    VEC_EACH (entry, builder->annotations)
        if ((*entry)->op == SpvOpName && (*entry)->args[0] == target)
            return (const char *)&(*entry)->args[1];
    return NULL;
}

void build_decoration(Builder *builder, Id target, int member, SpvDecoration decoration,
                      int64_t value)
{
    uint32_t args[4] = {target, (uint32_t)member};
    size_t count = member < 0 ? 1 : 2;
    args[count++] = decoration;
    if (value >= 0)
        args[count++] = (uint32_t)value;
    add(builder, inst_create(builder->module, member < 0 ? SpvOpDecorate : SpvOpMemberDecorate, 0,
                             args, count, 1));
}

Inst *builder_decoration(const Builder *builder, Id target, int member, SpvDecoration decoration)
{
    VEC_EACH (entry, builder->annotations) {
        const uint32_t *args = (*entry)->args;
        if (args[0] == target &&
            (member < 0 ? (*entry)->op == SpvOpDecorate && args[1] == decoration
                        : (*entry)->op == SpvOpMemberDecorate && args[1] == (uint32_t)member &&
                              args[2] == decoration))
            return *entry;
    }
    return NULL;
}

Inst *builder_variable(const Builder *builder, SpvStorageClass storage, SpvDecoration decoration,
                       uint32_t value)
{
    VEC_EACH (entry, builder->annotations) {
        const uint32_t *args = (*entry)->args;
        Inst *target = builder->module->defs[args[0]];
        if ((*entry)->op == SpvOpDecorate && args[1] == decoration && args[2] == value &&
            target->op == SpvOpVariable && target->args[0] == storage)
            return target;
    }
    return NULL;
}

Ids builder_path(const Builder *builder, Id pointer)
{
    const Inst *inst = builder->module->defs[pointer];
    if (inst->op == SpvOpVariable)
        return (Ids){0};
    Ids path = builder_path(builder, inst->args[0]);
    for (size_t i = 1; i < inst->count; i++)
        VEC_PUSH(builder->module->arena, path, inst->args[i]);
    return path;
}

Id build_part(Builder *builder, Id value, const Id *indices, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Inst **defs = builder->module->defs;
        const Inst *whole = defs[defs[value]->type], *index = defs[indices[i]];
        Id part = whole->args[0];
        assert(whole->op == SpvOpTypeVector || whole->op == SpvOpTypeMatrix);
        if (index->op == SpvOpConstant) {
            uint32_t at = index->args[0] < whole->args[1] ? index->args[0] : 0;
            value = build_code(builder, SpvOpCompositeExtract, part, (uint32_t[]){value, at}, 2, 1);
        } else if (whole->op == SpvOpTypeVector) {
            value = BUILD(builder, SpvOpVectorExtractDynamic, part, value, index->id);
        } else { /* only memory gives a column by a variable */
            Id copy = build_variable(builder, SpvStorageClassPrivate, whole->id, NULL);
            BUILD(builder, SpvOpStore, 0, copy, value);
            value = BUILD(builder, SpvOpLoad, part,
                          BUILD(builder, SpvOpAccessChain,
                                build_pointer_type(builder, SpvStorageClassPrivate, part), copy,
                                index->id));
        }
    }
    return value;
}
