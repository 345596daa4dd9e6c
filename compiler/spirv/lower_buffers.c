#include "compiler/spirv/lower_buffers.h"

#include "compiler/spirv/builder.h"
#include "interface/names.h"

#include <assert.h>

enum { MOST_COPIED = 4096 }; /* elements of an array that is read or written whole */

/* All the variables that have one binding. */
typedef struct {
    uint32_t identity;
    const Inst *declared;
    bool writable, coherent, is_written, orders_signed, orders_unsigned;
    Id variable;    /* 0 until it is made */
    Id word, unit;  /* types: the array is of units, each of `width` words */
    uint32_t width; /* 1 or 4 */
} Buffer;

typedef struct {
    Builder builder;
    VEC(Buffer) buffers;
    bool is_compute;
    Id uint;
    const char *fault;
} Lowerer;

/* A value's type and place. Its first word is at units * width + words + fixed. */
typedef struct {
    Buffer *buffer;
    Id type, units, words; /* the last two may be 0 */
    uint32_t fixed, column_words;
} Address;

static Inst *def(const Lowerer *lowerer, Id id)
{
    return lowerer->builder.module->defs[id];
}

static uint32_t decoration(const Lowerer *lowerer, Id target, int member, SpvDecoration kind)
{
    const Inst *inst = builder_decoration(&lowerer->builder, target, member, kind);
    return inst ? inst->args[inst->count - 1] : 0;
}

static Buffer *buffer_behind(Lowerer *lowerer, Id pointer)
{
    Builder *builder = &lowerer->builder;
    const Inst *variable = module_variable(builder->module, pointer);
    if (!variable || variable->args[0] != SpvStorageClassUniform)
        return NULL;
    Id block = builder_pointee(builder, variable);
    if (!builder_decoration(builder, block, -1, SpvDecorationBufferBlock))
        return NULL;
    uint32_t identity = decoration(lowerer, variable->id, -1, SpvDecorationBinding);
    Buffer *buffer = NULL;
    VEC_EACH (known, lowerer->buffers)
        buffer = known->identity == identity ? known : buffer;
    if (!buffer) {
        VEC_PUSH(builder->module->arena, lowerer->buffers,
                 (Buffer){identity, .declared = variable});
        buffer = &lowerer->buffers.items[lowerer->buffers.count - 1];
    }
    for (int i = 0; !buffer->variable && i < def(lowerer, block)->count; i++) {
        buffer->writable |= !builder_decoration(builder, block, i, SpvDecorationNonWritable);
        buffer->coherent |= builder_decoration(builder, block, i, SpvDecorationCoherent) != NULL;
    }
    return buffer;
}

static bool is_atomic(unsigned op)
{
    return op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor;
}

static bool is_access(const Inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpStore || inst->op == SpvOpArrayLength ||
           is_atomic(inst->op);
}

static Id survey(void *context, Inst *inst)
{
    Lowerer *lowerer = context;
    bool takes_pointer = inst->op == SpvOpExtInst &&
                         (inst->args[1] == GLSLstd450Modf || inst->args[1] == GLSLstd450Frexp);
    if (takes_pointer && buffer_behind(lowerer, inst->args[3]))
        lowerer->fault = "modf and frexp cannot write to a buffer; give them a variable";
    Buffer *buffer = is_access(inst) ? buffer_behind(lowerer, inst->args[0]) : NULL;
    if (!buffer)
        return 0;
    buffer->is_written |= inst->op == SpvOpStore || is_atomic(inst->op);
    buffer->orders_signed |= inst->op == SpvOpAtomicSMin || inst->op == SpvOpAtomicSMax;
    buffer->orders_unsigned |= inst->op == SpvOpAtomicUMin || inst->op == SpvOpAtomicUMax;
    if (buffer->orders_signed && buffer->orders_unsigned)
        lowerer->fault = "one buffer cannot have atomic minimums or maximums of both ints and "
                         "uints; make them all one or the other";
    return 0;
}

