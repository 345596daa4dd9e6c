/* The macros that generator/shaders/hand_written.hlsl needs. The user's two functions are called
 * like any others, so attributes and varyings get matgen's locations whatever their order. */
#include "generator/glue.h"

typedef struct {
    Leaf leaf;
    Link *link;
} Varying;

typedef struct {
    Glue *glue;
    const char *prefix; /* of the macros */
    bool has_position;
    VEC(Varying) varyings;
} Stages;

/* A call of `function` with a local variable for each parameter and for the result. */
typedef struct {
    Buf locals, call;
    Leaves outputs;
} Call;

typedef enum { VERTEX_OUTPUT, PIXEL_INPUT, PIXEL_OUTPUT } Direction;

/* main.glsl moves the variable to or from the target's own when the macro is defined. */
typedef struct {
    const char *semantics;
    Direction direction;
    const char *type, *variable, *macro, *value;
} SystemValue;

static const SystemValue SYSTEM_VALUES[] = {
    {"PSIZE", VERTEX_OUTPUT, "float", "mg_point_size", "MG_WRITES_POINT_SIZE", "1"},
    {"SV_Coverage", PIXEL_INPUT, "uint", "mg_coverage_in", "MG_READS_COVERAGE", "1"},
    {"SV_SampleIndex", PIXEL_INPUT, "uint", "mg_sample_index", "MG_READS_SAMPLE_INDEX", "1"},
    {"SV_PrimitiveID", PIXEL_INPUT, "uint", "mg_primitive", "MG_READS_PRIMITIVE", "1"},
    {"SV_Coverage", PIXEL_OUTPUT, "uint", "mg_coverage", "MG_WRITES_COVERAGE", "1"},
    {"SV_Depth DEPTH", PIXEL_OUTPUT, "float", "mg_frag_depth", "MG_WRITES_DEPTH", "depth_any"},
    {"SV_DepthLessEqual", PIXEL_OUTPUT, "float", "mg_frag_depth", "MG_WRITES_DEPTH", "depth_less"},
    {"SV_DepthGreaterEqual", PIXEL_OUTPUT, "float", "mg_frag_depth", "MG_WRITES_DEPTH",
     "depth_greater"},
};

/* Each macro is the number of them. */
static const struct {
    const char *semantic, *variable, *macro;
} DISTANCES[] = {{"SV_ClipDistance", "mg_clip_distances", "MG_CLIP_DISTANCES"},
                 {"SV_CullDistance", "mg_cull_distances", "MG_CULL_DISTANCES"}};

static const SystemValue *system_value(Glue *glue, const Leaf *leaf, Direction direction)
{
    for (const SystemValue *row = SYSTEM_VALUES; row < SYSTEM_VALUES + COUNT_OF(SYSTEM_VALUES);
         row++) {
        if (row->direction == direction && leaf_has_semantic(leaf, row->semantics, 0)) {
            glue_define(glue, leaf->field->pos, row->macro, row->value);
            return row;
        }
    }
    return NULL;
}

static void define_distances(Glue *glue, const Leaf *leaf, Buf *body, int *counts)
{
    enum { MOST = 8 };
    for (size_t kind = 0; kind < COUNT_OF(DISTANCES); kind++)
        for (unsigned index = 0; index < MOST; index++)
            if (leaf_has_semantic(leaf, DISTANCES[kind].semantic, index))
                for (int i = 0; i < leaf->type->rows; i++)
                    buf_format(body, "%s[%d] = %s[%d];", DISTANCES[kind].variable, counts[kind]++,
                               leaf->path, i);
    if (counts[0] + counts[1] > MOST)
        diag_error(glue->diags, leaf->field->pos, ID_LIMIT,
                   "a vertex can have at most %d clip and cull distances", MOST);
}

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

