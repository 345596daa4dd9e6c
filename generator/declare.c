#include "generator/declare.h"

#include "generator/cg.h"

typedef struct {
    Glue *glue;
    Reach *reach;
    bool hlsl;
    bool blocks[RESOURCE_LIMIT]; /* by id */
    Map copied;                  /* the uniforms that have a variable of their own */
    Tokens textures, variables;
    Buf loads;
} Declarer;

static void add_text(Declarer *declarer, Tokens *out, Pos pos, const char *text)
{
    Tokens tokens = tokens_from_text(declarer->glue->arena, str_from(text), pos);
    tokens_append(declarer->glue->arena, out, SPAN_OF(tokens));
}

static const char *spelling(const Declarer *declarer, const ValueType *type)
{
    return type->spelling[declarer->hlsl ? LANGUAGE_HLSL : LANGUAGE_GLSL];
}

static const char *binding_prefix(const Declarer *declarer, unsigned set, unsigned binding,
                                  const char *packing)
{
    if (declarer->hlsl)
        return text_format(declarer->glue->arena, "[[vk::binding(%u, %u)]]", binding, set);
    return text_format(declarer->glue->arena, "layout(%sset = %u, binding = %u) uniform", packing,
                       set, binding);
}

static const char *array_suffix(const Declarer *declarer, uint32_t count)
{
    return count ? text_format(declarer->glue->arena, "[%u]", count) : "";
}

/* Targets disagree on the size of a bool, so a block holds it as a uint. */
static const ValueType *stored_type(const Property *property)
{
    const ValueType *type = property->type;
    return type->scalar == SCALAR_BOOL && !property->count ? type_shaped(SCALAR_UINT, type->rows, 1)
                                                           : type;
}

static void declare_block(Declarer *declarer, const Block *block, Tokens *out)
{
    Buf text = {.arena = declarer->glue->arena};
    buf_format(&text, "%s %s%s {", binding_prefix(declarer, block->rate, block->id, "std140, "),
               declarer->hlsl ? "cbuffer " : "", block->name);
    VEC_EACH (member, block->members) {
        const Property *property = &member->property;
        bool instances = block->id == BLOCK_INSTANCE_PROPERTIES;
        /* Only a name that the stage uses is declared plainly: any other could hide a function. */
        bool plain = str_starts_with(str_from(property->name), "mg_") ||
                     (map_get(&declarer->reach->resource_by_name, str_from(property->name)) &&
                      !map_get(&declarer->copied, str_from(property->name)));
        buf_format(&text, " %s %s%s%s%s", spelling(declarer, stored_type(property)),
                   plain && !instances ? "" : UNIFORM_PREFIX, property->name,
                   instances ? "_instances" : "", array_suffix(declarer, property->count));
        if (declarer->hlsl)
            buf_format(&text, " : packoffset(c%u.%c)", member->offset / 16,
                       "xyzw"[member->offset % 16 / 4]);
        buf_add_text(&text, ";");
    }
    buf_add_text(&text, " };");
    add_text(declarer, out, (Pos){0}, text.ptr);
}

static bool cannot_declare(Declarer *declarer, const ResourceUse *use, const char *why)
{
    Pos pos = use->declared && use->declared->pos.source && !use->declared->pos.source->builtin
                  ? use->declared->pos
                  : use->pos;
    return diag_error(declarer->glue->diags, pos, ID_UNIFORM, "'%.*s' %s", STR_ARG(use->name), why);
}

static void declare_texture(Declarer *declarer, const ResourceUse *use, const Texture *texture,
                            const ValueType *wanted)
{
    const char *type = spelling(declarer, texture->property.type);
    Str element = use->declared ? use->declared->element : (Str){0};
    if (wanted && !text_equal(spelling(declarer, wanted), type))
        cannot_declare(
            declarer, use,
            text_format(declarer->glue->arena, "is a %s elsewhere", texture->property.type->name));
    else if (element.len && !str_starts_with(element, "float"))
        cannot_declare(declarer, use, "holds integers; only float textures are supported");
    add_text(declarer, &declarer->textures, use->pos,
             text_format(
                 declarer->glue->arena, "%s %s%s %s;",
                 binding_prefix(declarer, texture->rate, texture->id, ""), type,
                 element.len ? text_format(declarer->glue->arena, "<%.*s>", STR_ARG(element)) : "",
                 texture->property.name));
}

