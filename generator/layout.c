#include "generator/layout.h"

#include "generator/storage.h"
#include "generator/uniforms.h"
#include "interface/sampler.h"
#include "language/literal.h"

#include <stdlib.h>

typedef struct {
    MaterialCode *code;
    Arena *arena;
    const Map *names_used;
    Properties all;
    size_t given; /* how many of `all` came from the material and not from its code */
    bool is_full; /* the ids have run out */
} Layouter;

const char *layout_uv_texture(Arena *arena, const Properties *properties, Str member, int *set)
{
    if (!str_starts_with(member, "uv") || member.len < 4)
        return NULL;
    bool numbered = member.ptr[2] >= '2' && member.ptr[2] <= '8';
    *set = numbered ? member.ptr[2] - '1' : 0;
    const char *name = str_dup(arena, (Str){member.ptr + 2 + numbered, member.len - 2 - numbered});
    const Property *property = properties_find(properties, name);
    if (property && type_is_texture(property->type))
        return name;
    if (name[0] != '_')
        return NULL;
    property = properties_find(properties, name + 1); /* `uv_albedo` for a texture `albedo` */
    return property && type_is_texture(property->type) ? name + 1 : name;
}

const Struct *layout_input_struct(const Unit *unit)
{
    const char *name = unit->program->surface.name;
    const Symbol *surface =
        name ? table_find(&unit->part->globals, str_from(name), WANT_FUNCTION, SIZE_MAX) : NULL;
    Type input =
        surface && surface->parameters.count ? surface->parameters.items[0]->self.type : (Type){0};
    return input.kind == TYPE_STRUCT ? input.structure : NULL;
}

static Property *find(const Layouter *layouter, const char *name)
{
    return (Property *)properties_find(&layouter->all, name);
}

static bool interface_has(const Layouter *layouter, const char *name)
{
    const Block *block;
    const Resources *interface = layouter->code->generator->interface;
    return resources_uniform(interface, str_from(name), &block) ||
           resources_texture(interface, str_from(name));
}

static Value identity_transform(Arena *arena)
{
    Value value = {0};
    for (int i = 0; i < 4; i++)
        VEC_PUSH(arena, value.numbers, i < 2);
    return value;
}

static void add_transform(Layouter *layouter, const char *texture, Pos pos)
{
    const char *name = text_format(layouter->arena, "%s_ST", texture);
    if (!find(layouter, name) && !interface_has(layouter, name) &&
        !properties_find(&layouter->code->plan->material->properties, name))
        VEC_PUSH(layouter->arena, layouter->all,
                 (Property){.name = name,
                            .pos = pos,
                            .type = type_named("vec4"),
                            .value = identity_transform(layouter->arena)});
}

static void add_given(Layouter *layouter, const Material *material)
{
    VEC_EACH (property, material->properties) {
        if (str_starts_with(str_from(property->name), "mg_") ||
            interface_has(layouter, property->name))
            diag_error(layouter->code->diags, property->pos, ID_RESERVED_NAME,
                       "'%s' is taken: by a global, which a pass or the project's 'vertex' may "
                       "declare, or by matgen if it starts with 'mg_'",
                       property->name);
        if (find(layouter, property->name))
            continue;
        VEC_PUSH(layouter->arena, layouter->all, *property);
        if (property_takes_low_id(property))
            add_transform(layouter, property->name, property->pos);
    }
    VEC_EACH (program, material->programs)
        VEC_EACH (declared, (*program)->keywords.sets)
            if (declared->kind == SET_DYNAMIC_BRANCH)
                VEC_EACH (keyword, declared->set.keywords) {
                    Property flag = {
                        .name = *keyword, .pos = declared->set.pos, .type = type_named("bool")};
                    bool on = keyword == declared->set.keywords.items && !declared->set.optional;
                    VEC_EACH (driver, material->properties)
                        if (names_find(&driver->keywords, *keyword) >= 0)
                            on = text_equal(property_keyword(driver, &driver->value), *keyword);
                    VEC_PUSH(layouter->arena, flag.value.numbers, on);
                    if (!find(layouter, *keyword))
                        VEC_PUSH(layouter->arena, layouter->all, flag);
                }
    layouter->given = layouter->all.count;
}

