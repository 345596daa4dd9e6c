#include "generator/stage.h"

#include "generator/cg.h"
#include "generator/declare.h"
#include "language/glsl_arguments.h"

#include <assert.h>

/* Lines of compiler text before the first token: #version, and the constants. */
enum { HEADER_LINES = 2 };

typedef struct {
    const Source *pass_source; /* NULL for a hand-written pass */
    unsigned targets;
    Stage stage;
    bool tangent_normal;
} Recipe;

static const Decls *expand_template(MaterialCode *code, Glue *glue, Recipe recipe)
{
    const Unit *unit = glue->unit;
    if (recipe.pass_source)
        glue_surface(glue, recipe.tangent_normal);
    else
        recipe.targets = glue_hand_written(glue);
    Buf targets = {.arena = glue->arena};
    for (unsigned i = 0; i < recipe.targets; i++)
        buf_format(&targets, " X(%u)", i);
    glue_define(glue, (Pos){0}, "MG_TARGETS(X)", buf_str(&targets).ptr);
    glue_define(glue, (Pos){0}, "MG_TARGET_COUNT", text_format(glue->arena, "%u", recipe.targets));
    glue_define(glue, (Pos){0}, "MG_USER_LINKS(X)", buf_str(&glue->links).ptr);
    glue_define(glue, (Pos){0}, STAGES[recipe.stage].macro, "1");

    Preprocessor pp = {.macros = macros_create(glue->arena, glue->diags, unit->library->macros),
                       .includes = code->includes};
    const Source *source = recipe.pass_source;
    bool ok = preprocess_tokens(&pp, SPAN_OF(glue->macros)) &&
              generator_run_file(&pp, source ? "surface.hlsl" : "hand_written.hlsl") &&
              (!source || preprocess_code(&pp, &(Code){.source = source, .text = source->text})) &&
              generator_run_file(&pp, unit->program->language == LANGUAGE_HLSL ? "main.hlsl"
                                                                               : "main.glsl");
    return ok ? decls_read(glue->arena, glue->diags, unit->program->language, SPAN_OF(pp.out))
              : NULL;
}

static Reach *reach_main(Arena *arena, MaterialCode *code, const Unit *unit, const Decls *template)
{
    Reach *reach = reach_create(arena, code, unit, template);
    reach_name(reach, PART_TEMPLATE, str_from("main"));
    return reach;
}

/* Functions of the vertex stage are left out, as they may use what only that stage has. */
static void reach_unused_code(Arena *arena, MaterialCode *code, const Unit *unit, Reach *reach)
{
    Reach *vertex = reach_create(arena, code, unit, reach->parts[PART_TEMPLATE]);
    const Option *option = program_option(unit->program, "vertex");
    if (option)
        reach_name(vertex, PART_USER, str_from(option->value));
    VEC_EACH (program, code->plan->material->programs)
        if ((*program)->entries[STAGE_VERTEX].name)
            reach_name(vertex, PART_USER, str_from((*program)->entries[STAGE_VERTEX].name));
    reach_rest_of_user(reach, vertex);
}

static StageSource *create(Arena *arena, MaterialCode *code, const Unit *unit, Recipe recipe,
                           bool whole)
{
    size_t errors = code->diags->errors;
    Glue glue = {.arena = arena,
                 .diags = code->diags,
                 .code = code,
                 .unit = unit,
                 .links = {.arena = arena}};
    const Decls *template = expand_template(code, &glue, recipe);
    if (!template || errors != code->diags->errors)
        return NULL;
    Reach *reach = reach_main(arena, code, unit, template);
    if (whole)
        reach_unused_code(arena, code, unit, reach);
    StageSource *source = NEW(arena, StageSource);
    *source = (StageSource){
        .language = unit->program->language, .stage = recipe.stage, .pos = unit->program->pos};
    declare_resources(&glue, reach, &source->tokens);
    for (Part part = 0; part < PART_COUNT; part++)
        reach_write(reach, part, &source->tokens);
    if (source->language == LANGUAGE_HLSL) {
        cg_check_samplers(code->diags, &code->resources, unit, SPAN_OF(source->tokens));
        cg_rename_reserved(arena, &code->resources, SPAN_OF(source->tokens));
    } else {
        source->tokens = glsl_order_arguments(arena, unit->decls, SPAN_OF(source->tokens));
    }
    VEC_EACH (keyword, reach->keyword_order)
        VEC_PUSH(code->arena, source->constants, *keyword);
    if (source->constants.count > STAGE_MAX_CONSTANTS)
        diag_error(code->diags, source->pos, ID_LIMIT,
                   "a stage can test at most %d keywords with 'if'; test the others with '#if'",
                   STAGE_MAX_CONSTANTS);
    return errors == code->diags->errors ? source : NULL;
}

StageSource *stage_create(Arena *arena, MaterialCode *code, const Unit *unit,
                          const PlannedPass *pass, Stage stage, bool tangent_normal)
{
    assert(unit->decls && pass_has_stage(pass, stage));
    Recipe recipe = {.stage = stage, .tangent_normal = tangent_normal};
    if (!program_is_hand_written(unit->program)) {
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
                     STAGE_FRAGMENT, false};
    return create(arena, code, unit, recipe, unit->program->strict);
}

Str stage_compiler_text(Arena *arena, const StageSource *source, const Keywords *keywords)
{
    bool hlsl = source->language == LANGUAGE_HLSL;
    Buf text = {.arena = arena};
    buf_add_text(&text, hlsl ? "\n" : "#version 450\n");
    for (size_t i = 0; i < source->constants.count; i++)
        buf_format(&text,
                   hlsl ? "[[vk::constant_id(%zu)]] const bool %s = false; "
                        : "layout(constant_id = %zu) const bool %s = false; ",
                   i, keywords->names.items[source->constants.items[i]]);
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
    if (line <= HEADER_LINES || !source->tokens.count)
        return source->pos;
    size_t at = line - HEADER_LINES - 1;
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
    bool hlsl = source->language == LANGUAGE_HLSL;
    Buf text = {.arena = arena};
    buf_format(&text, "%s#pragma shader_stage(%s)\n\n", hlsl ? "" : "#version 450\n",
               stage_name(source->stage));
    VEC_EACH (keyword, source->constants)
        buf_format(&text, "%sconst bool %s = %s;\n", hlsl ? "static " : "",
                   keywords->names.items[*keyword], mask_has(&on, *keyword) ? "true" : "false");
    buf_add_text(&text, "\n");
    tokens_print(&text, SPAN_OF(source->tokens));
    return buf_str(&text);
}