static Call plan_call(Glue *glue, const Symbol *function)
{
    Call call = {.locals = {.arena = glue->arena}, .call = {.arena = glue->arena}};
    if (function->self.type.kind != TYPE_VOID) {
        buf_format(&call.call, "%s mg_result = ", glue_type(glue, function->self.type));
        add_outputs(glue, &call, &function->self, "mg_result");
    }
    buf_format(&call.call, "%.*s(", STR_ARG(function->self.name));
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Field *field = &function->parameters.items[i]->self;
        const char *name = parameter_name(glue, i);
        buf_format(&call.locals, "%s %s;", glue_type(glue, field->type), name);
        buf_format(&call.call, "%s%s", i ? ", " : "", name);
        if (field->qualifiers & IS_OUT)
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

static void define_vertex(Stages *stages, const Symbol *function)
{
    Glue *glue = stages->glue;
    Call call = plan_call(glue, function);
    Buf body = call.locals, unused = {.arena = glue->arena};
    for (size_t i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->self.qualifiers & IS_IN)
            glue_attributes(glue, &function->parameters.items[i]->self, parameter_name(glue, i),
                            &body, &unused);
    buf_add_text(&body, call.call.ptr);
    int distances[COUNT_OF(DISTANCES)] = {0};
    VEC_EACH (leaf, call.outputs) {
        const SystemValue *system = system_value(glue, leaf, VERTEX_OUTPUT);
        if (system)
            buf_format(&body, "%s = %s;", system->variable, leaf->path);
        if (is_position(leaf) && !stages->has_position) {
            stages->has_position = true;
            buf_format(&body, "mg_clip_position = %s;",
                       glue_convert(glue, leaf->path, leaf->type, type_named("vec4")));
        } else {
            Varying varying = {*leaf, glue_link(glue, leaf)};
            buf_format(&body, "%s = %s;", varying.link->name, leaf->path);
            define_distances(glue, leaf, &body, distances);
            VEC_PUSH(glue->arena, stages->varyings, varying);
        }
    }
    for (size_t i = 0; i < COUNT_OF(DISTANCES); i++)
        if (distances[i])
            glue_define(glue, (Pos){0}, DISTANCES[i].macro,
                        text_format(glue->arena, "%d", distances[i]));
    glue_define(glue, function->self.pos, text_format(glue->arena, "%s_VERTEX", stages->prefix),
                body.ptr);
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
    const char *facing = glue_facing(glue, leaf, false);
    if (facing)
        return facing;
    const SystemValue *system = system_value(glue, leaf, PIXEL_INPUT);
    if (system)
        return glue_convert(glue, system->variable, type_named(system->type), leaf->type);
    if (varying) {
        varying->link->qualifiers |= leaf->qualifiers;
        return glue_convert(glue, varying->link->name, varying->link->type, leaf->type);
    }
    if (is_position(leaf))
        return glue_convert(glue, glue_frag_coord(glue), type_named("vec4"), leaf->type);
    diag_warning(glue->diags, leaf->field->pos, ID_ATTRIBUTE,
                 "the vertex function does not give '%.*s', so it is zero",
                 STR_ARG(leaf->field->name));
    return glue_convert(glue, "0", type_named("int"), leaf->type);
}

static unsigned define_fragment(Stages *stages, const Symbol *function)
{
    Glue *glue = stages->glue;
    Call call = plan_call(glue, function);
    Buf body = call.locals;
    for (size_t i = 0; i < function->parameters.count; i++) {
        Leaves leaves =
            glue_leaves(glue, &function->parameters.items[i]->self, parameter_name(glue, i));
        VEC_EACH (leaf, leaves)
            if (function->parameters.items[i]->self.qualifiers & IS_IN)
                buf_format(&body, "%s = %s;", leaf->path, fragment_input(stages, leaf));
    }
    buf_add_text(&body, call.call.ptr);
    unsigned targets = 0;
    VEC_EACH (leaf, call.outputs) {
        unsigned target = leaf->field->semantic.len ? 0 : targets;
        while (leaf->field->semantic.len && target < PASS_MAX_OUTPUTS &&
               !leaf_has_semantic(leaf, "SV_Target COLOR", target))
            target++;
        const SystemValue *system = system_value(glue, leaf, PIXEL_OUTPUT);
        if (system) {
            buf_format(&body, "%s = %s;", system->variable, leaf->path);
        } else if (target < PASS_MAX_OUTPUTS) {
            ScalarKind scalar = leaf->type->scalar;
            bool is_integer = scalar == SCALAR_INT || scalar == SCALAR_UINT;
            const ValueType *type = type_shaped(is_integer ? scalar : SCALAR_FLOAT, 4, 1);
            glue->targets[target] = is_integer ? type : NULL;
            buf_format(&body, "mg_%starget%u = %s;", is_integer ? "integer_" : "", target,
                       glue_convert(glue, leaf->path, leaf->type, type));
            targets = target < targets ? targets : target + 1;
        } else {
            diag_error(
                glue->diags, leaf->field->pos, ID_UNSUPPORTED,
                "a fragment function can write SV_Target0 to SV_Target7, SV_Depth and SV_Coverage");
        }
    }
    glue_define(glue, function->self.pos, text_format(glue->arena, "%s_FRAGMENT", stages->prefix),
                body.ptr);
    return targets;
}

unsigned glue_stages(Glue *glue, const Symbol *vertex, const Symbol *fragment, const char *prefix)
{
    Stages stages = {glue, .prefix = prefix};
    if (vertex)
        define_vertex(&stages, vertex);
    return define_fragment(&stages, fragment);
}

unsigned glue_hand_written(Glue *glue)
{
    Stages stages = {glue, .prefix = "MG_RUN"};
    const Symbol *vertex =
        glue_function(glue, glue->unit->program->entries[STAGE_VERTEX], "vertex");
    const Symbol *fragment =
        glue_function(glue, glue->unit->program->entries[STAGE_FRAGMENT], "fragment");
    if (!vertex || !fragment)
        return 0;
    define_vertex(&stages, vertex);
    if (!stages.has_position)
        diag_error(glue->diags, vertex->self.pos, ID_SIGNATURE,
                   "the vertex function gives no clip position: mark it ': SV_POSITION', or call "
                   "it 'position'");
    return define_fragment(&stages, fragment);
}