static bool holds_integers(const Lowerer *lowerer, Id type)
{
    const Inst *inst = def(lowerer, type);
    bool holds = inst->op == SpvOpTypeInt;
    for (size_t i = 0; i < (inst->op == SpvOpTypeStruct ? inst->count : inst->is_id[0]); i++)
        holds = holds || holds_integers(lowerer, inst->args[i]);
    return holds;
}

/* Four words are moved at once where the elements allow it, but an atomic needs a word alone. */
static uint32_t choose_width(const Lowerer *lowerer, const Buffer *buffer, Id block)
{
    const Inst *members = def(lowerer, block);
    return members->count == 1 && def(lowerer, members->args[0])->op == SpvOpTypeRuntimeArray &&
                   decoration(lowerer, members->args[0], -1, SpvDecorationArrayStride) % 16 == 0 &&
                   !(buffer->writable && holds_integers(lowerer, block))
               ? 4
               : 1;
}

static void make_variable(Lowerer *lowerer, Buffer *buffer)
{
    Builder *builder = &lowerer->builder;
    Id old = builder_pointee(builder, buffer->declared);
    const char *name = builder_name(builder, old) + strlen(BUFFER_PREFIX);
    name += strspn(name, "0123456789");
    ScalarKind scalar = buffer->orders_signed ? SCALAR_INT : SCALAR_UINT;
    buffer->writable &= lowerer->is_compute || buffer->is_written;
    buffer->width = choose_width(lowerer, buffer, old);
    buffer->word = build_value_type(builder, scalar, 1, 1);
    buffer->unit = build_value_type(builder, scalar, buffer->width, 1);
    Id array = build_global(builder, SpvOpTypeRuntimeArray, 0, &buffer->unit, 1, 1),
       block = build_global(builder, SpvOpTypeStruct, 0, &array, 1, 1);
    build_decoration(builder, array, -1, SpvDecorationArrayStride, (int64_t)4 * buffer->width);
    build_decoration(builder, block, -1, SpvDecorationBufferBlock, -1);
    build_decoration(builder, block, 0, SpvDecorationOffset, 0);
    if (!buffer->writable)
        build_decoration(builder, block, 0, SpvDecorationNonWritable, -1);
    else if (buffer->coherent)
        build_decoration(builder, block, 0, SpvDecorationCoherent, -1);
    build_name(builder, block, -1, text_format(builder->module->arena, BUFFER_PREFIX "%s", name));
    build_name(builder, block, 0, "words");
    buffer->variable =
        build_resource(builder, SpvStorageClassUniform, block, name, buffer->identity);
}

static Id number(Lowerer *lowerer, uint32_t value)
{
    return build_global(&lowerer->builder, SpvOpConstant, lowerer->uint, &value, 1, 0);
}

static Id as_type(Lowerer *lowerer, Id type, Id value)
{
    return def(lowerer, value)->type == type ? value
                                             : BUILD(&lowerer->builder, SpvOpBitcast, type, value);
}

static Id sum(Lowerer *lowerer, Id a, Id b)
{
    return a && b ? BUILD(&lowerer->builder, SpvOpIAdd, lowerer->uint, a, b) : a | b;
}

static Id plus(Lowerer *lowerer, Id value, uint32_t more)
{
    return value && !more ? value : sum(lowerer, value, number(lowerer, more));
}

static Id with_number(Lowerer *lowerer, SpvOp op, Id value, uint32_t operand)
{
    return operand == 1
               ? value
               : BUILD(&lowerer->builder, op, lowerer->uint, value, number(lowerer, operand));
}

static uint32_t stride_words(const Lowerer *lowerer, Address whole)
{
    unsigned op = def(lowerer, whole.type)->op;
    return op == SpvOpTypeVector ? 1
           : op == SpvOpTypeMatrix
               ? whole.column_words
               : decoration(lowerer, whole.type, -1, SpvDecorationArrayStride) / 4;
}

