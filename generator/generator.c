#include "generator/generator.h"

#include "schema/interface.h"

Generator *generator_create(Reader *reader, const Project *project)
{
    Generator *generator = NEW(reader->arena, Generator);
    *generator = (Generator){.arena = reader->arena,
                             .diags = reader->diags,
                             .sources = reader->sources,
                             .project = project};
    generator->interface = interface_read(reader, project);
    return generator->interface ? generator : NULL;
}

bool generator_run_file(Preprocessor *preprocessor, const char *name)
{
    Arena *arena = preprocessor->includes->arena;
    const Source *source = source_embedded(arena, text_format(arena, "generator/shaders/%s", name));
    return preprocess_code(preprocessor, &(Code){.source = source, .text = source->text});
}

const Library *generator_library(Generator *generator, Language language)
{
    Library *library = &generator->libraries[language];
    if (library->decls)
        return library;
    Arena *arena = generator->arena;
    Includes *includes =
        includes_create(arena, generator->sources, &generator->project->include_dirs);
    Preprocessor pp = {.macros = macros_create(arena, generator->diags, NULL),
                       .includes = includes};
    generator_run_file(&pp, language == LANGUAGE_HLSL ? "prelude.hlsl" : "prelude.glsl");
    generator_run_file(&pp, "library.hlsl");
    library->decls = decls_read(arena, generator->diags, language, SPAN_OF(pp.out));
    library->macros = pp.macros;

    pp = (Preprocessor){.macros = macros_create(arena, generator->diags, library->macros),
                        .includes = includes};
    generator_run_file(&pp, "private.hlsl");
    VEC_EACH (define, generator->project->defines) {
        Tokens line = tokens_from_text(
            arena, str_from(text_format(arena, "%s %s", define->name, define->value)), (Pos){0});
        macros_define(pp.macros, SPAN_OF(line));
    }
    library->user_macros = pp.macros;
    return library;
}
