#include "compiler/spirv/bind_blocks.h"

#include "base/map.h"
#include "interface/names.h"

#include <assert.h>

static const char GLSL_SET[16] = "GLSL.std.450";

typedef struct {
    Builder *builder;
    const Recipe *recipe;
    BlockForm form;
    bool shared;
    Map variables; /* by name */
    bool reads_attributes, in_main;
    Id main;
    Id functions; /* the import of GLSL's, or 0 */
} Rebinder;

typedef struct {
    const RecipeBlock *block;
    const RecipeMember *member;
} Home;

static Id element_type(Builder *builder, const RecipeMember *member)
{
    return build_value_type(builder, member->scalar, member->rows, member->columns);
}

static Id member_type(Builder *builder, const RecipeMember *member)
{
    Id element = element_type(builder, member);
    return member->count ? build_array_type(builder, element, member->count) : element;
}

static Id known_variable(const Rebinder *rebinder, const char *name)
{
    const Inst *variable = map_get(&rebinder->variables, str_from(name));
    return variable ? variable->id : 0;
}

static Id keep_variable(Rebinder *rebinder, const char *name, Id variable)
{
    map_put(&rebinder->variables, str_from(name), rebinder->builder->module->defs[variable]);
    return variable;
}

static Id block_variable(Rebinder *rebinder, const RecipeBlock *block)
{
    Builder *builder = rebinder->builder;
    if (known_variable(rebinder, block->name))
        return known_variable(rebinder, block->name);
    int count = (int)(rebinder->shared ? block->members.count : block->used_members);
    Id *types = NEW_ARRAY(builder->module->arena, Id, count);
    for (int i = 0; i < count; i++)
        types[i] = member_type(builder, &block->members.items[i]);
    Id type = build_global(builder, SpvOpTypeStruct, 0, types, count, count);
    build_name(builder, type, -1, block->name);
    build_decoration(builder, type, -1, SpvDecorationBlock, -1);
    for (int i = 0; i < count; i++) {
        const RecipeMember *member = &block->members.items[i];
        build_name(builder, type, i, member->name);
        build_decoration(builder, type, i, SpvDecorationOffset, member->offset);
        if (member->count)
            build_decoration(builder, types[i], -1, SpvDecorationArrayStride, member->stride);
        if (member->columns > 1) {
            build_decoration(builder, type, i, SpvDecorationColMajor, -1);
            build_decoration(builder, type, i, SpvDecorationMatrixStride, 16);
        }
    }
    return keep_variable(rebinder, block->name,
                         build_resource(builder, SpvStorageClassUniform, type,
                                        block_variable_name(builder->module->arena, block->name),
                                        block->id));
}

static Id loose_variable(Rebinder *rebinder, const char *name, const RecipeMember *shape)
{
    Builder *builder = rebinder->builder;
    if (known_variable(rebinder, name))
        return known_variable(rebinder, name);
    return keep_variable(
        rebinder, name,
        build_variable(builder, SpvStorageClassUniformConstant, member_type(builder, shape), name));
}

/* Either index may be 0 for none. */
static Id load(Builder *builder, Id type, Id variable, Id first, Id second)
{
    uint32_t chain[] = {variable, first, second};
    size_t count = 1U + (first != 0) + (second != 0);
    Id pointer_type = build_pointer_type(builder, builder->module->defs[variable]->args[0], type);
    Id pointer =
        first ? build_code(builder, SpvOpAccessChain, pointer_type, chain, count, count) : variable;
    return BUILD(builder, SpvOpLoad, type, pointer);
}

/* The attribute itself, whose location the engine binds by its name, or the varying that copies it.
 */
static Id instance_matrix(Rebinder *rebinder, const char *attribute, SpvStorageClass storage)
{
    Builder *builder = rebinder->builder;
    bool varying = storage == SpvStorageClassOutput || !rebinder->reads_attributes;
    const char *name = text_format(builder->module->arena, "%s%s", varying ? "mg_" : "", attribute);
    if (known_variable(rebinder, name))
        return known_variable(rebinder, name);
    Id variable =
        build_variable(builder, storage, build_value_type(builder, SCALAR_FLOAT, 4, 4), name);
    if (varying)
        build_decoration(builder, variable, -1, SpvDecorationFlat, -1);
    return keep_variable(rebinder, name, variable);
}

