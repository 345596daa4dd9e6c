#include "compiler/spirv/emit.h"

#include "interface/attribute.h"

#include <assert.h>
#include <stdlib.h>

enum { VERSION_1_0 = 0x00010000 };

typedef VEC(uint32_t) Words;

typedef struct {
    Flow *flow;
    Arena *arena;
    Id *numbers; /* by old id */
    VEC(Inst *) numbered;
    Words imports, files, globals, code;
    LineCursor line;
    ModuleUse use;
} Emitter;

static void write_inst(Emitter *emitter, Words *out, const Inst *inst);

static Id number(Emitter *emitter, Id id)
{
    Inst *def = flow_def(emitter->flow, id);
    if (emitter->numbers[def->id])
        return emitter->numbers[def->id];
    VEC_PUSH(emitter->arena, emitter->numbered, def);
    emitter->numbers[def->id] = (Id)emitter->numbered.count;
    if (def->block < 0 && def->op != SpvOpFunction && def->op != SpvOpFunctionParameter)
        write_inst(emitter,
                   def->op == SpvOpExtInstImport ? &emitter->imports
                   : def->op == SpvOpString      ? &emitter->files
                                                 : &emitter->globals,
                   def);
    return emitter->numbers[def->id];
}

static void write_inst(Emitter *emitter, Words *out, const Inst *inst)
{
    /* Operands first: numbering a global writes it, and that must not land inside this one. */
    Id type = inst->type ? number(emitter, inst->type) : 0;
    for (size_t i = 0; i < inst->count; i++)
        if (inst->is_id[i])
            number(emitter, inst->args[i]);
    Id id = inst->id ? number(emitter, inst->id) : 0;
    /* What the code left unset is zero, the same on every target. */
    uint32_t op = inst->op == SpvOpUndef ? SpvOpConstantNull : inst->op;
    VEC_PUSH(emitter->arena, *out, (1U + (type != 0) + (id != 0) + inst->count) << 16 | op);
    if (type)
        VEC_PUSH(emitter->arena, *out, type);
    if (id)
        VEC_PUSH(emitter->arena, *out, id);
    for (size_t i = 0; i < inst->count; i++)
        VEC_PUSH(emitter->arena, *out,
                 inst->is_id[i] ? number(emitter, inst->args[i]) : inst->args[i]);
}

static void write_code(Emitter *emitter, const Inst *inst)
{
    const Inst *line = line_before(emitter->flow->module, &emitter->line, inst);
    if (line)
        write_inst(emitter, &emitter->code, line);
    emitter->use.instructions++;
    emitter->use.discards |= inst->op == SpvOpKill;
    write_inst(emitter, &emitter->code, inst);
}

/* The block that can be written as the rest of `block`, in a run that began with `first`; or NULL.
 * A loop's header must take in its test where it can: when the test is a block of its own,
 * SPIRV-Cross writes a `for` loop and loses the values that the exit passes to phis. */
static BasicBlock *continuation(const Flow *flow, const BasicBlock *first, const BasicBlock *block)
{
    if (!block->reached || block->exit->op != SpvOpBranch)
        return NULL;
    BasicBlock *next = flow_block(flow, block->exit->args[0]);
    if (next->edges != 1 || next->required || block_is_loop(next))
        return NULL;
    bool ends_as_a_header_can = !next->merge && exit_first_label(next->exit) < next->exit->count;
    return !block_is_loop(first) || ends_as_a_header_can ? next : NULL;
}

static void write_block(Emitter *emitter, const BasicBlock *first)
{
    const BasicBlock *block = first;
    write_code(emitter, block->label);
    for (const BasicBlock *next = block; next; next = continuation(emitter->flow, first, block)) {
        block = next;
        for (size_t i = 0; i < block->body_count; i++)
            if (block->body[i]->live)
                write_code(emitter, block->body[i]);
    }
    if (first->merge || block->merge)
        write_code(emitter, first->merge ? first->merge : block->merge);
    write_code(emitter, block->exit);
}

