#include "generator/stage.h"

#include "generator/declare.h"
#include "generator/engine_code.h"
#include "generator/features.h"
#include "generator/glue.h"
#include "generator/uniforms.h"
#include "language/glsl/write.h"

#include <assert.h>

static const char HEADER[] = "#version 450\n"
                             "#extension GL_EXT_control_flow_attributes : enable\n"
                             "#extension GL_ARB_derivative_control : enable\n"
                             "#extension GL_ARB_shader_texture_image_samples : enable\n";

typedef struct {
    const Source *pass_source; /* NULL for a hand-written pass that stands alone */
    unsigned targets;
    Stage stage;
    bool tangent_normal, keeps_halves;
} Recipe;

/* Adds the glue so far, and then a template's declarations. */
static bool read_template(Preprocessor *pp, Glue *glue, const char *name, Language language)
{
    if (!preprocess_tokens(pp, SPAN_OF(glue->macros)) || !generator_run_file(pp, name))
        return false;
    generator_read(glue->code->generator, glue->template, language, SPAN_OF(pp->out));
    glue->macros = pp->out = (Tokens){0};
    return true;
}

static Span read_engine_code(const Glue *glue, const Macros *macros, const Source *source,
                             Part *part)
{
    const MaterialCode *code = glue->code;
    EngineSetting setting = {
        code->generator,      code->includes,  macros, glue->unit->program->language,
        code->plan->keywords, glue->unit->part};
    Span tokens = engine_code_read(&setting, source, part);
    uniforms_settle(part, &code->resources, true);
    return tokens;
}

/* The project's `vertex` file lies between the library and the template. Gives its function. */
static const Symbol *read_vertex_file(Glue *glue, Stage stage)
{
    const Source *source = glue->code->generator->project->vertex;
    if (!source || !STAGES[stage].reads_attributes)
        return NULL;
    Part *part = part_create(glue->arena, glue->diags, glue->template->outer);
    part->pos = (Pos){source, 0};
    code_supply(glue->code, part, NULL);
    Macros *macros = macros_create(glue->arena, glue->diags, glue->unit->library->macros);
    generator_define(macros, STAGES[stage].macro, "1");
    read_engine_code(glue, macros, source, part);
    glue->template->outer = part;
    return part_find(part, str_from(PROJECT_VERTEX_FUNCTION), WANT_FUNCTION);
}

/* The vertex path runs twice only for a pass that asks where the vertex was. */
static void note_last_frame(Glue *glue, Span pass)
{
    VEC_EACH (token, pass) {
        if (!str_in(token->text, "mg_previous_clip_position mg_previous_world_position"))
            continue;
        if (glue->code->generator->project->table.features & WITH_MOTION)
            glue_define(glue, (Pos){0}, "MG_NEEDS_LAST_FRAME", "1");
        else
            diag_error(glue->diags, token->pos, ID_COMPILE,
                       "this needs the last frame's values; add 'motion_vectors' to the project's "
                       "'features' or 'passes'");
        return;
    }
}

static void read_pass(const Preprocessor *pp, Glue *glue, Recipe recipe)
{
    size_t errors = glue->diags->errors;
    note_last_frame(glue, read_engine_code(glue, pp->macros, recipe.pass_source, glue->template));
    if (errors == glue->diags->errors)
        glue_pass(glue, recipe.pass_source, recipe.targets);
}

/* Gives the entry point, or NULL after a diagnostic. */
static Symbol *expand_template(Glue *glue, Recipe recipe)
{
    size_t errors = glue->diags->errors;
    bool hand_written = program_is_hand_written(glue->unit->program);
    glue_mesh(glue, read_vertex_file(glue, recipe.stage));
    unsigned targets = hand_written ? glue_hand_written(glue) : 0;
    if (!hand_written)
        glue_surface(glue, recipe.tangent_normal);
    size_t links = glue->links.count;
    glue_interface(glue, hand_written ? targets : recipe.targets, links);
    glue_define(glue, (Pos){0}, STAGES[recipe.stage].macro, "1");

    Preprocessor pp = {.macros =
                           macros_create(glue->arena, glue->diags, glue->unit->library->macros),
                       .includes = glue->code->includes};
    if (errors != glue->diags->errors ||
        !read_template(&pp, glue, hand_written ? "hand_written.hlsl" : "surface.hlsl",
                       LANGUAGE_HLSL))
        return NULL;
    if (recipe.pass_source) {
        read_pass(&pp, glue, recipe);
        glue_interface(glue, recipe.targets, links);
    }
    if (errors != glue->diags->errors || !read_template(&pp, glue, "pass.hlsl", LANGUAGE_HLSL) ||
        !read_template(&pp, glue, "main.glsl", LANGUAGE_GLSL) || errors != glue->diags->errors)
        return NULL;
    return table_find(&glue->template->globals, str_from("main"), WANT_FUNCTION, SIZE_MAX);
}

