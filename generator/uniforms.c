#include "generator/uniforms.h"

#include "generator/storage.h"
#include "schema/property.h"

const Property *uniform_property(const Resources *resources, Str name)
{
    const Block *block;
    const Uniform *uniform = resources_uniform(resources, name, &block);
    const Texture *texture = uniform ? NULL : resources_texture(resources, name);
    if (texture && !str_is(name, texture->property.name))
        return texture->property.array;
    return uniform ? &uniform->property : texture ? &texture->property : NULL;
}

static void refuse(Part *part, Symbol *uniform, const char *why)
{
    uniform->faults = diags_create(part->arena, NULL);
    diag_error(uniform->faults, uniform->self.pos, ID_UNIFORM, "'%.*s' %s",
               STR_ARG(uniform->self.name), why);
}

/* With the prefix, it is the resource even where the code declares a variable of its name. */
Symbol *uniform_symbol(Part *part, const Resources *resources, Str name)
{
    size_t prefix = str_starts_with(name, UNIFORM_PREFIX) ? strlen(UNIFORM_PREFIX) : 0;
    const Property *property =
        uniform_property(resources, (Str){name.ptr + prefix, name.len - prefix});
    if (!property)
        return NULL;
    Field self = {str_from(property->name), .pos = property->pos};
    type_builtin(LANGUAGE_GLSL, str_from(property->type->spelling[LANGUAGE_GLSL]), &self.type);
    if (property->count)
        self.type = type_array(part->arena, self.type, property->count);
    Symbol *symbol = symbol_create(&part->globals, SYMBOL_UNIFORM, self);
    if (property->type->storage) {
        symbol->self.type = storage_type(part, property);
        table_add(&part->globals, symbol); /* so that every use has the same struct */
        if (property->type->storage == STORAGE_BUFFER && !property->outline)
            refuse(part, symbol, "needs a declaration in the code, or an 'element'");
    }
    return symbol;
}

Symbol *switch_symbol(Part *part, Str name)
{
    return symbol_create(&part->globals, SYMBOL_SWITCH,
                         (Field){name, .type = type_vector(SCALAR_BOOL, 1)});
}

const ValueType *uniform_stored_type(Type type)
{
    if (type.kind == TYPE_BUFFER)
        return type_named(type.object->shape == SHAPE_BYTES ? "byte_buffer" : "buffer");
    if (type.kind == TYPE_TEXTURE || type.kind == TYPE_IMAGE) {
        const ValueType *floats = type_spelt(LANGUAGE_GLSL, str_from(type.object->glsl));
        /* Those of ints and of uints follow it in the table. */
        return type.kind == TYPE_IMAGE || type_is_shadow(floats) ? floats : floats + type.scalar;
    }
    if (type_is_grid(type))
        return type_shaped(SCALAR_FLOAT, type.rows, type.columns);
    return type_is_number(type) ? type_shaped(type.scalar, (int)type_size(type), 1) : NULL;
}

bool uniform_is_one_property(Type type)
{
    if (type.kind != TYPE_ARRAY)
        return uniform_stored_type(type) &&
               (type.kind != TYPE_MATRIX || type_is_grid(type) || type_is_single(type));
    if (type.element->kind == TYPE_TEXTURE)
        return type.count && type.count <= TEXTURE_ARRAY_LIMIT;
    return type.count && type.count <= PROPERTY_MAX_COUNT && type_is_number(*type.element) &&
           uniform_is_one_property(*type.element);
}

typedef struct {
    Arena *arena;
    Pos pos;
    Fields properties;
    Buf list; /* that reads them all, in the order of the uniform's scalars */
    bool failed;
} Flattener;

/* Under arrays, this is element `index` of `count`; else `count` is 0. */
static void flatten(Flattener *flattener, Type type, const char *name, uint32_t index,
                    uint32_t count)
{
    Arena *arena = flattener->arena;
    if (type.kind == TYPE_ARRAY) {
        uint64_t total = (uint64_t)(count ? count : 1) * type.count;
        flattener->failed |= !total || total > PROPERTY_MAX_COUNT;
        for (uint32_t i = 0; i < type.count && !flattener->failed; i++)
            flatten(flattener, *type.element, name, index * type.count + i, (uint32_t)total);
    } else if (type.kind == TYPE_STRUCT) {
        VEC_EACH (member, type.structure->fields) {
            bool is_base = type.structure->has_base && member == type.structure->fields.items;
            flatten(flattener, member->type,
                    is_base ? name : text_format(arena, "%s_%.*s", name, STR_ARG(member->name)),
                    index, count);
        }
    } else if (type.kind == TYPE_SAMPLER) {
        buf_add_text(&flattener->list, "0, ");
    } else {
        flattener->failed |=
            !uniform_stored_type(type) || type_is_storage(type) || (count && !type_is_number(type));
        if (type.kind == TYPE_MATRIX && !type_is_grid(type))
            type = type_vector(type.scalar, (int)type_size(type));
        if (!index)
            VEC_PUSH(arena, flattener->properties,
                     (Field){str_from(name), .pos = flattener->pos,
                             .type = count ? type_array(arena, type, count) : type});
        buf_format(&flattener->list, count ? UNIFORM_PREFIX "%s[%u], " : UNIFORM_PREFIX "%s, ",
                   name, index);
    }
}