static Id pass_on(void *context, Inst *inst)
{
    Rebinder *rebinder = context;
    Builder *builder = rebinder->builder;
    if (inst->op == SpvOpFunction)
        rebinder->in_main = inst->id == rebinder->main;
    if (inst->op != SpvOpReturn || !rebinder->in_main)
        return 0;
    VEC_EACH (name, rebinder->recipe->passed_on) {
        Id value = load(builder, build_value_type(builder, SCALAR_FLOAT, 4, 4),
                        instance_matrix(rebinder, *name, SpvStorageClassInput), 0, 0);
        BUILD(builder, SpvOpStore, 0, instance_matrix(rebinder, *name, SpvStorageClassOutput),
              value);
    }
    return 0;
}

static Id invert(Rebinder *rebinder, Id type, Id matrix)
{
    static const uint8_t IS_ID[] = {1, 0, 1};
    Builder *builder = rebinder->builder;
    if (!rebinder->functions) {
        uint32_t words[sizeof GLSL_SET / 4];
        memcpy(words, GLSL_SET, sizeof GLSL_SET);
        rebinder->functions =
            build_global(builder, SpvOpExtInstImport, 0, words, COUNT_OF(words), 0);
    }
    Id inverse =
        BUILD(builder, SpvOpExtInst, type, rebinder->functions, GLSLstd450MatrixInverse, matrix);
    builder->module->defs[inverse]->is_id = IS_ID;
    return inverse;
}

static Id read_loose(Rebinder *rebinder, const RecipeMember *member, Id index)
{
    Builder *builder = rebinder->builder;
    const Derivation *derived = &member->derived;
    Id type = element_type(builder, member);
    if (!derived->left)
        return load(builder, type, loose_variable(rebinder, member->name, member), index, 0);
    RecipeMember matrix = {.scalar = SCALAR_FLOAT, .rows = 4, .columns = 4};
    Id value = load(builder, type,
                    index ? instance_matrix(rebinder, derived->left, SpvStorageClassInput)
                          : loose_variable(rebinder, derived->left, &matrix),
                    0, 0);
    if (derived->right)
        return BUILD(builder, SpvOpMatrixTimesMatrix, type, value,
                     load(builder, type, loose_variable(rebinder, derived->right, &matrix), 0, 0));
    return derived->function == DERIVE_INVERSE     ? invert(rebinder, type, value)
           : derived->function == DERIVE_TRANSPOSE ? BUILD(builder, SpvOpTranspose, type, value)
                                                   : value;
}

/* The number of the vector that holds a column of the member, or of its element. */
static Id array_row(Builder *builder, const RecipeMember *member, Id index, unsigned column)
{
    const Inst *def = index ? builder->module->defs[index] : NULL;
    uint32_t first = member->offset / 16 + column, step = member->stride / 16;
    if (!def || def->op == SpvOpConstant)
        return build_int(builder, first + (def ? def->args[0] * step : 0));
    Id integer = build_value_type(builder, SCALAR_INT, 1, 1);
    Id at = def->type == integer ? index : BUILD(builder, SpvOpBitcast, integer, index);
    if (step > 1)
        at = BUILD(builder, SpvOpIMul, integer, at, build_int(builder, step));
    return BUILD(builder, SpvOpIAdd, integer, at, build_int(builder, first));
}

static Id read_array(Rebinder *rebinder, Home home, Id index)
{
    Builder *builder = rebinder->builder;
    const RecipeMember *member = home.member;
    RecipeMember array = {.scalar = home.block->array_scalar,
                          .rows = 4,
                          .columns = 1,
                          .count = home.block->array_count};
    Id variable = loose_variable(rebinder, home.block->array_name, &array), columns[4] = {0};
    Id stored = build_value_type(builder, array.scalar, member->rows, 1),
       wanted = build_value_type(builder, member->scalar, member->rows, 1);
    uint32_t first = member->offset % 16 / 4;
    for (unsigned i = 0; i < member->columns; i++) {
        Id value = load(builder, element_type(builder, &array), variable,
                        array_row(builder, member, index, i), 0);
        if (member->rows == 1)
            value = build_code(builder, SpvOpCompositeExtract, stored, (uint32_t[]){value, first},
                               2, 1);
        else if (member->rows < 4)
            value = build_code(builder, SpvOpVectorShuffle, stored,
                               (uint32_t[]){value, value, first, first + 1, first + 2},
                               2 + member->rows, 2);
        columns[i] = stored == wanted ? value : BUILD(builder, SpvOpBitcast, wanted, value);
    }
    return member->columns == 1
               ? columns[0]
               : build_code(builder, SpvOpCompositeConstruct, element_type(builder, member),
                            columns, member->columns, member->columns);
}

