/* The macros that generator/shaders/compute.hlsl and compute.glsl need for a compute function. */
#include "generator/glue.h"

static const struct {
    const char *semantic, *type, *variable;
} THREAD_VALUES[] = {
    {"SV_DispatchThreadID", "uvec3", "mg_thread"},
    {"SV_GroupID", "uvec3", "mg_group"},
    {"SV_GroupThreadID", "uvec3", "mg_thread_in_group"},
    {"SV_GroupIndex", "uint", "mg_index_in_group"},
};

static void pass_input(Glue *glue, const Leaf *leaf, Buf *body)
{
    for (size_t i = 0; i < COUNT_OF(THREAD_VALUES) && !(leaf->qualifiers & IS_OUT); i++) {
        if (leaf_has_semantic(leaf, THREAD_VALUES[i].semantic, 0)) {
            buf_format(body, "%s = %s;", leaf->path,
                       glue_convert(glue, THREAD_VALUES[i].variable,
                                    type_named(THREAD_VALUES[i].type), leaf->type));
            return;
        }
    }
    diag_error(
        glue->diags, leaf->field->pos, ID_SIGNATURE,
        "a compute function takes only SV_DispatchThreadID, SV_GroupID, SV_GroupThreadID and "
        "SV_GroupIndex, and '%.*s' is none of them",
        STR_ARG(leaf->field->name));
}

bool declares_group_size(const Symbol *symbol)
{
    VEC_EACH (token, symbol->foreign)
        if (symbol->kind == SYMBOL_OTHER && str_starts_with(token->text, "local_size_"))
            return true;
    return false;
}

/* GLSL's own declaration of it goes to the compiler as it is. */
static void define_group_size(Glue *glue, const Symbol *function)
{
    const uint32_t *size = function->group_size;
    VEC_EACH (symbol, glue->unit->part->all)
        if (declares_group_size(*symbol))
            return;
    const char *fault = group_size_fault(glue->arena, size);
    if (!size[0])
        diag_error(glue->diags, function->self.pos, ID_SIGNATURE,
                   "a compute function needs the size of its group, as in '%s'",
                   symbol_is_foreign(function) ? "layout(local_size_x = 64) in;"
                                               : "[numthreads(64, 1, 1)]");
    else if (fault)
        diag_error(glue->diags, function->self.pos, ID_LIMIT, "'%.*s' %s",
                   STR_ARG(function->self.name), fault);
    glue_define(glue, function->self.pos, "MG_GROUP_SIZE",
                text_format(glue->arena, "local_size_x = %u, local_size_y = %u, local_size_z = %u",
                            size[0], size[1], size[2]));
}

void glue_compute(Glue *glue)
{
    const Symbol *function =
        glue_function(glue, glue->unit->program->entries[STAGE_COMPUTE], "compute");
    if (!function)
        return;
    if (function->self.type.kind != TYPE_VOID)
        diag_error(glue->diags, function->self.pos, ID_SIGNATURE,
                   "a compute function returns nothing; write its results to a buffer or an image");
    Buf body = {.arena = glue->arena};
    Names arguments = {0};
    VEC_EACH (parameter, function->parameters) {
        const Field *field = &(*parameter)->self;
        const char *name = text_format(glue->arena, "mg_argument%zu", arguments.count);
        VEC_PUSH(glue->arena, arguments, name);
        buf_format(&body, "%s %s;", glue_type(glue, field->type), name);
        Leaves leaves = glue_leaves(glue, field, name);
        VEC_EACH (leaf, leaves)
            pass_input(glue, leaf, &body);
    }
    buf_format(&body, "%.*s(%s);", STR_ARG(function->self.name),
               names_join(glue->arena, &arguments, ", "));
    glue_define(glue, function->self.pos, "MG_RUN_COMPUTE", body.ptr);
    define_group_size(glue, function);
}
