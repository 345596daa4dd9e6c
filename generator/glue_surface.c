/* The macros that generator/shaders/surface.hlsl needs of a surface program. */
#include "generator/glue.h"

#include "generator/layout.h"

/* Input members that matgen fills in the fragment stage. */
static const struct {
    const char *member, *expression, *type;
} PIXEL_INPUTS[] = {
    {"worldPos", "mg_world_position", "vec3"},
    {"worldNormal", "mg_normal_axis", "vec3"},
    {"worldRefl", "reflect(-mg_view_direction, mg_normal_axis)", "vec3"},
    {"viewDir", "mg_input_view_direction()", "vec3"},
    {"screenPos", "mg_screen_position", "vec4"},
};

static bool is_struct_named(Type type, const char *name)
{
    return type.kind == TYPE_STRUCT && str_is(type.structure->name, name);
}

static const char *pixel_input(Glue *glue, const Leaf *leaf, bool from_vertex_function)
{
    const Field *field = leaf->field;
    for (size_t i = 0; i < COUNT_OF(PIXEL_INPUTS); i++)
        if (str_is(field->name, PIXEL_INPUTS[i].member))
            return glue_convert(glue, PIXEL_INPUTS[i].expression, type_named(PIXEL_INPUTS[i].type),
                                leaf->type);
    bool by_name = !from_vertex_function && !field->semantic.len && str_is(field->name, "facing");
    const char *facing = glue_facing(glue, leaf, by_name);
    if (facing)
        return facing;
    if (leaf_has_semantic(leaf, "SV_Position VPOS", 0))
        return glue_convert(glue, glue_frag_coord(glue), type_named("vec4"), leaf->type);
    return NULL;
}

static const char *vertex_input(Glue *glue, const Leaf *leaf, bool from_vertex_function)
{
    const Field *field = leaf->field;
    int set;
    const char *texture =
        layout_uv_texture(glue->arena, &glue->code->plan->material->properties, field->name, &set);
    if (texture) {
        const char *uv =
            text_format(glue->arena, "mg_transform_uv(mg_texcoord%d, %s_ST)", set, texture);
        return glue_convert(glue, uv, type_named("vec4"), leaf->type);
    }
    if (leaf_has_semantic(leaf, "COLOR", 0) ||
        (!from_vertex_function && !field->semantic.len && str_is(field->name, "color")))
        return glue_convert(glue, "mg_color", type_named("vec4"), leaf->type);
    return from_vertex_function ? leaf->path : NULL;
}

static void define_input(Glue *glue, const Field *input, bool from_vertex_function)
{
    Buf send = {.arena = glue->arena}, receive = {.arena = glue->arena};
    buf_add_text(&receive, glue_zero(glue, input, "mg_input"));
    Leaves leaves = glue_leaves(glue, input, "mg_input");
    VEC_EACH (leaf, leaves) {
        const char *value = pixel_input(glue, leaf, from_vertex_function);
        const char *sent = value ? NULL : vertex_input(glue, leaf, from_vertex_function);
        if (sent) {
            value = glue_link(glue, leaf)->name;
            buf_format(&send, "%s = %s;", value, sent);
        }
        if (value)
            buf_format(&receive, "%s = %s;", leaf->path, value);
    }
    glue_define(glue, input->pos, "MG_INPUT", glue_type(glue, input->type));
    glue_define(glue, input->pos, "MG_SEND_INPUT", buf_str(&send).ptr);
    glue_define(glue, input->pos, "MG_RECEIVE_INPUT", receive.ptr);
}

/* Returns whether the vertex function fills the Input too. */
static bool define_vertex_function(Glue *glue)
{
    const Option *option = program_option(glue->unit->program, "vertex");
    const Symbol *function =
        option ? glue_function(glue, (NameRef){option->value, option->pos}, "vertex") : NULL;
    if (!function)
        return false;
    size_t count = function->parameters.count;
    if (count < 1 || count > 2 ||
        (count == 2 && !(function->parameters.items[1]->self.qualifiers & IS_OUT)))
        return diag_error(
            glue->diags, function->self.pos, ID_SIGNATURE,
            "a vertex function is '%s(inout appdata_full v)', or has 'out Input o' as well",
            option->value);
    const Field *data = &function->parameters.items[0]->self;
    Buf read = {.arena = glue->arena}, write_back = {.arena = glue->arena};
    glue_attributes(glue, data, "mg_data", &read, &write_back);
    glue_define(glue, function->self.pos, "MG_MODIFY_VERTEX",
                text_format(glue->arena, "%s mg_data; %s %s(mg_data%s); %s",
                            glue_type(glue, data->type), read.ptr, option->value,
                            count == 2 ? ", mg_input" : "", buf_str(&write_back).ptr));
    return count == 2;
}

static bool define_output(Glue *glue, const Field *output)
{
    const Program *program = glue->unit->program;
    const char *given = type_text(glue->arena, output->type);
    if (output->type.kind != TYPE_STRUCT)
        return diag_error(glue->diags, output->pos, ID_SIGNATURE, "there is no struct '%s'", given);
    if (program->model && program->model->output &&
        !is_struct_named(output->type, program->model->output))
        return diag_error(glue->diags, output->pos, ID_SIGNATURE,
                          "the lighting model %s shades a %s, not a %s", program->model->name,
                          program->model->output, given);
    const Struct *structure = output->type.structure;
    Names required = names_split(glue->arena, "Albedo Normal Emission Alpha", " ");
    VEC_EACH (name, required)
        if (!struct_field(structure, str_from(*name)))
            return diag_error(glue->diags, structure->pos, ID_SIGNATURE,
                              "a surface's output struct needs a member '%s'", *name);
    for (; structure; structure = struct_base(structure))
        VEC_EACH (member, structure->fields)
            glue_define(glue, member->pos,
                        text_format(glue->arena, "MG_OUTPUT_HAS_%.*s", STR_ARG(member->name)), "1");
    glue_define(glue, output->pos, "MG_OUTPUT", glue_type(glue, output->type));
    glue_define(glue, output->pos, "MG_ZERO_OUTPUT", glue_zero(glue, output, "mg_surface"));
    return true;
}