static void write_functions(Emitter *emitter)
{
    Flow *flow = emitter->flow;
    VEC_EACH (block, flow->blocks) {
        if (flow->replacement[block->label->id])
            continue;
        for (const BasicBlock *next = block; (next = continuation(flow, block, next));)
            flow->replacement[next->label->id] = block->label->id;
    }
    bool is_called = false;
    VEC_EACH (block, flow->blocks) {
        is_called = block->function ? block->reached : is_called;
        if (!is_called)
            continue;
        for (Inst **header = block->function; header && (*header)->op != SpvOpLabel; header++)
            write_code(emitter, *header);
        if ((block->reached || block->required) && !flow->replacement[block->label->id])
            write_block(emitter, block);
        if (block + 1 == flow->blocks.items + flow->blocks.count || block[1].function)
            write_code(emitter, &(Inst){.op = SpvOpFunctionEnd});
    }
}

static bool is_varying(const Flow *flow, const Inst *variable)
{
    return variable->args[0] ==
           (flow->stage->writes_targets ? SpvStorageClassInput : SpvStorageClassOutput);
}

/* The live inputs and outputs, in a fixed order. Notes their use on the way. */
static Words find_interface(Emitter *emitter)
{
    Flow *flow = emitter->flow;
    ModuleUse *use = &emitter->use;
    Words interface = {0};
    VEC_EACH (entry, flow->module->insts) {
        const Inst *inst = *entry;
        if (inst->op != SpvOpVariable || !inst->live)
            continue;
        int64_t location = flow_decoration(flow, inst->id, SpvDecorationLocation);
        if (location >= 0 && is_varying(flow, inst))
            use->varyings |= (uint64_t)1 << (location & 63);
        else if (location >= 0)
            *(flow->stage->reads_attributes ? &use->attributes : &use->targets) |=
                1U << (location & 31);
        use->writes_depth |=
            flow_decoration(flow, inst->id, SpvDecorationBuiltIn) == SpvBuiltInFragDepth;
        if (inst->args[0] == SpvStorageClassInput || inst->args[0] == SpvStorageClassOutput)
            number(emitter, inst->id);
    }
    VEC_EACH (entry, emitter->numbered)
        if ((*entry)->op == SpvOpVariable && ((*entry)->args[0] == SpvStorageClassInput ||
                                              (*entry)->args[0] == SpvStorageClassOutput))
            VEC_PUSH(emitter->arena, interface, (*entry)->id);
    return interface;
}

static int compare_used(const void *left, const void *right)
{
    const UsedResource *a = left, *b = right;
    return a->id != b->id ? (int)a->id - (int)b->id : (int)a->sampler - (int)b->sampler;
}

static uint32_t identity(const Flow *flow, const Inst *variable)
{
    return (uint32_t)flow_decoration(flow, variable->id, SpvDecorationBinding);
}

/* Without `sampler` it is added only if the resource is not there at all. */
static void add_resource(Emitter *emitter, const Inst *variable, const Inst *sampler)
{
    UsedResource used = {identity(emitter->flow, variable),
                         identity(emitter->flow, sampler ? sampler : variable), 0, 0};
    VEC_EACH (other, emitter->use.resources)
        if (other->id == used.id && (!sampler || other->sampler == used.sampler))
            return;
    VEC_PUSH(emitter->arena, emitter->use.resources, used);
}

static void add_access(Emitter *emitter, const Inst *variable, uint32_t access)
{
    VEC_EACH (used, emitter->use.resources)
        if (variable && used->id == identity(emitter->flow, variable))
            used->access |= access;
}

/* An image says so itself, and a buffer on its block's member. */
static bool is_read_only(const Flow *flow, const Inst *variable)
{
    const Inst *inst = flow->annotations[flow->module->defs[variable->type]->args[1]];
    while (inst && !(inst->op == SpvOpMemberDecorate && inst->args[2] == SpvDecorationNonWritable))
        inst = inst->next;
    return inst || flow_decoration(flow, variable->id, SpvDecorationNonWritable) >= 0;
}

static bool compares(unsigned op)
{
    return op == SpvOpImageSampleDrefImplicitLod || op == SpvOpImageSampleDrefExplicitLod ||
           op == SpvOpImageSampleProjDrefImplicitLod || op == SpvOpImageSampleProjDrefExplicitLod ||
           op == SpvOpImageDrefGather;
}

