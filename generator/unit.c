#include "generator/unit.h"

#include "generator/layout.h"
#include "generator/uniforms.h"
#include "language/hlsl/hlsl.h"

typedef struct {
    VEC(Mask) tests; /* the distinct `tested` masks */
    Map by_outcome;
} ProgramUnits;

typedef struct {
    Mask tested, on;
} Outcome;

static Names dynamic_keywords(Arena *arena, const Program *program)
{
    Names names = {0};
    VEC_EACH (declared, program->keywords.sets)
        if (declared->kind == SET_DYNAMIC_BRANCH)
            VEC_EACH (keyword, declared->set.keywords)
                VEC_PUSH(arena, names, *keyword);
    return names;
}

static bool can_have_fog(const Program *program)
{
    VEC_EACH (declared, program->keywords.sets)
        VEC_EACH (keyword, declared->set.keywords)
            if (str_starts_with(str_from(*keyword), "FOG_"))
                return true;
    return !program_is_hand_written(program) || program_option(program, "multi_compile_fog");
}

static bool passes_a_limit(const Diags *diags)
{
    VEC_EACH (diagnostic, diags->all)
        if (diagnostic->id == ID_LIMIT)
            return true;
    return false;
}

static Unit *make_unit(Generator *generator, Includes *includes, const Keywords *keywords,
                       const Program *program, Mask on)
{
    Diags *diags = diags_create(includes->arena, NULL);
    Unit *unit = NEW(includes->arena, Unit);
    Arena *arena = arena_create_in(includes->arena);
    unit->library = generator_library(generator, program->language);
    Preprocessor pp = {.macros = macros_create(arena, diags, unit->library->user_macros),
                       .includes = includes,
                       .keywords = keywords,
                       .on = on,
                       .dynamic = dynamic_keywords(arena, program)};
    bool ok = program->language != LANGUAGE_HLSL || can_have_fog(program) ||
              generator_run_file(&pp, "unity/no_fog.hlsl");
    VEC_EACH (code, program->code)
        ok = ok && preprocess_code(&pp, code);
    Part *part = part_create(arena, diags, unit->library->part);
    part->pos = program->pos;
    if (ok)
        generator_read(generator, part, program->language, SPAN_OF(pp.out));
    ok = ok && (!diags->errors || (part->all.count && !passes_a_limit(diags)));
    *unit = (Unit){program,          unit->library, pp.tested, mask_and(on, pp.tested),
                   ok ? part : NULL, false,         diags,     ok ? pp.tests : (DirectiveTests){0}};
    if (!ok)
        arena_reset(arena); /* or each outcome of the #ifs would keep all that a limit allows */
    return unit;
}

static Unit *find_unit(MaterialCode *code, const Program *program, Mask on, bool *is_new)
{
    ProgramUnits *known = map_get(&code->programs, KEY_OF(program));
    if (!known) {
        known = NEW(code->arena, ProgramUnits);
        known->by_outcome.arena = code->arena;
        map_put(&code->programs, KEY_OF(program), known);
    }
    *is_new = false;
    VEC_EACH (tested, known->tests) {
        Outcome outcome = {*tested, mask_and(on, *tested)};
        Unit *unit = map_get(&known->by_outcome, KEY_OF(outcome));
        if (unit)
            return unit;
    }
    *is_new = true;
    Unit *unit = make_unit(code->generator, code->includes, code->plan->keywords, program, on);
    Outcome outcome = {unit->tested, unit->on};
    map_put(&known->by_outcome, KEY_OF(outcome), unit);
    if (map_add(&known->by_outcome, KEY_OF(unit->tested)))
        VEC_PUSH(code->arena, known->tests, unit->tested);
    return unit;
}

/* Breadth first: each unit leads to those with one more of its tested keywords on. Returns whether
 * it saw every outcome. */
static bool survey(MaterialCode *code, const Program *program, Units *units)
{
    size_t first = units->count;
    bool is_new;
    VEC_PUSH(code->arena, *units, find_unit(code, program, (Mask){{0}}, &is_new));
    for (size_t i = first; i < units->count; i++) {
        const Unit *unit = units->items[i];
        for (int keyword = 0; keyword < (int)code->plan->keywords->names.count; keyword++) {
            if (!mask_has(&unit->tested, keyword))
                continue;
            Mask on = unit->on;
            mask_set(&on, keyword);
            bool last = units->count - first == UNIT_SURVEY_LIMIT;
            if (last)
                memset(&on, 0xFF, sizeof on);
            const Unit *next = find_unit(code, program, on, &is_new);
            if (is_new)
                VEC_PUSH(code->arena, *units, next);
            if (last)
                return false;
        }
    }
    return true;
}