static Flattener flattened(Arena *arena, const Field *uniform)
{
    Flattener flattener = {arena, uniform->pos, .list = {.arena = arena}};
    flatten(&flattener, uniform->type, str_dup(arena, uniform->name), 0, 0);
    if (flattener.failed)
        flattener.properties.count = 0;
    return flattener;
}

Fields uniform_properties(Arena *arena, const Field *uniform)
{
    return flattened(arena, uniform).properties;
}

/* False when one of its properties is not laid out. */
static bool fill_from_properties(Part *part, const Resources *resources, Symbol *uniform,
                                 const Flattener *flattener)
{
    VEC_EACH (property, flattener->properties)
        if (!uniform_property(resources, property->name))
            return false;
    const char *list = text_format(part->arena, "{%s}", flattener->list.ptr);
    if (type_is_number(uniform->self.type)) /* the property is converted, as any other is */
        list = str_dup(part->arena, (Str){list + 1, strlen(list) - strlen("{, }")});
    Tokens tokens = tokens_from_text(part->arena, str_from(list), uniform->self.pos);
    uniform->kind = SYMBOL_STATIC;
    uniform->state = SYMBOL_UNCHECKED;
    uniform->self.qualifiers &= ~(unsigned)IS_CONST;
    uniform->source = SPAN_OF(tokens);
    return true;
}

static void settle(Part *part, const Resources *resources, Symbol *uniform, const char *absent)
{
    const Field *self = &uniform->self;
    Type element = type_innermost(self->type);
    bool is_resource = uniform_property(resources, self->name) != NULL;
    if (!is_resource && part_find(part->outer, self->name, 1 << SYMBOL_STATIC)) {
        table_forget(uniform->table, self->name);
        return;
    }
    if (uniform_is_one_property(self->type) &&
        !(type_is_grid(element) && element.scalar != SCALAR_FLOAT)) {
        const char *fault = NULL;
        if (element.kind == TYPE_BUFFER)
            storage_element(part->arena, element, &fault);
        if (fault || !is_resource)
            refuse(part, uniform, fault ? fault : absent);
        return;
    }
    Flattener flattener = flattened(part->arena, self);
    if (!flattener.properties.count && self->type.kind == TYPE_ARRAY)
        refuse(part, uniform,
               "is an array that cannot be a uniform: it needs a constant size, of at most 4096 "
               "numbers or structs of them, or in one dimension 64 textures");
    else if (!flattener.properties.count)
        refuse(part, uniform,
               text_format(part->arena,
                           "is a uniform of type '%s', which is unsupported: use scalars, vectors, "
                           "matrices, arrays and structs of them, textures with their samplers, "
                           "images and buffers",
                           type_text(part->arena, self->type)));
    else if (!fill_from_properties(part, resources, uniform, &flattener))
        refuse(part, uniform, absent);
}

void uniforms_settle(Part *part, const Resources *resources, bool of_engine)
{
    const char *absent =
        of_engine ? "is declared only for some materials, so no block holds it; declare it outside "
                    "the #if"
                  : "is declared under too rare a mix of keywords to be laid out; declare it "
                    "outside the #if";
    VEC_EACH (symbol, part->all)
        if ((*symbol)->kind == SYMBOL_UNIFORM && !(*symbol)->faults)
            settle(part, resources, *symbol, absent);
}

const char *value_converted(Arena *arena, Language language, const char *expression,
                            const ValueType *from, const ValueType *to)
{
    Buf padding = {.arena = arena};
    for (int i = from->rows; from->rows > 1 && i < to->rows; i++)
        buf_format(&padding, ", %d", i == 3);
    if (from->scalar == to->scalar && from->rows == to->rows)
        return expression;
    return text_format(arena, "%s(%s%s)", to->spelling[language], expression,
                       buf_str(&padding).ptr);
}