static void note_access(Emitter *emitter, const Inst *inst)
{
    const Module *module = emitter->flow->module;
    if (compares(inst->op))
        add_access(emitter, module_texture_use(module, inst).texture, ACCESS_COMPARES);
    if (inst->op == SpvOpVariable && inst->block < 0 && is_read_only(emitter->flow, inst))
        add_access(emitter, inst, ACCESS_READ_ONLY);
    bool by_value = inst->op == SpvOpImageRead || inst->op == SpvOpImageWrite;
    if (!by_value && inst->op != SpvOpImageTexelPointer && inst->op != SpvOpArrayLength)
        return;
    const Inst *operand = flow_def(emitter->flow, inst->args[0]);
    const Inst *variable = module_variable(module, by_value ? operand->args[0] : operand->id);
    add_access(emitter, variable,
               inst->op == SpvOpImageRead     ? ACCESS_READS
               : inst->op == SpvOpImageWrite  ? ACCESS_WRITES
               : inst->op == SpvOpArrayLength ? ACCESS_LENGTH
                                              : ACCESS_ATOMIC);
}

static void note_member(Emitter *emitter, const Inst *inst)
{
    const Inst *base = inst->op == SpvOpAccessChain ? flow_def(emitter->flow, inst->args[0]) : NULL;
    if (!base || base->op != SpvOpVariable || base->args[0] != SpvStorageClassUniform)
        return;
    uint32_t member = flow_def(emitter->flow, inst->args[1])->args[0];
    VEC_EACH (used, emitter->use.resources)
        if (used->id == identity(emitter->flow, base) && member < USED_MEMBER_LIMIT)
            used->members |= 1U << member;
}

static void find_resources(Emitter *emitter)
{
    const Module *module = emitter->flow->module;
    VEC_EACH (entry, emitter->numbered) {
        TextureUse use =
            (*entry)->block >= 0 ? module_texture_use(module, *entry) : (TextureUse){0};
        if (use.sampler)
            add_resource(emitter, use.texture, use.sampler);
    }
    VEC_EACH (entry, emitter->numbered)
        if ((*entry)->op == SpvOpVariable &&
            flow_decoration(emitter->flow, (*entry)->id, SpvDecorationBinding) >= 0 &&
            module->defs[module->defs[(*entry)->type]->args[1]]->op != SpvOpTypeSampler)
            add_resource(emitter, *entry, NULL);
    VEC_EACH (entry, module->insts) {
        if ((*entry)->live) {
            note_access(emitter, *entry);
            note_member(emitter, *entry);
        }
        if ((*entry)->op == SpvOpExecutionMode && (*entry)->args[1] == SpvExecutionModeLocalSize)
            memcpy(emitter->use.group_size, (*entry)->args + 2, sizeof emitter->use.group_size);
    }
    if (emitter->use.resources.count)
        qsort(emitter->use.resources.items, emitter->use.resources.count, sizeof(UsedResource),
              compare_used);
}

static bool has_name(const Flow *flow, Id id)
{
    const Inst *inst = flow->annotations[id];
    while (inst && inst->op != SpvOpName)
        inst = inst->next;
    return inst != NULL;
}

/* Closes the gaps between the varyings' locations, and names inputs and outputs by location. */
static Inst *name_location(Emitter *emitter, const Inst *variable, Inst *location)
{
    uint32_t *at = &location->args[2];
    const char *name;
    if (is_varying(emitter->flow, variable)) {
        *at = (uint32_t)__builtin_popcountll(emitter->use.varyings &
                                             (((uint64_t)1 << (*at & 63)) - 1));
        name = text_format(emitter->arena, "mg_varying%u", *at);
    } else if (emitter->flow->stage->reads_attributes) {
        /* The bind step names a project's own. */
        name = *at < ATTRIBUTE_COUNT ? text_format(emitter->arena, "mg_%s", ATTRIBUTES[*at].name)
                                     : text_format(emitter->arena, "mg_attribute%u", *at);
    } else {
        name = text_format(emitter->arena, "mg_target%u", *at);
    }
    return inst_create_name(emitter->flow->module, variable->id, -1, name);
}