static Symbol *expand_compute(Glue *glue)
{
    size_t errors = glue->diags->errors;
    glue_compute(glue);
    Preprocessor pp = {.macros =
                           macros_create(glue->arena, glue->diags, glue->unit->library->macros),
                       .includes = glue->code->includes};
    if (errors != glue->diags->errors || !read_template(&pp, glue, "compute.hlsl", LANGUAGE_HLSL) ||
        !read_template(&pp, glue, "compute.glsl", LANGUAGE_GLSL) || errors != glue->diags->errors)
        return NULL;
    return table_find(&glue->template->globals, str_from("main"), WANT_FUNCTION, SIZE_MAX);
}

static Reach *reach_for(Arena *arena, const MaterialCode *code, Stage stage)
{
    Reach *reach = reach_create(arena, code->diags, STAGES[stage].writes_targets);
    reach->has_groups = STAGES[stage].has_groups;
    reach->is_supplied = code_has_resource;
    reach->context = code;
    return reach;
}

static void reach_function(Reach *reach, const Unit *unit, const char *name)
{
    Symbol *function = name ? part_find(unit->part, str_from(name), WANT_FUNCTION) : NULL;
    if (function)
        reach_add(reach, function);
}

/* Only the compiler can check GLSL, so it gets what could not be read, and with `whole` what
 * nothing calls. Functions of the other stages are left out: they may use what only those have. */
static void reach_unused_glsl(const MaterialCode *code, const Unit *unit, Reach *reach, bool whole)
{
    Reach *others = reach_for(reach->arena, code, STAGE_VERTEX);
    const Option *option = program_option(unit->program, "vertex");
    reach_function(others, unit, option && whole ? option->value : NULL);
    VEC_EACH (program, code->plan->material->programs) {
        const char *compute = (*program)->entries[STAGE_COMPUTE].name;
        reach_function(others, unit, whole ? (*program)->entries[STAGE_VERTEX].name : NULL);
        reach_function(others, unit, whole && !reach->has_groups ? compute : NULL);
        whole &= compute || !reach->has_groups; /* else it cannot tell what is for pixels */
    }
    VEC_EACH (symbol, unit->part->all)
        if ((reach->has_groups ||
             !((*symbol)->self.qualifiers & IS_SHARED || declares_group_size(*symbol))) &&
            ((*symbol)->kind == SYMBOL_OTHER ||
             (whole && symbol_is_foreign(*symbol) && !reach_has(others, *symbol))))
            reach_add(reach, *symbol);
}

/* A keyword that the material lacks is never on. */
static void declare_switches(MaterialCode *code, const Reach *reach, StageSource *source)
{
    VEC_EACH (entry, reach->externals) {
        const External *use = *entry;
        if (use->symbol->kind != SYMBOL_SWITCH)
            continue;
        int keyword = keywords_find(code->plan->keywords, use->symbol->self.name);
        const char *name = keyword < 0 ? "false" : code->plan->keywords->names.items[keyword];
        if (keyword >= 0)
            VEC_PUSH(code->arena, source->constants, keyword);
        (*entry)->name = name;
    }
    if (source->constants.count > STAGE_MAX_CONSTANTS)
        diag_error(code->diags, source->pos, ID_LIMIT,
                   "a stage can test at most %d keywords with 'if'; test the others with '#if'",
                   STAGE_MAX_CONSTANTS);
}

static void check_shared_memory(const Reach *reach)
{
    enum { MOST_BYTES = 32768 }; /* Direct3D's and OpenGL's */
    size_t bytes = 0;
    VEC_EACH (symbol, reach->symbols) {
        const Field *self = &(*symbol)->self;
        size_t before = bytes;
        bytes += self->qualifiers & IS_SHARED ? 4 * type_size(self->type) : 0;
        if (before <= MOST_BYTES && bytes > MOST_BYTES)
            diag_error(reach->diags, self->pos, ID_LIMIT,
                       "with '%.*s' a group shares more than the limit of %d bytes",
                       STR_ARG(self->name), MOST_BYTES);
    }
}