static const Symbol *lighting_function(Glue *glue, const char *model, const char *suffix,
                                       const char *macro)
{
    const char *name = text_format(glue->arena, "Lighting%s%s", model, suffix);
    const Unit *unit = glue->unit;
    const Symbol *function =
        unit->program->model /* a custom one takes no part of a namesake */
            ? part_find(unit->part, str_from(name), WANT_FUNCTION)
            : table_find(&unit->part->globals, str_from(name), WANT_FUNCTION, SIZE_MAX);
    if (function) {
        glue_define(glue, function->self.pos, macro, name);
        glue_define(glue, function->self.pos, text_format(glue->arena, "%s_ARITY", macro),
                    text_format(glue->arena, "%zu", function->parameters.count));
    }
    return function;
}

static void define_lighting(Glue *glue)
{
    const Program *program = glue->unit->program;
    const char *model = program->model ? program->model->name : program->lighting.name;
    if (program->model && !program->model->lit) {
        glue_define(glue, program->lighting.pos, "MG_UNLIT", "1");
        return;
    }
    const Symbol *forward = lighting_function(glue, model, "", "MG_LIGHTING");
    const Symbol *gi = lighting_function(glue, model, "_GI", "MG_LIGHTING_GI");
    lighting_function(glue, model, "_Deferred", "MG_LIGHTING_DEFERRED");
    lighting_function(glue, model, "_PrePass", "MG_LIGHTING_PREPASS");
    if (!forward) {
        Names known = {0};
        for (const LightingModel *builtin = LIGHTING_MODELS; builtin->name; builtin++)
            VEC_PUSH(glue->arena, known, builtin->name);
        diag_error(
            glue->diags, program->lighting.pos, ID_MISSING_FUNCTION,
            "'%s' is no built-in lighting model, and the code defines no function 'Lighting%s'%s",
            model, model, names_suggest(glue->arena, &known, model));
        return;
    }
    size_t count = forward->parameters.count;
    bool takes_gi =
        count && is_struct_named(forward->parameters.items[count - 1]->self.type, "UnityGI");
    if (count < (takes_gi ? 2U : 3U) || count > (takes_gi ? 3U : 4U))
        diag_error(glue->diags, forward->self.pos, ID_SIGNATURE,
                   "a lighting function takes (s, lightDir, [viewDir,] atten) or (s, [viewDir,] "
                   "UnityGI gi)");
    else if (takes_gi && !gi)
        diag_error(
            glue->diags, forward->self.pos, ID_MISSING_FUNCTION,
            "a lighting function that takes a UnityGI needs a function 'Lighting%s_GI' beside it",
            model);
    else if (takes_gi)
        glue_define(glue, forward->self.pos, "MG_LIGHTING_TAKES_GI", "1");
}

static void define_hooks(Glue *glue)
{
    static const struct {
        const char *option, *macro;
        size_t parameters;
    } HOOKS[] = {{"finalcolor", "MG_FINAL_COLOR", 3},
                 {"finalgbuffer", "MG_FINAL_GBUFFER", 6},
                 {"finalprepass", "MG_FINAL_PREPASS", 3}};
    for (size_t i = 0; i < COUNT_OF(HOOKS); i++) {
        const Option *option = program_option(glue->unit->program, HOOKS[i].option);
        const Symbol *function =
            option ? glue_function(glue, (NameRef){option->value, option->pos}, option->name)
                   : NULL;
        if (function && function->parameters.count != HOOKS[i].parameters)
            diag_error(glue->diags, function->self.pos, ID_SIGNATURE,
                       "a %s function takes %zu parameters", option->name, HOOKS[i].parameters);
        else if (function)
            glue_define(glue, function->self.pos, HOOKS[i].macro, option->value);
    }
    const Option *test = program_option(glue->unit->program, "alphatest");
    if (test)
        glue_define(glue, test->pos, "MG_CUTOFF", test->value);
}

void glue_surface(Glue *glue, bool tangent_normal)
{
    const Program *program = glue->unit->program;
    if (!program->surface.name)
        return;
    const Symbol *surface = glue_function(glue, program->surface, "surface");
    if (!surface)
        return;
    if (surface->parameters.count != 2 ||
        !(surface->parameters.items[1]->self.qualifiers & IS_OUT) ||
        !layout_input_struct(glue->unit)) {
        diag_error(
            glue->diags, surface->self.pos, ID_SIGNATURE,
            "a surface function is '%s(Input IN, inout %s o)', where Input is a struct of yours",
            program->surface.name,
            program->model && program->model->output ? program->model->output : "SurfaceOutput");
        return;
    }
    glue_define(glue, surface->self.pos, "MG_SURFACE", program->surface.name);
    glue_define(glue, surface->self.pos, "MG_TANGENT_NORMAL", tangent_normal ? "1" : "0");
    define_input(glue, &surface->parameters.items[0]->self, define_vertex_function(glue));
    if (define_output(glue, &surface->parameters.items[1]->self)) {
        define_lighting(glue);
        define_hooks(glue);
    }
}