/* Some targets take most formats only in an image that is declared so. */
static void mark_write_only(Emitter *emitter, const Inst *variable, Words *decorations)
{
    Flow *flow = emitter->flow;
    uint32_t args[] = {variable->id, SpvDecorationNonReadable};
    VEC_EACH (used, emitter->use.resources)
        if (used->access == ACCESS_WRITES && used->id == identity(flow, variable) &&
            flow_decoration(flow, variable->id, SpvDecorationNonReadable) < 0)
            write_inst(emitter, decorations,
                       inst_create(flow->module, SpvOpDecorate, 0, args, 2, 1));
}

static void write_annotations(Emitter *emitter, Words *names, Words *decorations)
{
    for (size_t i = 0; i < emitter->numbered.count; i++) {
        const Inst *def = emitter->numbered.items[i];
        for (Inst *inst = emitter->flow->annotations[def->id]; inst; inst = inst->next) {
            if (inst->op == SpvOpDecorate && inst->args[1] == SpvDecorationLocation &&
                !has_name(emitter->flow, def->id))
                write_inst(emitter, names, name_location(emitter, def, inst));
            write_inst(emitter,
                       inst->op == SpvOpName || inst->op == SpvOpMemberName ? names : decorations,
                       inst);
        }
        if (def->op == SpvOpVariable)
            mark_write_only(emitter, def, decorations);
    }
}

static void write_all(Emitter *emitter, Words *out, SpvOp op)
{
    VEC_EACH (entry, emitter->flow->module->insts)
        if ((*entry)->op == op)
            write_inst(emitter, out, *entry);
}

/* The text of each file that a line is in. */
static void write_sources(Emitter *emitter)
{
    bool is_used = false;
    VEC_EACH (entry, emitter->flow->module->insts) {
        const Inst *inst = *entry;
        if (inst->op == SpvOpSource)
            is_used = inst->count > 2 && emitter->numbers[inst->args[2]];
        if (is_used && (inst->op == SpvOpSource || inst->op == SpvOpSourceContinued))
            write_inst(emitter, &emitter->files, inst);
    }
}

static void write_entry_point(Emitter *emitter, Words *out, const Words *interface)
{
    enum { FIXED_OPERANDS = 4 }; /* the model, the function, and "main" with its terminator */
    Inst entry = *emitter->flow->entry_point;
    entry.count = FIXED_OPERANDS;
    size_t start = out->count;
    write_inst(emitter, out, &entry);
    VEC_EACH (id, *interface)
        VEC_PUSH(emitter->arena, *out, number(emitter, *id));
    out->items[start] += (uint32_t)interface->count << 16;
}

ModuleUse flow_emit(Flow *flow, Buf *out)
{
    Emitter emitter = {.flow = flow, .arena = flow->module->arena};
    emitter.numbers = NEW_ARRAY(emitter.arena, Id, flow->module->bound);
    write_functions(&emitter);
    find_resources(&emitter);
    Words interface = find_interface(&emitter), capabilities = {0}, modes = {0}, names = {0},
          decorations = {0};
    write_all(&emitter, &capabilities, SpvOpCapability);
    write_all(&emitter, &capabilities, SpvOpExtension);
    write_all(&emitter, &modes, SpvOpMemoryModel);
    write_entry_point(&emitter, &modes, &interface);
    write_all(&emitter, &modes, SpvOpExecutionMode);
    write_annotations(&emitter, &names, &decorations);
    if (emitter.files.count)
        write_sources(&emitter);

    uint32_t header[] = {SpvMagicNumber, VERSION_1_0, 0, (uint32_t)emitter.numbered.count + 1, 0};
    buf_add(out, header, sizeof header);
    const Words *sections[] = {&capabilities, &emitter.imports, &modes,           &emitter.files,
                               &names,        &decorations,     &emitter.globals, &emitter.code};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        buf_add(out, sections[i]->items, sections[i]->count * 4);
    return emitter.use;
}
