#include "compiler/spirv/module.h"

#include <assert.h>
#include <spirv-tools/libspirv.h>

/* Saved: the bound, then for each instruction op << 16 | count, type, id, the operands, and their
 * marks padded to a whole word. */
enum { SPARE_IDS = 1024, SAVED_HEADER_WORDS = 3 };

void module_reserve(Module *module)
{
    Inst **old = module->defs;
    module->capacity = 5 * module->bound + SPARE_IDS;
    module->defs = NEW_ARRAY(module->arena, Inst *, module->capacity);
    for (Id id = 0; old && id < module->bound; id++)
        module->defs[id] = old[id];
}

static Module *module_create(Arena *arena, Id bound)
{
    Module *module = NEW(arena, Module);
    *module = (Module){.arena = arena, .bound = bound};
    module_reserve(module);
    return module;
}

static void enter_line(Module *module, const Inst *line)
{
    module->line = line->op == SpvOpLine ? line->args[1] : 0;
    for (size_t i = 0; module->line && i < module->files.count; i++)
        if (module->files.items[i] == line->args[0])
            module->file = (uint16_t)i;
}

static void add(Module *module, Inst *inst)
{
    assert(inst->id < module->bound);
    if (inst->op == SpvOpLine || inst->op == SpvOpNoLine || inst->op == SpvOpFunctionEnd) {
        enter_line(module, inst);
        if (inst->op != SpvOpFunctionEnd)
            return;
    } else if (inst->op == SpvOpString) {
        VEC_PUSH(module->arena, module->files, inst->id);
    }
    inst->line = module->line;
    inst->file = module->file;
    inst->block = -1;
    if (inst->id)
        module->defs[inst->id] = inst;
    VEC_PUSH(module->arena, module->insts, inst);
}

static spv_result_t add_parsed(void *data, const spv_parsed_instruction_t *parsed)
{
    Module *module = data;
    size_t first = 1U + (parsed->type_id != 0) + (parsed->result_id != 0),
           count = parsed->num_words - first;
    uint8_t *is_id = arena_alloc(module->arena, count);
    for (size_t i = 0; i < parsed->num_operands; i++) {
        spv_operand_type_t type = parsed->operands[i].type;
        if (type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
            type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID)
            is_id[parsed->operands[i].offset - first] = 1;
    }
    Inst *inst = NEW(module->arena, Inst);
    *inst = (Inst){.op = parsed->opcode,
                   .count = (uint16_t)count,
                   .type = parsed->type_id,
                   .id = parsed->result_id,
                   .args = arena_copy(module->arena, parsed->words + first, count * 4),
                   .is_id = is_id};
    add(module, inst);
    return SPV_SUCCESS;
}

Module *module_from_spirv(Arena *arena, const uint32_t *words, size_t count)
{
    enum { BOUND_WORD = 3 };
    if (count <= BOUND_WORD)
        return NULL;
    Module *module = module_create(arena, words[BOUND_WORD]);
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_0);
    spv_result_t result = spvBinaryParse(context, module, words, count, NULL, add_parsed, NULL);
    spvContextDestroy(context);
    return result == SPV_SUCCESS ? module : NULL;
}

const Inst *line_before(const Module *module, LineCursor *cursor, const Inst *next)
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

void inst_write(const Inst *inst, Buf *out)
{
    uint32_t first = (1U + (inst->type != 0) + (inst->id != 0) + inst->count) << 16 | inst->op;
    buf_add(out, &first, sizeof first);
    buf_add(out, &inst->type, inst->type ? sizeof(Id) : 0);
    buf_add(out, &inst->id, inst->id ? sizeof(Id) : 0);
    buf_add(out, inst->args, inst->count * sizeof *inst->args);
}

Str module_to_spirv(const Module *module, uint32_t version)
{
    Buf out = {.arena = module->arena};
    uint32_t header[] = {SpvMagicNumber, version, 0, module->bound, 0};
    buf_add(&out, header, sizeof header);
    VEC_EACH (entry, module->insts)
        inst_write(*entry, &out);
    return buf_str(&out);
}

static void save_inst(const Inst *inst, const Id *numbers, Buf *out)
{
    uint32_t header[SAVED_HEADER_WORDS] = {(uint32_t)inst->op << 16 | inst->count,
                                           numbers[inst->type], numbers[inst->id]};
    buf_add(out, header, sizeof header);
    for (size_t i = 0; i < inst->count; i++)
        buf_add(out, inst->is_id[i] ? &numbers[inst->args[i]] : &inst->args[i], sizeof(Id));
    buf_add(out, inst->is_id, inst->count);
    buf_add(out, "\0\0\0", (4U - inst->count % 4) % 4);
}

/* Most ids are gone by now, and each specialisation would clear tables with room for them all. */
static Id number_densely(const Module *module, Id *numbers)
{
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        numbers[inst->id] = numbers[inst->type] = 1;
        for (size_t i = 0; i < inst->count; i++)
            numbers[inst->is_id[i] ? inst->args[i] : 0] = 1;
    }
    Id bound = 1;
    numbers[0] = 0;
    for (Id id = 1; id < module->bound; id++)
        numbers[id] = numbers[id] ? bound++ : 0;
    return bound;
}

