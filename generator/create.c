#include "generator/create.h"

#include "generator/engine_code.h"
#include "generator/glue.h"
#include "generator/layout.h"
#include "generator/supplies.h"
#include "generator/unit.h"
#include "schema/interface.h"

typedef struct {
    Reader *reader;
    Generator *generator;
    Resources *interface;
    Includes *includes;
} Scanner;

/* `macro` is defined for it, and `entry` is the function that the stage calls. */
static Unit read_unit(const Scanner *scanner, const Source *source, const char *macro,
                      const char *entry, Diags *diags)
{
    Arena *arena = scanner->reader->arena;
    Program *program = NEW(arena, Program);
    *program = (Program){.pos = {source, 0},
                         .language = engine_code_language(source, LANGUAGE_HLSL),
                         .entries = {{entry, {source, 0}}}};
    const Library *library = generator_library(scanner->generator, program->language);
    Macros *macros = macros_create(arena, diags, library->macros);
    generator_define(macros, macro, "1");
    Unit unit = {program, library, .part = part_create(arena, diags, library->part),
                 .diags = diags};
    engine_code_read(&(EngineSetting){scanner->generator, scanner->includes, macros,
                                      .language = program->language},
                     source, unit.part);
    return unit;
}

static void add_uniforms(const Scanner *scanner, MaterialCode *code, const Unit *unit)
{
    Map reached = {.arena = code->arena};
    unit_add_reached_names(code->arena, unit, &reached);
    Properties declared = layout_engine_code(code, unit, &reached, &scanner->interface->samplers);
    VEC_EACH (property, declared) {
        if (!property->instanced)
            interface_add_global(scanner->reader, scanner->interface, property);
        else if (!properties_find(&scanner->interface->instanced, property->name))
            VEC_PUSH(code->arena, scanner->interface->instanced, *property);
    }
}

static void add_declarations(const Scanner *scanner, const Unit *unit, Stage stage)
{
    Reader *reader = scanner->reader;
    MaterialCode code = {reader->arena, reader->diags, .generator = scanner->generator};
    add_uniforms(scanner, &code, unit);
    const Symbol *entry = table_find(&unit->part->globals, str_from(unit->program->entries[0].name),
                                     WANT_FUNCTION, SIZE_MAX);
    if (entry && !entry->faults && STAGES[stage].reads_attributes)
        glue_declare_attributes(&(Glue){reader->arena, reader->diags, &code, .unit = unit}, entry,
                                scanner->interface);
}

static void scan_vertex_file(const Scanner *scanner, const Source *source)
{
    Diags *diags = scanner->reader->diags;
    size_t errors = diags->errors;
    Unit unit =
        read_unit(scanner, source, STAGES[STAGE_VERTEX].macro, PROJECT_VERTEX_FUNCTION, diags);
    if (errors != diags->errors)
        return;
    const Symbol *function = part_find(unit.part, str_from(PROJECT_VERTEX_FUNCTION), WANT_FUNCTION);
    bool writes = false;
    if (function && function->faults) {
        diags_append(diags, function->faults);
        return;
    }
    for (size_t i = 0; function && i < function->parameters.count; i++)
        writes |= (function->parameters.items[i]->self.qualifiers & IS_OUT) != 0;
    if (!function || !writes || function->self.type.kind != TYPE_VOID)
        diag_error(diags, function ? function->self.pos : unit.program->pos,
                   function ? ID_SIGNATURE : ID_MISSING_FUNCTION,
                   "the project's 'vertex' file must define 'void " PROJECT_VERTEX_FUNCTION
                   "(inout appdata_full v)', or the same with parameters of its own");
    else
        add_declarations(scanner, &unit, STAGE_VERTEX);
}

/* It lacks a material here, so what is wrong with it is left for a stage to report. */
static void scan_pass_file(const Scanner *scanner, const Source *source)
{
    static const struct {
        Stage stage;
        const char *entry;
    } ENTRIES[] = {{STAGE_VERTEX, PASS_VERTEX_FUNCTION}, {STAGE_FRAGMENT, PASS_FRAGMENT_FUNCTION}};
    for (size_t i = 0; i < COUNT_OF(ENTRIES); i++) {
        Unit unit = read_unit(scanner, source, STAGES[ENTRIES[i].stage].macro, ENTRIES[i].entry,
                              diags_create(scanner->reader->arena, NULL));
        add_declarations(scanner, &unit, ENTRIES[i].stage);
    }
}

Generator *generator_create(Reader *reader, const Project *project)
{
    size_t errors = reader->diags->errors;
    Resources *interface = interface_read(reader, project);
    if (!interface)
        return NULL;
    Generator *generator = NEW(reader->arena, Generator);
    *generator =
        (Generator){reader->arena, reader->diags, reader->sources, project, .interface = interface};
    if (interface->supplies.count)
        supplies_check(generator_library(generator, LANGUAGE_GLSL)->part, interface);
    Scanner scanner = {reader, generator, interface,
                       includes_create(reader->arena, reader->sources, &project->include_dirs)};
    if (project->vertex && errors == reader->diags->errors)
        scan_vertex_file(&scanner, project->vertex);
    Map scanned = {.arena = reader->arena};
    VEC_EACH (pass, project->table.passes)
        if (errors == reader->diags->errors && !pass->source->builtin &&
            map_add(&scanned, KEY_OF(pass->source)))
            scan_pass_file(&scanner, pass->source);
    if (errors == reader->diags->errors)
        bindings_check(reader, project->bindings, interface);
    return errors == reader->diags->errors ? generator : NULL;
}
