#include "generator/generator.h"

#include "generator/own_blocks.h"
#include "generator/supplies.h"
#include "generator/uniforms.h"
#include "language/glsl/foreign.h"
#include "language/hlsl/hlsl.h"

bool generator_run_file(Preprocessor *preprocessor, const char *name)
{
    Arena *arena = preprocessor->includes->arena;
    const Source *source = source_embedded(arena, text_format(arena, "generator/shaders/%s", name));
    return preprocess_code(preprocessor, &(Code){.source = source, .text = source->text});
}

void generator_read(const Generator *generator, Part *part, Language language, Span tokens)
{
    if (!tokens_check(part->diags, language, tokens))
        return;
    if (language == LANGUAGE_GLSL)
        tokens = own_blocks_unname(part, generator->interface, tokens);
    (language == LANGUAGE_HLSL ? hlsl_read : foreign_read)(
        part, supplies_call(part, generator->interface, tokens));
    own_blocks_join(part, generator->interface);
}

/* Every other name that the library does not declare is a keyword. */
static Symbol *supply_library(void *context, Part *part, const Token *name, Symbol *outer)
{
    const Generator *generator = context;
    Str text = name->text;
    if (str_starts_with(text, "mg_"))
        return uniform_symbol(part, generator->interface, text);
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] >= 'a')
            return outer;
    return switch_symbol(part, text);
}

void generator_define(Macros *macros, const char *name, const char *value)
{
    Tokens line = tokens_from_text(
        macros->arena, str_from(text_format(macros->arena, "%s %s", name, value)), (Pos){0});
    macros_define(macros, SPAN_OF(line));
}

void generator_define_projects(const Generator *generator, Macros *macros)
{
    VEC_EACH (given, generator->project->defines)
        generator_define(macros, given->name, given->value);
}

const Library *generator_library(Generator *generator, Language language)
{
    Library *library = &generator->libraries[language];
    if (library->part)
        return library;
    Arena *arena = generator->arena;
    Includes *includes =
        includes_create(arena, generator->sources, &generator->project->include_dirs);
    Preprocessor pp = {.macros = macros_create(arena, generator->diags, NULL),
                       .includes = includes};
    if (language == LANGUAGE_HLSL)
        generator_define(pp.macros, "MG_UNITY", "1");
    for (int i = 0; i < PROJECT_FEATURE_COUNT; i++)
        if (generator->project->table.features >> i & 1)
            generator_define(pp.macros, str_dup(arena, choice_at(PROJECT_FEATURE_MACROS, i)), "1");
    generator_run_file(&pp, "library.hlsl");
    library->part = part_create(arena, generator->diags, NULL);
    library->part->supplier = supply_library;
    library->part->context = generator;
    Tokens tokens = supplies_define(arena, generator->interface, SPAN_OF(pp.out));
    hlsl_read(library->part, supplies_call(library->part, generator->interface, SPAN_OF(tokens)));
    library->macros = pp.macros;

    pp = (Preprocessor){.macros = macros_create(arena, generator->diags, library->macros),
                        .includes = includes};
    if (language == LANGUAGE_GLSL)
        generator_run_file(&pp, "prelude.glsl");
    generator_define_projects(generator, pp.macros);
    library->user_macros = pp.macros;
    return library;
}
