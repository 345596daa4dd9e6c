#include "compiler/bind.h"

#include "compiler/spirv/bind_blocks.h"
#include "compiler/spirv/bind_samplers.h"
#include "compiler/spirv/specialise.h"
#include "interface/names.h"

#include <assert.h>

enum { HEADER_WORDS = 5 };

typedef struct {
    Builder *builder;
    const Inst *variable;
    Id integers; /* the type that it had */
} FloatInput;

static Id convert_load(void *context, Inst *inst)
{
    const FloatInput *input = context;
    Builder *builder = input->builder;
    if (inst->op != SpvOpLoad || module_variable(builder->module, inst->args[0]) != input->variable)
        return 0;
    Ids path = builder_path(builder, inst->args[0]);
    Id floats =
        BUILD(builder, SpvOpLoad, builder_pointee(builder, input->variable), input->variable->id);
    return build_part(builder, BUILD(builder, SpvOpConvertFToU, input->integers, floats),
                      path.items, path.count);
}

static void bind_attributes(Builder *builder, const Recipe *recipe)
{
    Insts variables = {0};
    VEC_EACH (attribute, recipe->attributes) /* all first, as one may take another's location */
        VEC_PUSH(builder->module->arena, variables,
                 builder_variable(builder, SpvStorageClassInput, SpvDecorationLocation,
                                  attribute->from));
    for (size_t i = 0; i < variables.count; i++) {
        const RecipeAttribute *attribute = &recipe->attributes.items[i];
        Inst *variable = variables.items[i];
        assert(variable);
        builder_decoration(builder, variable->id, -1, SpvDecorationLocation)->args[2] =
            attribute->location;
        if (attribute->name)
            build_name(builder, variable->id, -1, attribute->name);
        if (!attribute->as_float)
            continue;
        FloatInput input = {builder, variable, builder_pointee(builder, variable)};
        unsigned rows = builder->module->defs[input.integers]->args[1];
        variable->type = build_pointer_type(builder, SpvStorageClassInput,
                                            build_value_type(builder, SCALAR_FLOAT, rows, 1));
        builder_rewrite(builder, convert_load, &input);
    }
}

static void rename_resource(Builder *builder, const RecipePlace *place)
{
    const Inst *buffer =
        builder_variable(builder, SpvStorageClassUniform, SpvDecorationBinding, place->id);
    if (buffer)
        build_name(builder, builder_pointee(builder, buffer), -1,
                   text_format(builder->module->arena, BUFFER_PREFIX "%s", place->name));
    const Inst *variable = buffer ? buffer
                                  : builder_variable(builder, SpvStorageClassUniformConstant,
                                                     SpvDecorationBinding, place->id);
    build_name(builder, variable->id, -1, place->name);
}

static bool changes_shape(const Recipe *recipe, BlockForm form, bool separate)
{
    bool changes = form == FORM_UNIFORMS && recipe->passed_on.count;
    VEC_EACH (block, recipe->blocks)
        changes |= block->reshaped || form != FORM_BLOCK;
    VEC_EACH (pair, recipe->pairs)
        changes |= separate || pair->sampler != pair->texture;
    VEC_EACH (place, recipe->places)
        changes |= place->name != NULL;
    VEC_EACH (attribute, recipe->attributes)
        changes |= attribute->name != NULL;
    return changes;
}

Str bind_reshape(Arena *arena, Str spirv, const Recipe *recipe, bool opengl)
{
    BlockForm form = opengl ? recipe->opengl_blocks : FORM_BLOCK;
    bool separate = recipe->separate_samplers && !opengl;
    if (!changes_shape(recipe, form, separate))
        return spirv;
    Module *module = module_from_spirv(arena, (const uint32_t *)spirv.ptr, spirv.len / 4);
    assert(module);
    Builder builder = builder_create(module);
    VEC_EACH (place, recipe->places)
        if (place->name)
            rename_resource(&builder, place);
    bind_attributes(&builder, recipe);
    bind_blocks(&builder, recipe, form, opengl);
    bind_samplers(&builder, recipe, separate);
    module_reserve(module);
    Buf out = {.arena = arena};
    specialise(module, UINT64_MAX, UINT64_MAX, &out);
    return buf_str(&out);
}

/* The next OpDecorate after the instruction at `words`, or after the header; NULL at the code. */
static uint32_t *next_decoration(Str spirv, const uint32_t *words)
{
    const uint32_t *first = (const uint32_t *)spirv.ptr, *end = first + spirv.len / 4;
    for (words = words ? words + (*words >> SpvWordCountShift) : first + HEADER_WORDS;
         words < end && (*words & SpvOpCodeMask) != SpvOpFunction;
         words += *words >> SpvWordCountShift)
        if ((*words & SpvOpCodeMask) == SpvOpDecorate)
            return (uint32_t *)words;
    return NULL;
}

BindSites bind_sites(Arena *arena, Str spirv, const Recipe *recipe, TargetFamily family)
{
    BindSites sites = {0};
    for (const uint32_t *words = NULL; (words = next_decoration(spirv, words));) {
        if (words[2] != SpvDecorationBinding)
            continue;
        BindSite site = {words[1], 0, NO_BINDING};
        VEC_EACH (place, recipe->places)
            if (place->id == words[3])
                site = (BindSite){words[1], place->set[family], place->binding[family]};
        VEC_PUSH(arena, sites, site);
    }
    return sites;
}

Str bind_place(Arena *arena, Str spirv, const BindSites *sites)
{
    spirv.ptr = arena_copy(arena, spirv.ptr, spirv.len);
    for (uint32_t *words = NULL; (words = next_decoration(spirv, words));) {
        VEC_EACH (site, *sites) {
            assert(site->binding != NO_BINDING);
            if (site->variable == words[1] && words[2] == SpvDecorationBinding)
                words[3] = site->binding;
            else if (site->variable == words[1] && words[2] == SpvDecorationDescriptorSet)
                words[3] = site->set;
        }
    }
    return spirv;
}