static Address part_at(const Lowerer *lowerer, Address whole, uint32_t index)
{
    const Inst *type = def(lowerer, whole.type);
    if (type->op == SpvOpTypeStruct) {
        whole.fixed += decoration(lowerer, type->id, (int)index, SpvDecorationOffset) / 4;
        whole.column_words =
            decoration(lowerer, type->id, (int)index, SpvDecorationMatrixStride) / 4;
    } else {
        whole.fixed += index * stride_words(lowerer, whole);
    }
    whole.type = type->args[type->op == SpvOpTypeStruct ? index : 0];
    return whole;
}

static Address address_of(Lowerer *lowerer, Buffer *buffer, Id pointer)
{
    Builder *builder = &lowerer->builder;
    Address at = {buffer,
                  .type = builder_pointee(builder, module_variable(builder->module, pointer))};
    Ids path = builder_path(builder, pointer);
    assert(buffer->width);
    VEC_EACH (index, path) {
        bool is_constant = def(lowerer, *index)->op == SpvOpConstant;
        if (!is_constant) {
            uint32_t stride = stride_words(lowerer, at);
            bool by_units = stride % buffer->width == 0;
            Id *total = by_units ? &at.units : &at.words;
            *total = sum(lowerer, *total,
                         with_number(lowerer, SpvOpIMul, as_type(lowerer, lowerer->uint, *index),
                                     by_units ? stride / buffer->width : stride));
        }
        at = part_at(lowerer, at, is_constant ? def(lowerer, *index)->args[0] : 0);
    }
    return at;
}

static Id unit_pointer(Lowerer *lowerer, Address at)
{
    Builder *builder = &lowerer->builder;
    return BUILD(builder, SpvOpAccessChain,
                 build_pointer_type(builder, SpvStorageClassUniform, at.buffer->unit),
                 at.buffer->variable, number(lowerer, 0),
                 plus(lowerer, at.units, at.fixed / at.buffer->width));
}

static Id word_pointer(Lowerer *lowerer, Address at)
{
    Builder *builder = &lowerer->builder;
    if (at.buffer->width == 1)
        return unit_pointer(lowerer, at);
    Id words = at.words ? plus(lowerer, at.words, at.fixed) : 0,
       unit = words ? sum(lowerer, at.units, with_number(lowerer, SpvOpUDiv, words, 4))
                    : plus(lowerer, at.units, at.fixed / 4),
       within = words ? with_number(lowerer, SpvOpUMod, words, 4) : number(lowerer, at.fixed % 4);
    return BUILD(builder, SpvOpAccessChain,
                 build_pointer_type(builder, SpvStorageClassUniform, at.buffer->word),
                 at.buffer->variable, number(lowerer, 0), unit, within);
}

static uint32_t part_count(Lowerer *lowerer, Id type)
{
    const Inst *inst = def(lowerer, type);
    uint32_t count = inst->op == SpvOpTypeStruct  ? inst->count
                     : inst->op == SpvOpTypeArray ? def(lowerer, inst->args[1])->args[0]
                     : inst->is_id[0]             ? inst->args[1]
                                                  : 0;
    if (count <= MOST_COPIED)
        return count;
    lowerer->fault =
        "an array of more than 4096 elements cannot be copied to or from a buffer whole";
    return 1;
}

/* Whether it is a vector that lies in one unit. */
static bool is_within_unit(const Lowerer *lowerer, Address at)
{
    const Inst *type = def(lowerer, at.type);
    return type->op == SpvOpTypeVector && !at.words &&
           at.fixed % at.buffer->width + type->args[1] <= at.buffer->width;
}