static void declare_uniform(Declarer *declarer, const ResourceUse *use, const Block *block,
                            const Property *property, const ValueType *wanted)
{
    Glue *glue = declarer->glue;
    const ValueType *stored = stored_type(property);
    wanted = wanted ? wanted : property->type;
    bool same_type = text_equal(spelling(declarer, wanted), spelling(declarer, stored));
    bool is_array = use->declared ? use->declared->count != 0 : property->count != 0;
    declarer->blocks[block->id] = true;
    if (is_array != (property->count != 0) ||
        (!same_type &&
         (is_array || type_is_texture(wanted) || wanted->columns > 1 || stored->columns > 1))) {
        cannot_declare(declarer, use,
                       text_format(glue->arena, "is a %s%s elsewhere", property->type->name,
                                   property->count ? " array" : ""));
        return;
    }
    bool renamed = declarer->hlsl && cg_is_reserved(use->name);
    if (str_starts_with(use->name, "mg_") ||
        (same_type && !use->assigned && !property->instanced && !renamed))
        return;
    map_add(&declarer->copied, use->name);
    const char *shared = text_format(glue->arena, UNIFORM_PREFIX "%s", property->name);
    add_text(declarer, &declarer->variables, use->pos,
             text_format(glue->arena, "%s%s %s%s = %s;", declarer->hlsl ? "static " : "",
                         spelling(declarer, wanted), property->name,
                         array_suffix(declarer, property->count),
                         glue_convert(glue, shared, stored, wanted)));
    if (property->instanced) {
        declarer->blocks[BLOCK_INSTANCE_PROPERTIES] = true;
        buf_format(&declarer->loads, " %s = %s;", property->name,
                   glue_convert(glue, text_format(glue->arena, "%s_instances[mg_index]", shared),
                                property->type, wanted));
    }
}

static void declare_use(Declarer *declarer, const ResourceUse *use)
{
    const Resources *resources = &declarer->glue->code->resources;
    const Block *block;
    const Uniform *uniform = resources_uniform(resources, use->name, &block);
    const Texture *texture = resources_texture(resources, use->name);
    const Field *field = use->declared;
    const ValueType *wanted =
        field ? type_spelt(declarer->hlsl ? LANGUAGE_HLSL : LANGUAGE_GLSL, field->type) : NULL;
    if (field && !wanted)
        cannot_declare(declarer, use,
                       text_format(declarer->glue->arena,
                                   "is a uniform of type '%.*s', which is unsupported: use "
                                   "scalars, vectors, matrices, arrays of them, and textures",
                                   STR_ARG(field->type)));
    else if (texture)
        declare_texture(declarer, use, texture, wanted);
    else if (uniform)
        declare_uniform(declarer, use, block, &uniform->property, wanted);
    else if (field && field->count)
        cannot_declare(declarer, use,
                       "is an array that cannot be a uniform: it needs one constant size of at "
                       "most 4096, and no textures");
    else
        cannot_declare(declarer, use,
                       "is declared under too rare a mix of keywords to be laid out; declare it "
                       "outside the #if");
}

void declare_resources(Glue *glue, Reach *reach, Tokens *out)
{
    Declarer declarer = {.glue = glue,
                         .reach = reach,
                         .hlsl = glue->unit->program->language == LANGUAGE_HLSL,
                         .copied = {.arena = glue->arena},
                         .loads = {.arena = glue->arena}};
    VEC_EACH (use, reach->resources)
        declare_use(&declarer, *use);
    VEC_EACH (block, glue->code->resources.blocks)
        if (declarer.blocks[block->id])
            declare_block(&declarer, block, out);
    tokens_append(glue->arena, out, SPAN_OF(declarer.textures));
    tokens_append(glue->arena, out, SPAN_OF(declarer.variables));
    add_text(&declarer, out, (Pos){0},
             text_format(glue->arena, "void mg_load_instance_properties(uint mg_index) {%s }",
                         buf_str(&declarer.loads).ptr));
}
