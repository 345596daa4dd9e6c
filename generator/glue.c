#include "generator/glue.h"

enum { MAX_LEAVES = 1024, MAX_STRUCT_DEPTH = 8 };

static Language language_of(const Glue *glue)
{
    return glue->unit->program->language;
}

void glue_define(Glue *glue, Pos pos, const char *name, const char *body)
{
    Tokens line = tokens_from_text(
        glue->arena, str_from(text_format(glue->arena, "#define %s %s", name, body)), pos);
    VEC_EACH (token, line)
        token->users = true;
    tokens_append(glue->arena, &glue->macros, SPAN_OF(line));
}

const Decl *glue_function(Glue *glue, NameRef name, const char *role)
{
    const Decl *function = unit_find(glue->unit, str_from(name.name), DECL_FUNCTION);
    if (function)
        return function;
    Names known = {0};
    VEC_EACH (decl, glue->unit->decls->all)
        if ((*decl)->kind == DECL_FUNCTION)
            VEC_PUSH(glue->arena, known, str_dup(glue->arena, (*decl)->self.name));
    diag_error(glue->diags, name.pos, ID_MISSING_FUNCTION, "the code defines no %s function '%s'%s",
               role, name.name, names_suggest(glue->arena, &known, name.name));
    return NULL;
}

static void add_leaves(Glue *glue, const Field *field, const char *path, int depth, Leaves *leaves)
{
    const ValueType *type = type_spelt(language_of(glue), field->type);
    const Decl *structure = type ? NULL : unit_find(glue->unit, field->type, DECL_STRUCT);
    if ((!structure && (!type || type_is_texture(type))) || field->count > MAX_LEAVES ||
        leaves->count > MAX_LEAVES || depth > MAX_STRUCT_DEPTH) {
        diag_error(glue->diags, field->pos, ID_UNSUPPORTED,
                   "'%.*s' of type '%.*s' cannot pass between stages", STR_ARG(field->name),
                   STR_ARG(field->type));
        return;
    }
    int part = 0;
    for (uint32_t i = 0; i < (field->count ? field->count : 1) && leaves->count <= MAX_LEAVES;
         i++) {
        const char *element = field->count ? text_format(glue->arena, "%s[%u]", path, i) : path;
        if (structure) {
            VEC_EACH (member, structure->fields)
                add_leaves(glue, member,
                           text_format(glue->arena, "%s.%.*s", element, STR_ARG(member->name)),
                           depth + 1, leaves);
        } else if (type->columns == 1) {
            VEC_PUSH(glue->arena, *leaves, (Leaf){element, type, field, part++});
        } else {
            bool by_rows = language_of(glue) == LANGUAGE_HLSL;
            const ValueType *vector =
                type_shaped(type->scalar, by_rows ? type->columns : type->rows, 1);
            for (int k = 0; k < (by_rows ? type->rows : type->columns); k++)
                VEC_PUSH(
                    glue->arena, *leaves,
                    (Leaf){text_format(glue->arena, "%s[%d]", element, k), vector, field, part++});
        }
    }
}

Leaves glue_leaves(Glue *glue, const Field *field, const char *path)
{
    Leaves leaves = {0};
    add_leaves(glue, field, path, 0, &leaves);
    return leaves;
}

const char *glue_zero(Glue *glue, const Field *field, const char *path)
{
    if (language_of(glue) == LANGUAGE_HLSL && !field->count)
        return text_format(glue->arena, "%s = (%.*s)0;", path, STR_ARG(field->type));
    Buf out = {.arena = glue->arena};
    Leaves leaves = glue_leaves(glue, field, path);
    VEC_EACH (leaf, leaves)
        buf_format(&out, "%s = %s;", leaf->path,
                   glue_convert(glue, "0", type_named("int"), leaf->type));
    return buf_str(&out).ptr;
}

const char *glue_convert(Glue *glue, const char *expression, const ValueType *from,
                         const ValueType *to)
{
    const char *spelling = to->spelling[language_of(glue)];
    if (from->rows > to->rows)
        expression = text_format(glue->arena, "(%s).%.*s", expression, to->rows, "xyzw");
    if (from->rows > 1 && from->rows < to->rows) {
        Buf padded = {.arena = glue->arena};
        for (int i = from->rows; i < to->rows; i++)
            buf_format(&padded, ", %d", i == 3);
        return text_format(glue->arena, "%s(%s%s)", spelling, expression, padded.ptr);
    }
    if (from->scalar == to->scalar && from->rows >= to->rows)
        return expression;
    return text_format(glue->arena, language_of(glue) == LANGUAGE_HLSL ? "((%s)(%s))" : "%s(%s)",
                       spelling, expression);
}

