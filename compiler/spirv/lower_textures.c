#include "compiler/spirv/lower_textures.h"

#include "base/map.h"
#include "compiler/spirv/builder.h"
#include "interface/names.h"
#include "interface/property.h"

typedef struct {
    Builder builder;
    Map variables; /* those made here, by identity */
    Id block;      /* the label that the block being rewritten had */
    Id current;    /* and that of its last piece */
    Id *ends;      /* by an old label: its last piece's, if it was split */
    uint32_t sampler;
    bool lost;
} Lowerer;

static Inst *def(const Lowerer *lowerer, Id id)
{
    return lowerer->builder.module->defs[id];
}

static uint32_t identity(const Lowerer *lowerer, const Inst *variable)
{
    return builder_decoration(&lowerer->builder, variable->id, -1, SpvDecorationBinding)->args[2];
}

static Id variable_for(Lowerer *lowerer, uint32_t id, Id type, const char *name)
{
    const Inst *known = map_get(&lowerer->variables, KEY_OF(id));
    if (known)
        return known->id;
    /* Code may name a texture of an array by itself too. */
    VEC_EACH (entry, lowerer->builder.module->insts)
        if ((*entry)->op == SpvOpVariable && (*entry)->args[0] == SpvStorageClassUniformConstant &&
            builder_pointee(&lowerer->builder, *entry) == type && identity(lowerer, *entry) == id)
            return (*entry)->id;
    Id made = build_resource(&lowerer->builder, SpvStorageClassUniformConstant, type, name, id);
    map_put(&lowerer->variables, KEY_OF(id), def(lowerer, made));
    return made;
}

static bool hands_on(const Inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpImage || inst->op == SpvOpCopyObject;
}

/* The choice of an array's texture that `id` comes from, or NULL. */
static const Inst *choice_behind(const Lowerer *lowerer, Id id)
{
    const Inst *inst = def(lowerer, id);
    while (hands_on(inst))
        inst = def(lowerer, inst->args[0]);
    const Inst *array =
        inst->op == SpvOpAccessChain ? module_variable(lowerer->builder.module, inst->id) : NULL;
    return array && array->args[0] == SpvStorageClassUniformConstant ? inst : NULL;
}

/* Repeats the steps from the choice to `id`, for that element. */
static Id with_element(Lowerer *lowerer, Id id, uint32_t index)
{
    Builder *builder = &lowerer->builder;
    const Inst *inst = def(lowerer, id);
    if (inst->op == SpvOpCopyObject)
        return with_element(lowerer, inst->args[0], index);
    if (hands_on(inst))
        return BUILD(builder, inst->op, inst->type, with_element(lowerer, inst->args[0], index));
    const Inst *array = module_variable(builder->module, id);
    const char *name = builder_name(builder, array->id);
    name += str_starts_with(str_from(name), "u_") ? strlen("u_") : 0;
    Arena *arena = builder->module->arena;
    return variable_for(lowerer, identity(lowerer, array) + index, builder_pointee(builder, inst),
                        resource_output_name(arena, property_part_name(arena, name, index)));
}

static Inst *new_label(Module *module)
{
    Inst *label = inst_create(module, SpvOpLabel, 0, &(uint32_t){0}, 0, 0);
    if (module->bound == module->capacity)
        module_reserve(module);
    module_define(module, label);
    return label;
}

static Inst *put(Lowerer *lowerer, Inst *inst)
{
    VEC_PUSH(lowerer->builder.module->arena, lowerer->builder.out, inst);
    lowerer->current = inst->op == SpvOpLabel ? inst->id : lowerer->current;
    return inst;
}

static Id copy_with_choices(Lowerer *lowerer, const Inst *inst, size_t from);

static Id copy_with_element(Lowerer *lowerer, const Inst *inst, size_t operand, uint32_t index)
{
    Inst copy = *inst;
    copy.args = arena_copy(lowerer->builder.module->arena, inst->args, inst->count * sizeof(Id));
    copy.args[operand] = with_element(lowerer, inst->args[operand], index);
    return copy_with_choices(lowerer, &copy, operand + 1);
}

/* The last texture is the default, so an index outside the array reads that. */
static Id switch_over(Lowerer *lowerer, const Inst *inst, size_t operand, Id index, uint32_t count)
{
    Module *module = lowerer->builder.module;
    size_t words = (size_t)2 * count;
    Inst *merge = new_label(module);
    Id *results = NEW_ARRAY(module->arena, Id, words);
    put(lowerer, inst_create(module, SpvOpSelectionMerge, 0, (uint32_t[]){merge->id, 0}, 2, 1));
    Inst *cases = put(lowerer, inst_create(module, SpvOpSwitch, 0, results, words, words));
    uint8_t *is_id = (uint8_t *)cases->is_id;
    cases->args[0] = index;
    for (size_t i = 0; i < count; i++) {
        size_t at = i + 1 < count ? 2 * i + 3 : 1;
        cases->args[at] = put(lowerer, new_label(module))->id;
        if (at > 1) {
            cases->args[at - 1] = (uint32_t)i;
            is_id[at - 1] = 0;
        }
        results[2 * i] = copy_with_element(lowerer, inst, operand, (uint32_t)i);
        results[2 * i + 1] = lowerer->current;
        put(lowerer, inst_create(module, SpvOpBranch, 0, &merge->id, 1, 1));
    }
    lowerer->ends[lowerer->block] = put(lowerer, merge)->id;
    return def(lowerer, inst->type)->op == SpvOpTypeVoid
               ? results[0]
               : build_code(&lowerer->builder, SpvOpPhi, inst->type, results, words, words);
}