static Value initial_value(Arena *arena, const Unit *unit, const Field *field, Span initialiser,
                           const ValueType *type)
{
    Value value = {.texture = ""};
    if (type_is_texture(type))
        return value;
    const char *name = str_dup(arena, field->name);
    if (!initialiser.count && type == type_named("vec4") && text_ends_with(name, "_TexelSize")) {
        value.texture = NULL;
        for (int i = 0; i < 4; i++) /* a default texture has one texel */
            VEC_PUSH(arena, value.numbers, 1);
        return value;
    }
    if (!initialiser.count)
        return type == type_named("vec4") &&
                       (text_ends_with(name, "_ST") || text_ends_with(name, "_HDR"))
                   ? identity_transform(arena)
                   : (Value){0};
    Value given;
    if (!literal_numbers(unit->part, initialiser, &given) || !given.numbers.count)
        return (Value){0};
    value.texture = NULL;
    bool by_rows = unit->program->language == LANGUAGE_HLSL, lone = given.numbers.count == 1;
    for (size_t column = 0; column < type->columns; column++) {
        for (size_t row = 0; row < type->rows; row++) {
            size_t index = lone      ? 0
                           : by_rows ? row * type->columns + column
                                     : column * type->rows + row;
            bool off_diagonal = lone && !by_rows && type->columns > 1 && row != column;
            VEC_PUSH(arena, value.numbers,
                     index < given.numbers.count && !off_diagonal ? given.numbers.items[index] : 0);
        }
    }
    return value;
}

static bool array_is_new(const Layouter *layouter, const Field *array)
{
    const char *name = str_dup(layouter->arena, array->name);
    for (uint32_t i = 0; i < array->type.count; i++) {
        const char *part = property_part_name(layouter->arena, name, i);
        const Property *known = find(layouter, part);
        if (known && !(known->array && text_equal(known->array->name, name)))
            diag_error(layouter->code->diags, array->pos, ID_RESERVED_NAME,
                       "a texture of this array is called '%s', and that name is taken", part);
        if (known)
            return false;
    }
    return true;
}

static void add_declared(Layouter *layouter, const Unit *unit, const Field *field, Span initialiser)
{
    const ValueType *type = uniform_stored_type(type_innermost(field->type));
    const char *name = str_dup(layouter->arena, field->name);
    uint32_t count = field->type.count;
    bool instanced = str_is(field->semantic, "MG_INSTANCED") && !count;
    Property *known = find(layouter, name);
    if (layouter->all.count > 2 * PROPERTY_LIMIT ||
        (type_is_texture(type) && count && !array_is_new(layouter, field)))
        return;
    if (!known && !interface_has(layouter, name) &&
        !part_find(unit->library->part, field->name, 1 << SYMBOL_STATIC)) {
        Property property = {
            .name = name, .pos = field->pos, .type = type, .count = count, .instanced = instanced};
        property.value = initial_value(layouter->arena, unit, field, initialiser, type);
        properties_add(layouter->arena, &layouter->all, &property);
    } else if (known && !known->array && !known->type->storage && !type->storage) {
        bool from_code = known >= layouter->all.items + layouter->given;
        known->instanced |= instanced;
        if (type_is_texture(type)
                ? type_is_texture(known->type) && !type_stands_for(type, known->type)
                : from_code && type->rows > known->type->rows &&
                      type->columns == known->type->columns)
            known->type = type;
        if (from_code && known->count && count > known->count)
            known->count = count;
    }
}

static bool is_used(const Layouter *layouter, Str name)
{
    return map_get(layouter->names_used, name) != NULL;
}

/* Under other macros code may give an image more channels, and none of them may be lost. */
static bool format_is_open(const Layouter *layouter, const Property *image,
                           const TexelFormat *wider)
{
    const Property *given =
        layouter->given ? properties_find(&layouter->code->plan->material->properties, image->name)
                        : NULL;
    return !(given && given->format) && wider->scalar == image->format->scalar &&
           wider->channels > image->format->channels;
}

/* What the material does not say of it, the first declaration does. */
static void describe_storage(Layouter *layouter, const Field *field)
{
    const ObjectType *object = field->type.object;
    const char *name = str_dup(layouter->arena, field->name), *fault;
    Property *known = find(layouter, name);
    if (known && known->type->storage == uniform_stored_type(field->type)->storage) {
        known->writable |= object->writable;
        if (!known->format || (object->format && format_is_open(layouter, known, object->format)))
            known->format = object->format;
        if (!known->element && field->type.kind == TYPE_BUFFER)
            known->element = storage_element(layouter->arena, field->type, &fault);
    }
    Property counter = storage_counter(layouter->arena, name, field->pos);
    bool counts = object->shape & (SHAPE_APPEND | SHAPE_CONSUME) ||
                  (object->shape == SHAPE_STRUCTURED && object->writable &&
                   (is_used(layouter, str_from("IncrementCounter")) ||
                    is_used(layouter, str_from("DecrementCounter"))));
    if (counts && !find(layouter, counter.name) && !interface_has(layouter, counter.name))
        VEC_PUSH(layouter->arena, layouter->all, counter);
}