static StageSource *create(Arena *arena, MaterialCode *code, const Unit *unit, Recipe recipe,
                           bool whole)
{
    size_t errors = code->diags->errors;
    Glue glue = {arena, code->diags, code, unit,
                 .template = part_create(arena, code->diags, unit->library->part)};
    glue.template->pos = unit->program->pos;
    code_supply(code, glue.template, unit->part);
    Symbol *main =
        STAGES[recipe.stage].has_groups ? expand_compute(&glue) : expand_template(&glue, recipe);
    if (!main)
        return NULL;
    Reach *reach = reach_for(arena, code, recipe.stage);
    reach->keeps_halves = recipe.keeps_halves;
    reach_add(reach, main);
    VEC_EACH (symbol, glue.template->all)
        if (declares_group_size(*symbol))
            reach_add(reach, *symbol);
    if (unit->program->language == LANGUAGE_GLSL)
        reach_unused_glsl(code, unit, reach, whole);
    check_shared_memory(reach);
    VEC_EACH (symbol, reach->symbols)
        if (pos_is_users((*symbol)->self.pos))
            features_check_symbol(code, code->diags, *symbol);
    diags_append(code->diags, unit->diags); /* of what only this stage reaches */
    if (errors != code->diags->errors)
        return NULL;
    StageSource *source = NEW(arena, StageSource);
    *source = (StageSource){.language = unit->program->language,
                            .stage = recipe.stage,
                            .keeps_halves = recipe.keeps_halves,
                            .pos = unit->program->pos};
    declare_resources(code, reach, &source->tokens);
    declare_switches(code, reach, source);
    if (errors != code->diags->errors)
        return NULL;
    glsl_write(arena, reach, &source->tokens);
    return source;
}

StageSource *stage_create(Arena *arena, MaterialCode *code, const Unit *unit,
                          const PlannedPass *pass, Stage stage, bool tangent_normal)
{
    assert(unit->part && pass_has_stage(pass, stage));
    Recipe recipe = {.stage = stage,
                     .tangent_normal = tangent_normal,
                     .keeps_halves = code->generator->project->half_precision};
    if (!program_stands_alone(unit->program)) {
        recipe.pass_source = pass->def->source;
        recipe.targets = (unsigned)pass->def->outputs.count;
    }
    return create(arena, code, unit, recipe,
                  !recipe.pass_source && STAGES[stage].next == STAGE_COUNT &&
                      unit->program->strict);
}

StageSource *stage_create_probe(Arena *arena, MaterialCode *code, const Unit *unit)
{
    Recipe recipe = {source_embedded(code->arena, "generator/shaders/passes/probe.hlsl"), 1,
                     STAGE_FRAGMENT, false, false};
    return create(arena, code, unit, recipe, unit->program->strict);
}

Str stage_compiler_text(Arena *arena, const StageSource *source, const Keywords *keywords)
{
    Buf text = {.arena = arena};
    buf_add_text(&text, HEADER);
    for (size_t i = 0; i < source->constants.count; i++)
        buf_format(&text, "layout(constant_id = %zu) const bool %s = false; ", i,
                   keywords->names.items[source->constants.items[i]]);
    VEC_EACH (token, source->tokens) {
        char *line = buf_extend(&text, token->text.len + 1);
        line[0] = '\n';
        memcpy(line + 1, token->text.ptr, token->text.len);
    }
    buf_add_text(&text, "\n");
    return buf_str(&text);
}

Pos stage_locate(const StageSource *source, uint32_t line, Str word)
{
    enum { LOOK_BACK = 200 };
    if (line <= STAGE_HEADER_LINES || !source->tokens.count)
        return source->pos;
    size_t at = line - STAGE_HEADER_LINES - 1;
    at = at < source->tokens.count ? at : source->tokens.count - 1;
    /* The compiler reports some errors only once it has read past the word. */
    bool is_name = word.len && char_is_word(word.ptr[0]);
    for (size_t back = 0; is_name && back <= at && back < LOOK_BACK; back++) {
        if (str_equal(source->tokens.items[at - back].text, word)) {
            at -= back;
            break;
        }
    }
    Pos pos = source->tokens.items[at].pos;
    return pos.source && !pos.source->builtin ? pos : source->pos;
}

uint64_t stage_constant_values(const StageSource *source, Mask on)
{
    uint64_t values = 0;
    for (size_t i = 0; i < source->constants.count; i++)
        values |= (uint64_t)mask_has(&on, source->constants.items[i]) << i;
    return values;
}

Str stage_readable_text(Arena *arena, const StageSource *source, const Keywords *keywords, Mask on)
{
    Buf text = {.arena = arena};
    buf_format(&text, "%s#pragma shader_stage(%s)\n\n", HEADER, stage_name(source->stage));
    VEC_EACH (keyword, source->constants)
        buf_format(&text, "const bool %s = %s;\n", keywords->names.items[*keyword],
                   mask_has(&on, *keyword) ? "true" : "false");
    buf_add_text(&text, "\n");
    tokens_print(&text, SPAN_OF(source->tokens));
    return buf_str(&text);
}
