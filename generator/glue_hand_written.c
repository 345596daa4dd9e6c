/* The macros that generator/shaders/hand_written.hlsl needs. The user's two functions are called
 * like any others, so attributes and varyings get matgen's locations whatever their order. */
#include "generator/glue.h"

typedef struct {
    Leaf leaf;
    const char *link;
} Varying;

typedef struct {
    Glue *glue;
    VEC(Varying) varyings;
} Stages;

/* A call of `function` with a local variable for each parameter and for the result. */
typedef struct {
    Buf locals, call;
    Leaves outputs;
} Call;

static const char *parameter_name(Glue *glue, size_t index)
{
    return text_format(glue->arena, "mg_argument%zu", index);
}

static void add_outputs(Glue *glue, Call *call, const Field *field, const char *path)
{
    Leaves leaves = glue_leaves(glue, field, path);
    VEC_EACH (leaf, leaves)
        VEC_PUSH(glue->arena, call->outputs, *leaf);
}

static Call plan_call(Glue *glue, const Decl *function)
{
    Call call = {.locals = {.arena = glue->arena}, .call = {.arena = glue->arena}};
    if (!str_is(function->self.type, "void")) {
        buf_format(&call.call, "%.*s mg_result = ", STR_ARG(function->self.type));
        add_outputs(glue, &call, &function->self, "mg_result");
    }
    buf_format(&call.call, "%.*s(", STR_ARG(function->self.name));
    for (size_t i = 0; i < function->fields.count; i++) {
        const Field *field = &function->fields.items[i];
        const char *name = parameter_name(glue, i);
        buf_format(&call.locals, "%.*s %s%s;", STR_ARG(field->type), name,
                   field->count ? text_format(glue->arena, "[%u]", field->count) : "");
        buf_format(&call.call, "%s%s", i ? ", " : "", name);
        if (field->out)
            add_outputs(glue, &call, field, name);
    }
    buf_add_text(&call.call, ");");
    return call;
}

static bool is_position(const Leaf *leaf)
{
    if (leaf->field->semantic.len)
        return leaf_has_semantic(leaf, "SV_Position POSITION VPOS", 0);
    return str_in(leaf->field->name, "position pos vertex") || text_equal(leaf->path, "mg_result");
}

static void define_vertex(Stages *stages, const Decl *function)
{
    Glue *glue = stages->glue;
    Call call = plan_call(glue, function);
    Buf body = call.locals, unused = {.arena = glue->arena};
    for (size_t i = 0; i < function->fields.count; i++)
        if (function->fields.items[i].in)
            glue_attributes(glue, &function->fields.items[i], parameter_name(glue, i), &body,
                            &unused);
    buf_add_text(&body, call.call.ptr);
    bool has_position = false;
    VEC_EACH (leaf, call.outputs) {
        if (is_position(leaf) && !has_position) {
            has_position = true;
            buf_format(&body, "mg_clip_position = %s;",
                       glue_convert(glue, leaf->path, leaf->type, type_named("vec4")));
        } else {
            Varying varying = {*leaf, glue_link(glue, leaf)};
            buf_format(&body, "%s = %s;", varying.link, leaf->path);
            VEC_PUSH(glue->arena, stages->varyings, varying);
        }
    }
    if (!has_position)
        diag_error(glue->diags, function->self.pos, ID_SIGNATURE,
                   "the vertex function gives no clip position: mark it ': SV_POSITION', or call "
                   "it 'position'");
    glue_define(glue, function->self.pos, "MG_RUN_VERTEX", body.ptr);
}