/* A uniform that cannot be laid out is an error only where it is used. Any but a plain number or
 * texture takes room only if some code names it, so that such a declaration alone moves nothing. */
static void add_uniform(Layouter *layouter, const Unit *unit, const Symbol *uniform, bool is_named)
{
    const Field *self = &uniform->self;
    bool is_one = uniform_is_one_property(self->type);
    bool is_plain = is_one && !(self->qualifiers & IS_ALIASED) &&
                    (self->type.kind == TYPE_TEXTURE || type_is_number(type_innermost(self->type)));
    if (!is_plain && !is_named && !is_used(layouter, self->name))
        return;
    if (is_one) {
        add_declared(layouter, unit, self, uniform->source);
        if (type_is_storage(self->type))
            describe_storage(layouter, self);
        return;
    }
    Fields properties = uniform_properties(layouter->arena, self);
    VEC_EACH (property, properties)
        add_declared(layouter, unit, property, (Span){0});
}

/* Code reaches a buffer block of GLSL's through any of its names. */
static void add_symbol(Layouter *layouter, const Unit *unit, const Symbol *symbol)
{
    const Symbol *first = symbol->declared_with ? symbol->declared_with : symbol;
    if (symbol->kind == SYMBOL_UNIFORM)
        add_uniform(layouter, unit, symbol, false);
    else if (first->buffer && is_used(layouter, symbol->self.name))
        add_uniform(layouter, unit, first->buffer, true);
}

static void add_from_code(Layouter *layouter, const Unit *unit)
{
    VEC_EACH (symbol, unit->part->all)
        add_symbol(layouter, unit, *symbol);
    for (const Struct *input = layout_input_struct(unit); input; input = struct_base(input)) {
        VEC_EACH (member, input->fields) {
            int set;
            const char *texture =
                layout_uv_texture(layouter->arena, &layouter->all, member->name, &set);
            if (texture)
                add_transform(layouter, texture, member->pos);
        }
    }
}

static int compare_properties(const void *a, const void *b)
{
    return strcmp(((const Property *)a)->name, ((const Property *)b)->name);
}

static bool is_lent(const Layouter *layouter, const Unit *unit)
{
    VEC_EACH (program, layouter->code->plan->material->programs)
        if (*program == unit->program)
            return false;
    return true;
}

static void add_material(Layouter *layouter, const Material *material, const Units *units,
                         bool lent)
{
    add_given(layouter, material);
    VEC_EACH (unit, *units)
        if ((*unit)->part && is_lent(layouter, *unit) == lent)
            add_from_code(layouter, *unit);
    if (layouter->all.count > layouter->given)
        qsort(layouter->all.items + layouter->given, layouter->all.count - layouter->given,
              sizeof(Property), compare_properties);
}

static void add_slot(Layouter *layouter, const Property *property, unsigned first_id)
{
    if (!layouter->is_full && !resources_add(layouter->arena, &layouter->code->resources, property,
                                             RATE_MATERIAL, first_id)) {
        layouter->is_full = true;
        diag_error(
            layouter->code->diags, property->pos, ID_SLOTS,
            "with '%s' the material and the globals pass the limit of %d textures and buffers",
            property->name, USER_ID_COUNT);
    }
}

/* When there are many, textures that no running code names are left out, and so take no slot. */
static void add_textures(Layouter *layouter)
{
    unsigned wanted = 0;
    VEC_EACH (property, layouter->all)
        wanted += property_takes_low_id(property);
    VEC_EACH (property, layouter->all)
        if (property_takes_low_id(property) && (wanted <= layouter->code->resources.low_ids ||
                                                is_used(layouter, str_from(property->name))))
            add_slot(layouter, property, LOW_IDS);
    VEC_EACH (property, layouter->all) {
        const Property *array = property->array;
        if (property->type->storage)
            add_slot(layouter, property, HIGH_IDS);
        for (uint32_t i = 0; array && !property->index && i < array->count; i++)
            add_slot(layouter, find(layouter, property_part_name(layouter->arena, array->name, i)),
                     HIGH_IDS);
    }
}

