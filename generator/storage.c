#include "generator/storage.h"

typedef struct {
    Arena *arena;
    size_t members;
    const char *fault;
} Outliner;

static Outline outline_of(Outliner *outliner, const Field *field, bool may_be_unsized)
{
    Outline outline = {.name = str_dup(outliner->arena, field->name)};
    Type type = field->type;
    for (bool outermost = true; type.kind == TYPE_ARRAY; type = *type.element, outermost = false) {
        if (!type.count && !(may_be_unsized && outermost && type.element->kind != TYPE_ARRAY))
            outliner->fault = "holds an array without a size, which only its last member may be";
        outline.count = type.count ? (outline.count ? outline.count : 1) * type.count : UNSIZED;
    }
    if (++outliner->members > ELEMENT_MAX_MEMBERS) {
        outliner->fault = "has more than the limit of 1024 members";
    } else if (type.kind == TYPE_STRUCT && type.structure->fields.count) {
        VEC_EACH (member, type.structure->fields) {
            bool is_last =
                member + 1 == type.structure->fields.items + type.structure->fields.count;
            Outline inner = outline_of(outliner, member, may_be_unsized && is_last);
            VEC_PUSH(outliner->arena, outline.members, inner);
        }
    } else if (!type_is_number(type) || type.precision == PRECISION_DOUBLE) {
        outliner->fault = text_format(outliner->arena,
                                      "holds a %s; a buffer holds 32-bit numbers, and arrays and "
                                      "structs of them",
                                      type_text(outliner->arena, type));
    } else if (!type_is_grid(type)) {
        outline.type = type_shaped(type.scalar, (int)type_size(type), 1);
    } else if (field->qualifiers & IS_ROW_MAJOR) {
        outliner->fault = "holds a row_major matrix; store it by column, or as its rows";
    } else if (type.scalar == SCALAR_FLOAT) {
        outline.type = type_shaped(SCALAR_FLOAT, type.rows, type.columns);
    } else {
        outline.type = type_shaped(type.scalar, type.rows, 1);
        outline.count = (outline.count ? outline.count : 1) * type.columns;
    }
    return outline;
}

const Element *storage_element(Arena *arena, Type buffer, const char **fault)
{
    const ObjectType *object = buffer.object;
    Outliner outliner = {.arena = arena};
    Outline outline =
        outline_of(&outliner, &(Field){str_from(""), .type = *object->element}, object->is_single);
    const Element *element =
        outliner.fault ? NULL
                       : element_create(arena, &outline, object->packing, !object->is_single);
    *fault = outliner.fault || element ? outliner.fault : "has an element of more than 2 GB";
    return element;
}

static Type type_of(Part *part, const Outline *outline, const char *name, Pos pos)
{
    Type type;
    if (outline->type) {
        type_builtin(LANGUAGE_GLSL, str_from(outline->type->spelling[LANGUAGE_GLSL]), &type);
    } else {
        Struct *structure = NEW(part->arena, Struct);
        *structure = (Struct){str_from(text_format(part->arena, "%sElement", name)), pos,
                              .table = table_create(&part->globals)};
        VEC_EACH (member, outline->members) {
            Type inner = type_of(part, member, member->name, pos);
            VEC_PUSH(part->arena, structure->fields,
                     (Field){str_from(member->name), .pos = pos, .type = inner});
            structure->size += type_size(inner);
            if (type_depth(inner) >= structure->depth)
                structure->depth = type_depth(inner) + 1;
        }
        type = (Type){TYPE_STRUCT, .structure = structure};
    }
    return outline->count ? type_array(part->arena, type, outline->count) : type;
}

Type storage_type(Part *part, const Property *property)
{
    const char *spelling = property->type->spelling[LANGUAGE_HLSL];
    bool is_buffer = property->type->storage == STORAGE_BUFFER;
    Type type;
    type_builtin(LANGUAGE_HLSL,
                 str_from(text_format(part->arena, "%s%s",
                                      is_buffer && property->writable ? "RW" : "", spelling)),
                 &type);
    ObjectType *object = type_own_object(part->arena, &type);
    object->writable = property->writable;
    object->format = property->format;
    if (property->format) {
        type.scalar = property->format->scalar;
        type.columns = property->format->channels;
    } else if (property->outline) {
        Type element = type_of(part, property->outline, property->name, property->pos);
        object->element = arena_copy(part->arena, &element, sizeof element);
    }
    return type;
}

Property storage_counter(Arena *arena, const char *buffer, Pos pos)
{
    Outline word = {.type = type_named("uint")};
    return (Property){.name = text_format(arena, "%s_counter", buffer),
                      .pos = pos,
                      .type = type_named("buffer"),
                      .writable = true,
                      .element = element_create(arena, &word, PACKING_TIGHT, true),
                      .outline = arena_copy(arena, &word, sizeof word)};
}
