/* The macros through which generator/shaders/mesh.hlsl and pass.hlsl call the engine's own code. */
#include "generator/engine_code.h"
#include "generator/glue.h"

static Attribute attribute_for(Glue *glue, const Leaf *leaf, size_t number)
{
    const Field *field = leaf->field;
    const char *name = str_dup(glue->arena, field->name);
    bool has_parts = field->type.kind != TYPE_SCALAR && field->type.kind != TYPE_VECTOR;
    ScalarKind scalar = leaf->type->scalar == SCALAR_BOOL ? SCALAR_UINT : leaf->type->scalar;
    Attribute attribute = {has_parts ? text_format(glue->arena, "%s%d", name, leaf->part) : name,
                           "ATTRIBUTE",
                           (unsigned)number,
                           type_shaped(scalar, leaf->type->rows, 1)->name,
                           name,
                           leaf->part};
    Str stem = field->semantic;
    if (stem.len) {
        attribute.semantic_index = semantic_cut_index(&stem) + (unsigned)leaf->part;
        attribute.semantic = str_dup(glue->arena, stem);
    }
    return attribute;
}

static bool name_is_taken(Arena *arena, const Resources *interface, const char *name)
{
    const Block *block;
    Str own = str_from(text_format(arena, "mg_%s", name));
    bool taken = resources_uniform(interface, own, &block) || resources_texture(interface, own) ||
                 str_starts_with(own, "mg_varying") || strstr(own.ptr, "__");
    for (unsigned i = 0; i < resources_attribute_count(interface); i++)
        taken |= text_equal(resources_attribute(interface, i)->name, name);
    return taken;
}

static void declare_attribute(Glue *glue, const Leaf *leaf, Resources *interface)
{
    Attribute attribute = attribute_for(glue, leaf, interface->attributes.count);
    Pos pos = leaf->field->pos;
    if (text_equal_fold(str_dup(glue->arena, (Str){attribute.semantic, 2}), "SV") &&
        attribute.semantic[2] == '_')
        diag_error(glue->diags, pos, ID_UNSUPPORTED, "a vertex has no '%s'", attribute.semantic);
    else if (name_is_taken(glue->arena, interface, attribute.name))
        diag_error(glue->diags, pos, ID_RESERVED_NAME,
                   "a new attribute cannot be called '%s', as 'mg_%s' is taken or reserved",
                   attribute.name, attribute.name);
    else if (resources_attribute_count(interface) == ATTRIBUTE_LIMIT)
        diag_error(glue->diags, pos, ID_LIMIT,
                   "with '%s' the project passes the limit of %d attributes of its own",
                   attribute.name, ATTRIBUTE_LIMIT - ATTRIBUTE_COUNT);
    else
        VEC_PUSH(glue->arena, interface->attributes, attribute);
}

void glue_declare_attributes(Glue *glue, const Symbol *function, Resources *interface)
{
    size_t errors = glue->diags->errors;
    VEC_EACH (parameter, function->parameters) {
        if (!((*parameter)->self.qualifiers & IS_IN))
            continue;
        Leaves leaves = glue_leaves(glue, &(*parameter)->self, "");
        VEC_EACH (leaf, leaves)
            if (errors == glue->diags->errors && leaf_attribute(interface, leaf) < 0 &&
                !leaf_has_semantic(leaf, "SV_VertexID SV_InstanceID", 0))
                declare_attribute(glue, leaf, interface);
    }
}

static void define_project_vertex(Glue *glue, const Symbol *function)
{
    Buf before = {.arena = glue->arena}, arguments = before, after = before, unused = before;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Field *field = &function->parameters.items[i]->self;
        const char *name = text_format(glue->arena, "mg_argument%zu", i);
        buf_format(&before, "%s %s;", glue_type(glue, field->type), name);
        buf_format(&arguments, "%s%s", i ? ", " : "", name);
        glue_attributes(glue, field, name, &before, field->qualifiers & IS_OUT ? &after : &unused);
    }
    glue_define(glue, function->self.pos, "MG_PROJECT_VERTEX(mg_function)",
                text_format(glue->arena, "%s mg_function(%s); %s", buf_str(&before).ptr,
                            buf_str(&arguments).ptr, buf_str(&after).ptr));
}

void glue_mesh(Glue *glue, const Symbol *project_vertex)
{
    const Resources *interface = glue->code->generator->interface;
    Buf list = {.arena = glue->arena};
    for (unsigned i = ATTRIBUTE_COUNT; i < resources_attribute_count(interface); i++)
        buf_format(&list, " X(%u, OWN, %s, mg_attribute%u)", i,
                   type_named(resources_attribute(interface, i)->type)->spelling[LANGUAGE_HLSL], i);
    glue_define(glue, (Pos){0}, "MG_OWN_ATTRIBUTES(X)", buf_str(&list).ptr);
    if (project_vertex)
        define_project_vertex(glue, project_vertex);
}

static const Symbol *pass_function(const Glue *glue, const char *name)
{
    const Symbol *function =
        table_find(&glue->template->globals, str_from(name), WANT_FUNCTION, SIZE_MAX);
    if (function && function->faults)
        diags_append(glue->diags, function->faults);
    return function;
}

void glue_pass(Glue *glue, const Source *source, unsigned target_count)
{
    size_t errors = glue->diags->errors;
    const Symbol *vertex = pass_function(glue, PASS_VERTEX_FUNCTION),
                 *fragment = pass_function(glue, PASS_FRAGMENT_FUNCTION);
    if (!fragment)
        diag_error(glue->diags, (Pos){source, 0}, ID_MISSING_FUNCTION,
                   "a pass's source must define '" PASS_FRAGMENT_FUNCTION "'");
    if (!fragment || errors != glue->diags->errors)
        return;
    memset(glue->targets, 0, sizeof glue->targets);
    unsigned written = glue_stages(glue, vertex, fragment, "MG_PASS");
    if (written > target_count)
        diag_error(glue->diags, fragment->self.pos, ID_SIGNATURE,
                   "this writes %u render targets, and the pass's 'outputs' name %u", written,
                   target_count);
}