static Properties declared_samplers(const Layouter *layouter, const Unit *unit)
{
    Properties samplers = {0};
    VEC_EACH (symbol, unit->part->all) {
        const Field *self = &(*symbol)->self;
        if ((*symbol)->kind != SYMBOL_STATIC || self->type.kind != TYPE_SAMPLER ||
            (*symbol)->source.count || !is_used(layouter, self->name))
            continue;
        Property sampler = {str_dup(layouter->arena, self->name), self->pos,
                            .type = type_named("sampler")};
        bool compares = text_equal(self->type.object->name, "SamplerComparisonState");
        sampler.sampler =
            sampler_state_in(layouter->arena, text_format(layouter->arena, "%s_%s", sampler.name,
                                                          compares ? "compare" : ""));
        VEC_PUSH(layouter->arena, samplers, sampler);
    }
    return samplers;
}

/* Whatever the binding layout, so that the source does not depend on it. */
static void add_samplers(Layouter *layouter, Properties samplers)
{
    VEC_EACH (sampler, samplers)
        if (!resources_sampler(&layouter->code->resources, str_from(sampler->name)))
            add_slot(layouter, sampler, HIGH_IDS);
}

static void fill_blocks(Layouter *layouter)
{
    Block *blocks = layouter->code->resources.blocks.items;
    uint32_t instance_size = 0;
    VEC_EACH (property, layouter->all) {
        if (type_is_texture(property->type))
            continue;
        uint32_t before = blocks[BLOCK_MATERIAL].size;
        block_add(layouter->arena, &blocks[BLOCK_MATERIAL], property);
        instance_size += property->instanced ? 16U * property->type->columns : 0;
        if (blocks[BLOCK_MATERIAL].size > MAX_BLOCK_SIZE || instance_size > PORTABLE_BLOCK_SIZE) {
            diag_error(layouter->code->diags, property->pos, ID_LIMIT,
                       "with '%s' the material's uniforms pass the limit of %d bytes",
                       property->name, MAX_BLOCK_SIZE);
            return;
        }
        if (before <= PORTABLE_BLOCK_SIZE && blocks[BLOCK_MATERIAL].size > PORTABLE_BLOCK_SIZE)
            diag_warning(
                layouter->code->diags, property->pos, ID_BLOCK_SIZE,
                "with '%s' the material's block passes the %d bytes that every device takes",
                property->name, PORTABLE_BLOCK_SIZE);
    }
    VEC_EACH (property, layouter->all) {
        if (!property->instanced || !instance_size || type_is_texture(property->type))
            continue;
        Property array = *property;
        array.count = PORTABLE_BLOCK_SIZE / instance_size < MAX_INSTANCES
                          ? PORTABLE_BLOCK_SIZE / instance_size
                          : MAX_INSTANCES;
        block_add(layouter->arena, &blocks[BLOCK_INSTANCE_PROPERTIES], &array);
    }
}

Properties layout_engine_code(MaterialCode *code, const Unit *unit, const Map *names_used,
                              Properties *samplers)
{
    Layouter layouter = {.code = code, .arena = code->arena, .names_used = names_used};
    VEC_EACH (symbol, unit->part->all) {
        size_t first = layouter.all.count;
        if (is_used(&layouter, (*symbol)->self.name))
            add_symbol(&layouter, unit, *symbol);
        while (first < layouter.all.count)
            layouter.all.items[first++].scope =
                str_is((*symbol)->group, "MatgenObjectGlobals") ? SCOPE_OBJECT : SCOPE_FRAME;
    }
    Properties declared = declared_samplers(&layouter, unit);
    VEC_EACH (sampler, declared)
        VEC_PUSH(code->arena, *samplers, *sampler);
    return layouter.all;
}

static void add_engines_instanced(Layouter *layouter)
{
    VEC_EACH (property, layouter->code->generator->interface->instanced) {
        Property *known = find(layouter, property->name);
        if (known) {
            known->instanced = !known->count;
        } else {
            VEC_PUSH(layouter->arena, layouter->all, *property);
            layouter->all.items[layouter->all.count - 1].scope = SCOPE_MATERIAL;
        }
    }
}

bool layout_create(MaterialCode *code, const Units *units, const Map *names_used)
{
    size_t errors = code->diags->errors;
    Layouter layouter = {.code = code, .arena = code->arena, .names_used = names_used};
    code->resources = resources_copy(code->arena, code->generator->interface);
    add_material(&layouter, code->plan->material, units, false);
    if (code->plan->lender)
        add_material(&layouter, code->plan->lender, units, true);
    add_engines_instanced(&layouter);
    add_textures(&layouter);
    VEC_EACH (unit, *units)
        if ((*unit)->part)
            add_samplers(&layouter, declared_samplers(&layouter, *unit));
    add_samplers(&layouter, code->generator->interface->samplers);
    fill_blocks(&layouter);
    return errors == code->diags->errors;
}