const char *glue_link(Glue *glue, const Leaf *leaf)
{
    int location = LINK_FIRST_FREE + glue->link_count++;
    if (location == LINK_LIMIT)
        diag_error(glue->diags, leaf->field->pos, ID_LIMIT,
                   "more than the limit of %d values pass between the stages",
                   LINK_LIMIT - LINK_FIRST_FREE);
    if (leaf->type->scalar == SCALAR_BOOL)
        diag_error(glue->diags, leaf->field->pos, ID_UNSUPPORTED,
                   "a bool cannot pass between stages; make '%.*s' an int",
                   STR_ARG(leaf->field->name));
    const char *name = text_format(glue->arena, "mg_link%d", location);
    bool flat = leaf->field->flat || leaf->type->scalar != SCALAR_FLOAT;
    buf_format(&glue->links, " X(%d, %s, %s, %s)", location, flat ? "MG_FLAT" : "MG_SMOOTH",
               leaf->type->spelling[language_of(glue)], name);
    return name;
}

bool leaf_has_semantic(const Leaf *leaf, const char *names, unsigned index)
{
    char word[32] = {0};
    Str semantic = leaf->field->semantic;
    unsigned number = 0;
    for (unsigned unit = 1; semantic.len && char_is_digit(semantic.ptr[semantic.len - 1]);
         unit *= 10)
        number += unit * (unsigned)(semantic.ptr[--semantic.len] - '0');
    if (!semantic.len || semantic.len >= sizeof word)
        return false;
    memcpy(word, semantic.ptr, semantic.len);
    return choice_index(names, word) >= 0 && number + (unsigned)leaf->part == index;
}

static const Attribute *attribute_of(const Leaf *leaf)
{
    for (const Attribute *attribute = ATTRIBUTES; attribute < ATTRIBUTES + ATTRIBUTE_COUNT;
         attribute++)
        if (leaf->field->semantic.len
                ? leaf_has_semantic(leaf, attribute->semantic, attribute->semantic_index)
                : str_in(leaf->field->name, attribute->aliases))
            return attribute;
    if (leaf_has_semantic(leaf, "SV_Position", 0))
        return &ATTRIBUTES[0];
    return leaf_has_semantic(leaf, "BLENDWEIGHTS", 0) ? &ATTRIBUTES[ATTRIBUTE_COUNT - 1] : NULL;
}

void glue_attributes(Glue *glue, const Field *field, const char *path, Buf *read, Buf *write_back)
{
    buf_add_text(read, glue_zero(glue, field, path));
    Leaves leaves = glue_leaves(glue, field, path);
    VEC_EACH (leaf, leaves) {
        const Attribute *attribute = attribute_of(leaf);
        bool vertex_id = leaf_has_semantic(leaf, "SV_VertexID", 0);
        if (attribute) {
            const ValueType *type = type_named(attribute->type);
            const char *name = text_format(glue->arena, "mg_%s", attribute->name);
            const ValueType *common = type_shaped(
                type->scalar, type->rows < leaf->type->rows ? type->rows : leaf->type->rows, 1);
            buf_format(read, "%s = %s;", leaf->path, glue_convert(glue, name, type, leaf->type));
            buf_format(write_back, "%s.%.*s = %s;", name, common->rows, "xyzw",
                       glue_convert(glue, leaf->path, leaf->type, common));
        } else if (vertex_id || leaf_has_semantic(leaf, "SV_InstanceID", 0)) {
            buf_format(read, "%s = %s;", leaf->path,
                       glue_convert(glue, vertex_id ? "mg_vertex_id" : "mg_instance",
                                    type_named("uint"), leaf->type));
        } else {
            diag_warning(glue->diags, leaf->field->pos, ID_ATTRIBUTE,
                         "no vertex attribute feeds '%.*s', so it is zero",
                         STR_ARG(leaf->field->name));
        }
    }
}