static void warn_of_unread_keywords(MaterialCode *code, const Program *program, const Units *units,
                                    const Map *names_used)
{
    Mask tested = {{0}};
    VEC_EACH (unit, *units) {
        if ((*unit)->diags->errors && (*unit)->program == program)
            return;
        tested = mask_or(tested, (*unit)->tested);
    }
    VEC_EACH (declared, program->keywords.sets) {
        Names unread = {0};
        VEC_EACH (keyword, declared->set.keywords) {
            int index = keywords_find(code->plan->keywords, str_from(*keyword));
            bool builtin = index >= 0 && index < code->plan->builtin_count;
            if (!builtin && !mask_has(&tested, index) && !map_get(names_used, str_from(*keyword)))
                VEC_PUSH(code->arena, unread, *keyword);
        }
        /* One keyword of a set without "_" can be the #else of the others. */
        if (unread.count > (declared->set.optional ? 0U : 1U))
            diag_warning(code->diags, declared->set.pos, ID_UNREAD_KEYWORD, "no code reads %s",
                         names_join(code->arena, &unread, ", "));
    }
}

typedef VEC(Str) Words;

/* Adds the names in the symbol's code to the set, and to `fresh` those that are new to it. */
static void add_names(Arena *arena, const Symbol *symbol, Map *names, Words *fresh)
{
    Span code = symbol_is_foreign(symbol) ? symbol->foreign : symbol->source;
    if (symbol->kind == SYMBOL_UNIFORM)
        return;
    VEC_EACH (token, code)
        if (token->kind == TOKEN_NAME && map_add(names, token->text))
            VEC_PUSH(arena, *fresh, token->text);
    VEC_EACH (parameter, symbol->parameters)
        add_names(arena, *parameter, names, fresh);
}

static Map names_used_by(Arena *arena, const Units *units)
{
    Map names = {.arena = arena};
    Words fresh = {0};
    VEC_EACH (unit, *units)
        if ((*unit)->part)
            VEC_EACH (symbol, (*unit)->part->all)
                add_names(arena, *symbol, &names, &fresh);
    return names;
}

static bool is_entry(const Program *program, Str name)
{
    if (program->surface.name && str_is(name, program->surface.name))
        return true;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (program->entries[stage].name && str_is(name, program->entries[stage].name))
            return true;
    VEC_EACH (option, program->keywords.options)
        if (option->value && str_is(name, option->value))
            return true;
    return program->strict;
}

void unit_add_reached_names(Arena *arena, const Unit *unit, Map *names)
{
    Map seen = {.arena = arena}, by_name = {.arena = arena};
    Words fresh = {0};
    VEC_EACH (symbol, unit->part->all) {
        Str name = (*symbol)->self.name;
        Symbols *namesakes = map_get(&by_name, name);
        if (!namesakes)
            map_put(&by_name, name, namesakes = NEW(arena, Symbols));
        VEC_PUSH(arena, *namesakes, *symbol);
        if (is_entry(unit->program, name) || str_starts_with(name, "Lighting"))
            add_names(arena, *symbol, &seen, &fresh);
    }
    for (size_t i = 0; i < fresh.count; i++) {
        const Symbols *namesakes = map_get(&by_name, fresh.items[i]);
        map_add(names, fresh.items[i]);
        if (namesakes)
            VEC_EACH (symbol, *namesakes)
                add_names(arena, *symbol, &seen, &fresh);
    }
}

MaterialCode *code_open(Arena *arena, Diags *diags, Generator *generator, const Plan *plan)
{
    MaterialCode *code = NEW(arena, MaterialCode);
    *code = (MaterialCode){.arena = arena,
                           .diags = diags,
                           .generator = generator,
                           .plan = plan,
                           .programs = {.arena = arena}};
    code->includes = includes_create(arena, generator->sources, &generator->project->include_dirs);
    Units units = {0};
    bool complete = true;
    VEC_EACH (program, plan->material->programs)
        complete &= survey(code, *program, &units);
    VEC_EACH (pass, plan->passes)
        if (!map_get(&code->programs, KEY_OF(pass->program)))
            survey(code, pass->program, &units);
    code->surveyed = units;
    Map names_used = names_used_by(arena, &units);
    VEC_EACH (program, plan->material->programs)
        if (complete)
            warn_of_unread_keywords(code, *program, &units, &names_used);
    Map reached = {.arena = arena};
    VEC_EACH (unit, units)
        if ((*unit)->part)
            unit_add_reached_names(arena, *unit, &reached);
    return layout_create(code, &units, &reached) ? code : NULL;
}

