#include "compiler/debug/debug.h"

#include "base/wire.h"
#include "compiler/debug/functions.h"
#include "compiler/debug/names.h"
#include "compiler/spirv/builder.h"
#include "compiler/spirv/normalise.h"

/* `first` are the operands before the text. */
static Inst *with_text(Module *module, SpvOp op, const uint32_t *first, size_t count, Str text)
{
    size_t total = count + text.len / 4 + 1;
    uint32_t *args = NEW_ARRAY(module->arena, uint32_t, total);
    for (size_t i = 0; i < count; i++)
        args[i] = first[i];
    memcpy(args + count, text.ptr, text.len);
    return inst_create(module, op, 0, args, total, 0);
}

/* As much as an instruction holds, up to the end of a character. */
static Str take_chunk(Str *rest)
{
    enum { MOST = 200000, LONGEST_CHARACTER = 4 };
    Str chunk = {rest->ptr, rest->len < MOST ? rest->len : MOST};
    while (chunk.len < rest->len && chunk.len > MOST - LONGEST_CHARACTER &&
           (rest->ptr[chunk.len] & 0xC0) == 0x80)
        chunk.len--;
    *rest = (Str){rest->ptr + chunk.len, rest->len - chunk.len};
    return chunk;
}

/* Its language is unknown, as a file may be YAML or ShaderLab, and none compiles by itself. */
static void add_file(Module *module, Insts *out, Str path, Str text)
{
    enum { FILE_OPERAND = 2 };
    Inst *name = with_text(module, SpvOpString, NULL, 0, path);
    uint32_t head[] = {SpvSourceLanguageUnknown, 0, module_define(module, name)};
    text = str_cut(&text, '\0');
    Inst *source = with_text(module, SpvOpSource, head, COUNT_OF(head), take_chunk(&text));
    uint8_t *is_id = arena_alloc(module->arena, source->count);
    is_id[FILE_OPERAND] = 1;
    source->is_id = is_id;
    VEC_PUSH(module->arena, module->files, name->id);
    VEC_PUSH(module->arena, *out, name);
    VEC_PUSH(module->arena, *out, source);
    while (text.len)
        VEC_PUSH(module->arena, *out,
                 with_text(module, SpvOpSourceContinued, NULL, 0, take_chunk(&text)));
}

static void trace_lines(Module *module, Insts *out, Str origins)
{
    enum { ENTRY_SIZE = 8 };
    Wire wire = {origins, false};
    module->files.count = 0;
    for (uint32_t count = wire_u32(&wire); count; count--) {
        Str path = wire_str(&wire);
        add_file(module, out, path, wire_str(&wire));
    }
    VEC_EACH (entry, module->insts) {
        Wire origin = wire;
        wire_bytes(&origin, (size_t)(*entry)->line * ENTRY_SIZE);
        (*entry)->file = (uint16_t)wire_u32(&origin);
        (*entry)->line = wire_u32(&origin);
    }
}

/* Blocks have the names that an engine knows, or none. */
static bool *find_blocks(const Module *module)
{
    bool *named = NEW_ARRAY(module->arena, bool, module->bound);
    VEC_EACH (entry, module->insts) {
        const Inst *inst = *entry;
        if (inst->op == SpvOpName || inst->op == SpvOpMemberName ||
            (inst->op == SpvOpDecorate &&
             (inst->args[1] == SpvDecorationBlock || inst->args[1] == SpvDecorationBufferBlock)))
            named[inst->args[0]] = true;
    }
    return named;
}

bool debug_prepare(Module *module, Str origins, bool keeps_halves)
{
    bool is_whole = debug_copy_functions(module);
    Insts names = {0}, out = {0};
    VEC_EACH (entry, module->insts)
        if ((*entry)->op == SpvOpName || (*entry)->op == SpvOpMemberName)
            VEC_PUSH(module->arena, names, *entry);
    module_normalise(module, keeps_halves);
    const bool *named = find_blocks(module);
    trace_lines(module, &out, origins);
    VEC_EACH (given, names) {
        Inst *name = named[(*given)->args[0]] ? NULL : debug_name(module, *given);
        if (name)
            VEC_PUSH(module->arena, out, name);
    }
    VEC_EACH (entry, module->insts)
        VEC_PUSH(module->arena, out, *entry);
    module->insts.items = out.items;
    module->insts.count = module->insts.capacity = out.count;
    return is_whole;
}
