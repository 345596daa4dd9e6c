#include "generator/glue.h"

#include "generator/features.h"
#include "generator/uniforms.h"

enum { MAX_LEAVES = 1024 };

void glue_define(Glue *glue, Pos pos, const char *name, const char *body)
{
    Tokens line = tokens_from_text(
        glue->arena, str_from(text_format(glue->arena, "#define %s %s", name, body)), pos);
    VEC_EACH (token, line)
        token->users = true;
    tokens_append(glue->arena, &glue->macros, SPAN_OF(line));
}

const Symbol *glue_function(Glue *glue, NameRef name, const char *role)
{
    const Symbol *function = part_find(glue->unit->part, str_from(name.name), WANT_FUNCTION);
    if (function)
        return function;
    Names known = {0};
    VEC_EACH (symbol, glue->unit->part->globals.all)
        if ((*symbol)->kind == SYMBOL_FUNCTION)
            VEC_PUSH(glue->arena, known, str_dup(glue->arena, (*symbol)->self.name));
    diag_error(glue->diags, name.pos, ID_MISSING_FUNCTION, "the code defines no %s function '%s'%s",
               role, name.name, names_suggest(glue->arena, &known, name.name));
    return NULL;
}

const char *glue_type(Glue *glue, Type type)
{
    const char *name = text_format(glue->arena, "mg_type%zu", glue->template->all.count);
    symbol_declare(&glue->template->globals, SYMBOL_TYPE, (Field){str_from(name), .type = type});
    return name;
}

/* `leaf` has the path and the field that the value of `type` is at. */
static void add_leaves(Glue *glue, Type type, Leaf *leaf, Leaves *leaves)
{
    if (type.kind < TYPE_SCALAR || type.kind > TYPE_STRUCT || leaves->count > MAX_LEAVES ||
        (type.kind == TYPE_ARRAY && (!type.count || type.count > MAX_LEAVES))) {
        diag_error(glue->diags, leaf->field->pos, ID_UNSUPPORTED,
                   "'%.*s' of type '%s' cannot pass between stages", STR_ARG(leaf->field->name),
                   type_text(glue->arena, leaf->field->type));
        return;
    }
    features_check(glue->code, glue->diags, leaf->field);
    if (type.kind == TYPE_SCALAR || type.kind == TYPE_VECTOR) {
        leaf->type = uniform_stored_type(type);
        VEC_PUSH(glue->arena, *leaves, *leaf);
        leaf->part++;
        return;
    }
    const char *path = leaf->path;
    size_t errors = glue->diags->errors;
    for (size_t i = 0; i < type_part_count(type) && errors == glue->diags->errors; i++) {
        if (type.kind == TYPE_STRUCT) {
            const Field *member = &type.structure->fields.items[i];
            Leaf inner = {text_format(glue->arena, "%s.%.*s", path, STR_ARG(member->name)),
                          .field = member, .qualifiers = leaf->qualifiers | member->qualifiers};
            add_leaves(glue, member->type, &inner, leaves);
        } else {
            leaf->path = text_format(glue->arena, "%s[%zu]", path, i);
            add_leaves(glue, type_part(type, i), leaf, leaves);
        }
    }
}

Leaves glue_leaves(Glue *glue, const Field *field, const char *path)
{
    Leaves leaves = {0};
    add_leaves(glue, field->type, &(Leaf){path, .field = field, .qualifiers = field->qualifiers},
               &leaves);
    return leaves;
}

const char *glue_zero(Glue *glue, const Field *field, const char *path)
{
    return text_format(glue->arena, "%s = (%s)0;", path, glue_type(glue, field->type));
}

const char *glue_convert(Glue *glue, const char *expression, const ValueType *from,
                         const ValueType *to)
{
    return value_converted(glue->arena, LANGUAGE_HLSL, expression, from, to);
}

Link *glue_link(Glue *glue, const Leaf *leaf)
{
    int location = LINK_FIRST_FREE + (int)glue->links.count;
    if (location == LINK_LIMIT)
        diag_error(glue->diags, leaf->field->pos, ID_LIMIT,
                   "more than the limit of %d values pass between the stages",
                   LINK_LIMIT - LINK_FIRST_FREE);
    Link *link = NEW(glue->arena, Link);
    *link = (Link){text_format(glue->arena, "mg_link%d", location), leaf->type, leaf->qualifiers};
    if (leaf->type->scalar == SCALAR_BOOL)
        link->type = type_shaped(SCALAR_UINT, leaf->type->rows, 1);
    VEC_PUSH(glue->arena, glue->links, link);
    return link;
}

static const char *interpolation_of(Glue *glue, const Link *link)
{
    unsigned qualifiers = link->qualifiers;
    if (qualifiers & IS_FLAT || link->type->scalar != SCALAR_FLOAT)
        return "MG_FLAT";
    return text_format(glue->arena, "%s %s",
                       qualifiers & IS_NOPERSPECTIVE ? "noperspective" : "MG_SMOOTH",
                       qualifiers & IS_SAMPLE     ? "sample"
                       : qualifiers & IS_CENTROID ? "centroid"
                                                  : "");
}