/* The member, or its element `index`, as the module's own block would have given it. An element
 * that a shortened array has lost is its last one. */
static Id read_element(Rebinder *rebinder, Home home, Id index, bool by_rows)
{
    Builder *builder = rebinder->builder;
    const RecipeMember *member = home.member;
    const Inst *def = index ? builder->module->defs[index] : NULL;
    if (def && def->op == SpvOpConstant && def->args[0] >= member->count)
        index = build_int(builder, member->count - 1);
    Id value;
    if (rebinder->form == FORM_UNIFORMS) {
        value = read_loose(rebinder, member, index);
    } else if (rebinder->form == FORM_ARRAY) {
        value = read_array(rebinder, home, index);
    } else {
        Id variable = block_variable(rebinder, home.block), type = element_type(builder, member);
        value = load(builder, type, variable,
                     build_int(builder, (uint32_t)(member - home.block->members.items)), index);
    }
    return by_rows && member->columns > 1
               ? BUILD(builder, SpvOpTranspose,
                       build_value_type(builder, member->scalar, member->columns, member->rows),
                       value)
               : value;
}

static Home find_home(const Rebinder *rebinder, uint32_t from_block, uint32_t from_member)
{
    VEC_EACH (block, rebinder->recipe->blocks)
        VEC_EACH (member, block->members)
            if (member->from_block == from_block && member->from_member == from_member &&
                (block->reshaped || rebinder->form != FORM_BLOCK))
                return (Home){block, member};
    return (Home){0};
}

static Id read_whole_array(Rebinder *rebinder, Home home, Id type, bool by_rows)
{
    Builder *builder = rebinder->builder;
    uint32_t count = builder->module->defs[builder->module->defs[type]->args[1]]->args[0];
    Id *elements = NEW_ARRAY(builder->module->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = read_element(rebinder, home, build_int(builder, i), by_rows);
    return build_code(builder, SpvOpCompositeConstruct, type, elements, count, count);
}

static Id rewrite_load(void *context, Inst *inst)
{
    Rebinder *rebinder = context;
    Builder *builder = rebinder->builder;
    const Inst *variable =
        inst->op == SpvOpLoad ? module_variable(builder->module, inst->args[0]) : NULL;
    if (!variable || variable->args[0] != SpvStorageClassUniform)
        return 0;
    Ids path = builder_path(builder, inst->args[0]);
    assert(path.count); /* code has no name for a whole block */
    uint32_t from_member = builder->module->defs[path.items[0]]->args[0];
    Home home = find_home(
        rebinder, builder_decoration(builder, variable->id, -1, SpvDecorationBinding)->args[2],
        from_member);
    if (!home.member)
        return 0;
    bool by_rows = builder_decoration(builder, builder_pointee(builder, variable), (int)from_member,
                                      SpvDecorationRowMajor);
    size_t used = home.member->count ? 2 : 1;
    if (path.count < used)
        return read_whole_array(rebinder, home, inst->type, by_rows);
    Id value = read_element(rebinder, home, home.member->count ? path.items[1] : 0, by_rows);
    return build_part(builder, value, path.items + used, path.count - used);
}

void bind_blocks(Builder *builder, const Recipe *recipe, BlockForm form, bool shared)
{
    Rebinder rebinder = {builder, recipe, form, shared,
                         .variables = {.arena = builder->module->arena}};
    VEC_EACH (entry, builder->module->insts) {
        if ((*entry)->op == SpvOpEntryPoint) {
            rebinder.main = (*entry)->args[1];
            rebinder.reads_attributes = (*entry)->args[0] == SpvExecutionModelVertex;
        } else if ((*entry)->op == SpvOpExtInstImport &&
                   text_equal((const char *)(*entry)->args, GLSL_SET)) {
            rebinder.functions = (*entry)->id;
        }
    }
    builder_rewrite(builder, rewrite_load, &rebinder);
    if (form == FORM_UNIFORMS && recipe->passed_on.count)
        builder_rewrite(builder, pass_on, &rebinder);
}