static Id load(Lowerer *lowerer, Address at)
{
    Builder *builder = &lowerer->builder;
    uint32_t count = part_count(lowerer, at.type), first = at.fixed % 4;
    if (!count)
        return as_type(lowerer, at.type,
                       BUILD(builder, SpvOpLoad, at.buffer->word, word_pointer(lowerer, at)));
    if (is_within_unit(lowerer, at)) {
        Id unit = BUILD(builder, SpvOpLoad, at.buffer->unit, unit_pointer(lowerer, at)),
           words = build_type(builder, SpvOpTypeVector, (uint32_t[]){at.buffer->word, count}, 2, 1);
        uint32_t picks[] = {unit, unit, first, first + 1, first + 2};
        return as_type(lowerer, at.type,
                       count == 4
                           ? unit
                           : build_code(builder, SpvOpVectorShuffle, words, picks, 2 + count, 2));
    }
    Id *parts = NEW_ARRAY(builder->module->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = load(lowerer, part_at(lowerer, at, i));
    return build_code(builder, SpvOpCompositeConstruct, at.type, parts, count, count);
}

static void store(Lowerer *lowerer, Address at, Id value)
{
    Builder *builder = &lowerer->builder;
    uint32_t count = part_count(lowerer, at.type);
    if (!count || (count == 4 && is_within_unit(lowerer, at))) {
        Id pointer = count ? unit_pointer(lowerer, at) : word_pointer(lowerer, at);
        value = as_type(lowerer, count ? at.buffer->unit : at.buffer->word, value);
        BUILD(builder, SpvOpStore, 0, pointer, value);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Address part = part_at(lowerer, at, i);
        store(lowerer, part,
              build_code(builder, SpvOpCompositeExtract, part.type, (uint32_t[]){value, i}, 2, 1));
    }
}

static Id atomic(Lowerer *lowerer, Address at, const Inst *inst)
{
    enum { MOST_OPERANDS = 6 };
    Id args[MOST_OPERANDS] = {word_pointer(lowerer, at)};
    size_t first_value = inst->op == SpvOpAtomicCompareExchange ? 4 : 3;
    for (size_t i = 1; i < inst->count; i++)
        args[i] =
            i < first_value ? inst->args[i] : as_type(lowerer, at.buffer->word, inst->args[i]);
    return as_type(
        lowerer, inst->type,
        build_code(&lowerer->builder, inst->op, at.buffer->word, args, inst->count, inst->count));
}

static Id length(Lowerer *lowerer, Address array)
{
    const Buffer *buffer = array.buffer;
    Id units = build_code(&lowerer->builder, SpvOpArrayLength, lowerer->uint,
                          (uint32_t[]){buffer->variable, 0}, 2, 1);
    return with_number(lowerer, SpvOpUDiv, plus(lowerer, units, 0U - array.fixed),
                       stride_words(lowerer, array) / buffer->width);
}

static Id rewrite(void *context, Inst *inst)
{
    Lowerer *lowerer = context;
    Buffer *buffer = is_access(inst) ? buffer_behind(lowerer, inst->args[0]) : NULL;
    if (!buffer)
        return 0;
    Address at = address_of(lowerer, buffer, inst->args[0]);
    if (inst->op == SpvOpLoad)
        return load(lowerer, at);
    if (inst->op == SpvOpArrayLength)
        return length(lowerer, part_at(lowerer, at, inst->args[1]));
    if (inst->op != SpvOpStore)
        return atomic(lowerer, at, inst);
    store(lowerer, at, inst->args[1]);
    inst->removed = true;
    return 0;
}

const char *lower_buffers(Module *module, bool is_compute)
{
    Lowerer lowerer = {builder_create(module), .is_compute = is_compute};
    bool has_any = false;
    VEC_EACH (entry, lowerer.builder.annotations)
        has_any |= (*entry)->op == SpvOpDecorate && (*entry)->args[1] == SpvDecorationBufferBlock;
    if (!has_any)
        return NULL;
    builder_rewrite(&lowerer.builder, survey, &lowerer);
    lowerer.uint = build_value_type(&lowerer.builder, SCALAR_UINT, 1, 1);
    VEC_EACH (buffer, lowerer.buffers)
        make_variable(&lowerer, buffer);
    builder_rewrite(&lowerer.builder, rewrite, &lowerer);
    return lowerer.fault;
}