/* By semantic, or where there is none by name. The same member of one struct always matches. */
static const Varying *find_varying(const Stages *stages, const Leaf *wanted)
{
    enum { MAX_INDEX = 32 };
    const Field *field = wanted->field;
    Str stem = field->semantic;
    while (stem.len && char_is_digit(stem.ptr[stem.len - 1]))
        stem.len--;
    const char *semantic = str_dup(stages->glue->arena, stem);
    unsigned index = 0;
    while (index < MAX_INDEX && !leaf_has_semantic(wanted, semantic, index))
        index++;
    VEC_EACH (varying, stages->varyings)
        if (varying->leaf.field == field && varying->leaf.part == wanted->part)
            return varying;
    VEC_EACH (varying, stages->varyings)
        if (stem.len ? leaf_has_semantic(&varying->leaf, semantic, index)
                     : str_equal(varying->leaf.field->name, field->name) &&
                           varying->leaf.part == wanted->part)
            return varying;
    return NULL;
}

static const char *fragment_input(Stages *stages, const Leaf *leaf)
{
    Glue *glue = stages->glue;
    const Varying *varying = find_varying(stages, leaf);
    if (leaf_has_semantic(leaf, "VFACE", 0))
        return glue_convert(glue, "(mg_front_facing ? 1.0 : -1.0)", type_named("float"),
                            leaf->type);
    if (leaf_has_semantic(leaf, "SV_IsFrontFace", 0))
        return glue_convert(glue, "mg_front_facing", type_named("bool"), leaf->type);
    if (varying)
        return glue_convert(glue, varying->link, varying->leaf.type, leaf->type);
    if (is_position(leaf))
        return glue_convert(glue, "mg_frag_coord", type_named("vec4"), leaf->type);
    diag_warning(glue->diags, leaf->field->pos, ID_ATTRIBUTE,
                 "the vertex function does not give '%.*s', so it is zero",
                 STR_ARG(leaf->field->name));
    return glue_convert(glue, "0", type_named("int"), leaf->type);
}

static unsigned define_fragment(Stages *stages, const Decl *function)
{
    Glue *glue = stages->glue;
    Call call = plan_call(glue, function);
    Buf body = call.locals;
    for (size_t i = 0; i < function->fields.count; i++) {
        Leaves leaves = glue_leaves(glue, &function->fields.items[i], parameter_name(glue, i));
        VEC_EACH (leaf, leaves)
            if (function->fields.items[i].in)
                buf_format(&body, "%s = %s;", leaf->path, fragment_input(stages, leaf));
    }
    buf_add_text(&body, call.call.ptr);
    unsigned targets = 0;
    VEC_EACH (leaf, call.outputs) {
        unsigned target = leaf->field->semantic.len ? 0 : targets;
        while (leaf->field->semantic.len && target < PASS_MAX_OUTPUTS &&
               !leaf_has_semantic(leaf, "SV_Target COLOR", target))
            target++;
        if (leaf_has_semantic(leaf, "SV_Depth DEPTH", 0)) {
            glue_define(glue, leaf->field->pos, "MG_WRITES_DEPTH", "1");
            buf_format(&body, "mg_frag_depth = %s;",
                       glue_convert(glue, leaf->path, leaf->type, type_named("float")));
        } else if (target < PASS_MAX_OUTPUTS) {
            buf_format(&body, "mg_target%u = %s;", target,
                       glue_convert(glue, leaf->path, leaf->type, type_named("vec4")));
            targets = target < targets ? targets : target + 1;
        } else {
            diag_error(glue->diags, leaf->field->pos, ID_UNSUPPORTED,
                       "a fragment function can write SV_Target0 to SV_Target7 and SV_Depth");
        }
    }
    glue_define(glue, function->self.pos, "MG_RUN_FRAGMENT", body.ptr);
    return targets;
}

unsigned glue_hand_written(Glue *glue)
{
    Stages stages = {.glue = glue};
    const Decl *vertex = glue_function(glue, glue->unit->program->entries[STAGE_VERTEX], "vertex");
    const Decl *fragment =
        glue_function(glue, glue->unit->program->entries[STAGE_FRAGMENT], "fragment");
    if (!vertex || !fragment)
        return 0;
    define_vertex(&stages, vertex);
    return define_fragment(&stages, fragment);
}