void module_save(const Module *module, Buf *out)
{
    LineCursor cursor = {0};
    Id *numbers = NEW_ARRAY(module->arena, Id, module->bound),
       bound = number_densely(module, numbers);
    buf_add(out, &bound, sizeof bound);
    VEC_EACH (entry, module->insts) {
        const Inst *line = line_before(module, &cursor, *entry);
        if (line)
            save_inst(line, numbers, out);
        save_inst(*entry, numbers, out);
    }
}

Module *module_load(Arena *arena, Str saved)
{
    uint32_t *at = arena_copy(arena, saved.ptr, saved.len), *end = at + saved.len / 4;
    Module *module = module_create(arena, *at++);
    while (at < end) {
        Inst *inst = NEW(arena, Inst);
        uint16_t count = at[0] & 0xFFFF;
        *inst = (Inst){.op = (uint16_t)(at[0] >> 16),
                       .count = count,
                       .type = at[1],
                       .id = at[2],
                       .args = at + SAVED_HEADER_WORDS,
                       .is_id = (const uint8_t *)(at + SAVED_HEADER_WORDS + count)};
        add(module, inst);
        at += SAVED_HEADER_WORDS + count + (count + 3) / 4;
    }
    return module;
}

void inst_rewrite(Module *module, Inst *inst, SpvOp op, const uint32_t *args, size_t count,
                  size_t ids)
{
    assert(ids <= count && count <= UINT16_MAX);
    inst->op = (uint16_t)op;
    inst->count = (uint16_t)count;
    inst->args = arena_copy(module->arena, args, count * 4);
    inst->is_id = memset(arena_alloc(module->arena, count), 1, ids);
}

Inst *inst_create(Module *module, SpvOp op, Id type, const uint32_t *args, size_t count, size_t ids)
{
    Inst *inst = NEW(module->arena, Inst);
    *inst = (Inst){.type = type, .block = -1};
    inst_rewrite(module, inst, op, args, count, ids);
    return inst;
}

void inst_leave_constants(Inst *inst)
{
    if (inst->op == SpvOpSpecConstantOp) {
        inst->op = (uint16_t)*inst->args++;
        inst->is_id++;
        inst->count--;
    } else {
        inst->op = SpvOpCompositeConstruct;
    }
}

Id module_define(Module *module, Inst *inst)
{
    assert(module->bound < module->capacity);
    module->defs[module->bound] = inst;
    return inst->id = module->bound++;
}

Inst *inst_create_name(Module *module, Id target, int member, const char *name)
{
    size_t first = member < 0 ? 1 : 2, count = first + strlen(name) / 4 + 1;
    uint32_t *args = NEW_ARRAY(module->arena, uint32_t, count);
    args[first - 1] = (uint32_t)member;
    args[0] = target;
    memcpy(args + first, name, strlen(name) + 1);
    return inst_create(module, member < 0 ? SpvOpName : SpvOpMemberName, 0, args, count, 1);
}

Inst *module_variable(const Module *module, Id pointer)
{
    Inst *inst = module->defs[pointer];
    while (inst && (inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain ||
                    inst->op == SpvOpCopyObject))
        inst = module->defs[inst->args[0]];
    return inst && inst->op == SpvOpVariable ? inst : NULL;
}

uint64_t module_constants(const Module *module)
{
    bool *used = NEW_ARRAY(module->arena, bool, module->bound);
    VEC_EACH (entry, module->insts)
        for (size_t i = 0; i < (*entry)->count && !op_is_annotation((*entry)->op); i++)
            if ((*entry)->is_id[i])
                used[(*entry)->args[i]] = true;
    uint64_t constants = 0;
    VEC_EACH (entry, module->insts)
        if ((*entry)->op == SpvOpDecorate && (*entry)->args[1] == SpvDecorationSpecId &&
            used[(*entry)->args[0]])
            constants |= (uint64_t)1 << ((*entry)->args[2] & 63);
    return constants;
}

/* The variable that `id` is loaded from, if that is a texture with its sampler. */
static const Inst *loaded_texture(const Module *module, Id id)
{
    const Inst *load = module->defs[id];
    return load->op == SpvOpLoad && module->defs[load->type]->op == SpvOpTypeSampledImage
               ? module_variable(module, load->args[0])
               : NULL;
}

TextureUse module_texture_use(const Module *module, const Inst *inst)
{
    if (!inst->count || !inst->is_id[0] || inst->op == SpvOpImage || inst->op == SpvOpSampledImage)
        return (TextureUse){0};
    const Inst *from = module->defs[inst->args[0]], *sampler = NULL;
    if (from->op == SpvOpSampledImage) {
        sampler = module_variable(module, module->defs[from->args[1]]->args[0]);
        from = module->defs[from->args[0]];
    }
    const Inst *texture = loaded_texture(module, from->op == SpvOpImage ? from->args[0] : from->id);
    return texture ? (TextureUse){texture, from->op == SpvOpImage ? sampler : texture}
                   : (TextureUse){0};
}