void glue_interface(Glue *glue, unsigned target_count, size_t first_of_pass)
{
    Buf links = {.arena = glue->arena}, targets = links, integers = links;
    size_t of_material = 0;
    for (size_t i = 0; i < glue->links.count; i++) {
        const Link *link = glue->links.items[i];
        buf_format(&links, " X(%zu, %s, %s, %s)", LINK_FIRST_FREE + i, interpolation_of(glue, link),
                   link->type->spelling[LANGUAGE_HLSL], link->name);
        of_material = i < first_of_pass ? links.len : of_material;
    }
    for (unsigned i = 0; i < target_count; i++) {
        const char *type = glue->targets[i] ? glue->targets[i]->spelling[LANGUAGE_HLSL] : NULL;
        buf_format(&targets, " X(%u, %s, mg_%starget%u)", i, type ? type : "float4",
                   type ? "integer_" : "", i);
        if (type)
            buf_format(&integers, " X(%s, mg_integer_target%u)", type, i);
    }
    glue_define(glue, (Pos){0}, "MG_USER_LINKS(X)", buf_str(&links).ptr);
    glue_define(glue, (Pos){0}, "MG_PASS_LINKS(X)", buf_str(&links).ptr + of_material);
    glue_define(glue, (Pos){0}, "MG_TARGETS(X)", buf_str(&targets).ptr);
    glue_define(glue, (Pos){0}, "MG_INTEGER_TARGETS(X)", buf_str(&integers).ptr);
    glue_define(glue, (Pos){0}, "MG_TARGET_COUNT", text_format(glue->arena, "%u", target_count));
}

const char *glue_facing(Glue *glue, const Leaf *leaf, bool as_vface)
{
    if (as_vface || leaf_has_semantic(leaf, "VFACE", 0))
        return glue_convert(glue, "(mg_front_facing ? 1.0 : -1.0)", type_named("float"),
                            leaf->type);
    if (leaf_has_semantic(leaf, "SV_IsFrontFace", 0))
        return glue_convert(glue, "mg_front_facing", type_named("bool"), leaf->type);
    return NULL;
}

const char *glue_frag_coord(const Glue *glue)
{
    return glue->unit->program->language == LANGUAGE_HLSL ? "mg_pixel_position()" : "mg_frag_coord";
}

unsigned semantic_cut_index(Str *semantic)
{
    unsigned number = 0;
    for (unsigned unit = 1; semantic->len && char_is_digit(semantic->ptr[semantic->len - 1]);
         unit *= 10)
        number += unit * (unsigned)(semantic->ptr[--semantic->len] - '0');
    return number;
}

bool leaf_has_semantic(const Leaf *leaf, const char *names, unsigned index)
{
    char word[64] = {0};
    Str semantic = leaf->field->semantic;
    unsigned number = semantic_cut_index(&semantic);
    if (!semantic.len || semantic.len >= sizeof word)
        return false;
    memcpy(word, semantic.ptr, semantic.len);
    return choice_index(names, word) >= 0 && number + (unsigned)leaf->part == index;
}

int leaf_attribute(const Resources *interface, const Leaf *leaf)
{
    for (unsigned i = 0; i < resources_attribute_count(interface); i++) {
        const Attribute *attribute = resources_attribute(interface, i);
        if (leaf->field->semantic.len
                ? leaf_has_semantic(leaf, attribute->semantic, attribute->semantic_index)
                : str_in(leaf->field->name, attribute->aliases) &&
                      (i < ATTRIBUTE_COUNT || leaf->part == attribute->part))
            return (int)i;
    }
    if (leaf_has_semantic(leaf, "SV_Position", 0))
        return 0;
    return leaf_has_semantic(leaf, "BLENDWEIGHTS", 0) ? ATTRIBUTE_BONE_WEIGHTS : -1;
}

void glue_attributes(Glue *glue, const Field *field, const char *path, Buf *read, Buf *write_back)
{
    const Resources *interface = glue->code->generator->interface;
    buf_add_text(read, glue_zero(glue, field, path));
    Leaves leaves = glue_leaves(glue, field, path);
    VEC_EACH (leaf, leaves) {
        int index = leaf_attribute(interface, leaf);
        bool vertex_id = leaf_has_semantic(leaf, "SV_VertexID", 0);
        if (index >= 0) {
            const Attribute *attribute = resources_attribute(interface, (unsigned)index);
            const ValueType *type = type_named(attribute->type);
            const char *name = index < ATTRIBUTE_COUNT
                                   ? text_format(glue->arena, "mg_%s", attribute->name)
                                   : text_format(glue->arena, "mg_attribute%d", index);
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