static size_t next_choice(const Lowerer *lowerer, const Inst *inst, size_t from)
{
    while (from < inst->count && !(inst->is_id[from] && choice_behind(lowerer, inst->args[from])))
        from++;
    return from;
}

static Id copy_with_choices(Lowerer *lowerer, const Inst *inst, size_t from)
{
    Builder *builder = &lowerer->builder;
    size_t operand = next_choice(lowerer, inst, from);
    if (operand == inst->count) {
        Id copy = build_code(builder, inst->op, inst->type, inst->args, inst->count, 0);
        def(lowerer, copy)->is_id = inst->is_id;
        return copy;
    }
    const Inst *choice = choice_behind(lowerer, inst->args[operand]),
               *index = def(lowerer, choice->args[1]),
               *array = def(lowerer, builder_pointee(builder, def(lowerer, choice->args[0])));
    uint32_t last = def(lowerer, array->args[1])->args[0] - 1;
    if (index->op != SpvOpConstant && last)
        return switch_over(lowerer, inst, operand, index->id, last + 1);
    return copy_with_element(lowerer, inst, operand,
                             last && index->args[0] < last ? index->args[0] : last);
}

static Id split_use(void *context, Inst *inst)
{
    Lowerer *lowerer = context;
    if (inst->op == SpvOpLabel)
        lowerer->block = lowerer->current = inst->id;
    if (!inst->type || hands_on(inst) || next_choice(lowerer, inst, 0) == inst->count)
        return 0;
    Id result = copy_with_choices(lowerer, inst, 0);
    inst->removed = def(lowerer, inst->type)->op == SpvOpTypeVoid;
    return inst->removed ? 0 : result;
}

void lower_texture_arrays(Module *module)
{
    bool has_any = false;
    VEC_EACH (entry, module->insts)
        has_any |= (*entry)->op == SpvOpTypeArray &&
                   module->defs[(*entry)->args[0]]->op == SpvOpTypeSampledImage;
    if (!has_any)
        return;
    Id bound = module->bound;
    Lowerer lowerer = {builder_create(module), .variables = {.arena = module->arena},
                       .ends = NEW_ARRAY(module->arena, Id, bound)};
    builder_rewrite(&lowerer.builder, split_use, &lowerer);
    VEC_EACH (entry, module->insts) {
        Inst *phi = *entry;
        for (size_t i = 1; phi->op == SpvOpPhi && phi->id < bound && i < phi->count; i += 2)
            phi->args[i] = lowerer.ends[phi->args[i]] ? lowerer.ends[phi->args[i]] : phi->args[i];
    }
}

/* Adds what the value can be. Inlining leaves phis, of which all other operands are undefined. */
static void find_marks(const Lowerer *lowerer, Id value, Map *seen, const Inst **found, bool *many)
{
    const Inst *inst = def(lowerer, value);
    if (inst->op == SpvOpUndef || !map_add(seen, KEY_OF(value)))
        return;
    for (size_t i = 0; inst->op == SpvOpPhi && i < inst->count; i += 2)
        find_marks(lowerer, inst->args[i], seen, found, many);
    if (inst->op == SpvOpPhi)
        return;
    *many |= *found || inst->op != SpvOpConstant;
    *found = inst;
}

static bool is_mark(const Builder *builder, const Inst *inst)
{
    const Inst *variable =
        inst->op == SpvOpStore ? module_variable(builder->module, inst->args[0]) : NULL;
    return variable && variable->args[0] == SpvStorageClassUniform &&
           text_equal(builder_name(builder, builder_pointee(builder, variable)),
                      SAMPLER_MARK_BLOCK);
}

static Id follow_mark(void *context, Inst *inst)
{
    Lowerer *lowerer = context;
    Builder *builder = &lowerer->builder;
    if (is_mark(builder, inst)) {
        const Inst *found = NULL;
        bool many = false;
        find_marks(lowerer, inst->args[1], &(Map){.arena = builder->module->arena}, &found, &many);
        lowerer->sampler = found && !many ? found->args[0] : 0;
        lowerer->lost |= many;
        inst->removed = true;
        return 0;
    }
    TextureUse use = lowerer->sampler ? module_texture_use(builder->module, inst) : (TextureUse){0};
    if (!use.sampler || identity(lowerer, use.texture) == lowerer->sampler)
        return 0;
    Id both = builder_pointee(builder, use.texture),
       type = build_type(builder, SpvOpTypeSampler, NULL, 0, 0),
       image = BUILD(builder, SpvOpImage, def(lowerer, both)->args[0], inst->args[0]),
       sampler =
           BUILD(builder, SpvOpLoad, type, variable_for(lowerer, lowerer->sampler, type, NULL));
    inst->args[0] = BUILD(builder, SpvOpSampledImage, both, image, sampler);
    return 0;
}

bool lower_sampler_marks(Module *module)
{
    Lowerer lowerer = {builder_create(module), .variables = {.arena = module->arena}};
    builder_rewrite(&lowerer.builder, follow_mark, &lowerer);
    return !lowerer.lost;
}