static bool is_lighting(Arena *arena, const Program *program, Str name)
{
    const char *model = program->lighting.name;
    return model && (str_is(name, text_format(arena, "Lighting%s", model)) ||
                     str_is(name, text_format(arena, "Lighting%s_GI", model)));
}

/* A geometry or tessellation function, by the stream or the patch that it takes. */
static bool is_for_another_stage(const Symbol *function)
{
    VEC_EACH (parameter, function->parameters)
        if ((*parameter)->self.type.kind == TYPE_OPAQUE)
            return true;
    return false;
}

/* Types all that the entry points reach, so that one run reports the errors of every stage. */
static void check_unit(MaterialCode *code, Unit *unit)
{
    Part *part = unit->part;
    unit->is_checked = true;
    code_supply(code, part, NULL);
    part->has_own_samplers = code->generator->project->bindings->separate_samplers;
    uniforms_settle(part, &code->resources, false);
    VEC_EACH (symbol, part->all) {
        Str name = (*symbol)->self.name;
        if ((*symbol)->kind != SYMBOL_UNIFORM && !is_for_another_stage(*symbol) &&
            (is_entry(unit->program, name) ||
             (str_starts_with(name, "Lighting") && is_lighting(part->arena, unit->program, name))))
            hlsl_check(*symbol, unit->diags);
    }
}

const Unit *code_unit(MaterialCode *code, const PlannedPass *pass, Mask variant)
{
    bool is_new;
    Unit *unit = find_unit(code, pass->program, mask_or(variant, pass->fixed), &is_new);
    if (unit->part && !unit->is_checked)
        check_unit(code, unit);
    diags_append(code->diags, unit->diags);
    return unit->diags->errors ? NULL : unit;
}

/* Whether the tokens go on as `.Member`, for a member that is neither Normal nor a way to it. */
static bool is_another_member(const Token *at, const Token *end)
{
    return end - at > 2 && str_is(at[0].text, ".") && !str_is(at[1].text, "Normal") &&
           !str_in(at[2].text, "( : ::");
}

bool unit_needs_probe(const Unit *unit)
{
    const Program *program = unit->program;
    if (!program->surface.name)
        return false;
    const Symbol *surface =
        table_find(&unit->part->globals, str_from(program->surface.name), WANT_FUNCTION, SIZE_MAX);
    if (program->language != LANGUAGE_HLSL || !surface || surface->previous ||
        surface->parameters.count != 2)
        return true;
    const Field *output = &surface->parameters.items[1]->self;
    if (!(output->qualifiers & IS_IN))
        return true;
    const Span *body = &surface->source;
    VEC_EACH (token, *body)
        if (str_equal(token->text, output->name) &&
            !is_another_member(token + 1, body->items + body->count))
            return true;
    return false;
}

static bool defines_lighting(Arena *arena, const Unit *unit, const char *model, const char *suffix)
{
    Str name = str_from(text_format(arena, "Lighting%s%s", model, suffix));
    return unit->part && table_find(&unit->part->globals, name, WANT_FUNCTION, SIZE_MAX);
}

void generator_inspect_lighting(Generator *generator, Material *material)
{
    VEC_EACH (layer, material->layers) {
        Program *program = layer->surface;
        if (!program || (program->model && !program->model->yields))
            continue;
        Arena *scratch = arena_create();
        Includes *includes =
            includes_create(scratch, generator->sources, &generator->project->include_dirs);
        const Unit *unit = make_unit(generator, includes, NULL, program, (Mask){{0}});
        const char *name = program->lighting.name;
        if (defines_lighting(scratch, unit, name, ""))
            program->model = NULL;
        program->deferred = defines_lighting(scratch, unit, name, "_Deferred");
        program->prepass = defines_lighting(scratch, unit, name, "_PrePass");
        arena_destroy(scratch);
    }
}
