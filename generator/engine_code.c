#include "generator/engine_code.h"

#include "language/glsl/foreign.h"

Language engine_code_language(const Source *source, Language of_material)
{
    return text_ends_with(source->path, ".hlsl")   ? LANGUAGE_HLSL
           : text_ends_with(source->path, ".glsl") ? LANGUAGE_GLSL
                                                   : of_material;
}

/* GLSL keeps its names, so where the material's is GLSL too, what both declare must be renamed. */
static void rename_namesakes(Arena *arena, Span tokens, Part *library, const Part *users)
{
    const unsigned wanted = WANT_FUNCTION | WANT_TYPE | 1 << SYMBOL_STATIC;
    Part *own = part_create(arena, diags_create(arena, NULL), library);
    Span copy = {arena_copy(arena, tokens.items, tokens.count * sizeof(Token)), tokens.count};
    foreign_read(own, copy);
    for (size_t at = 0; at < tokens.count; at++) {
        Token *token = &tokens.items[at];
        const Symbol *symbol = table_find(&own->globals, token->text, wanted, SIZE_MAX);
        if (symbol && !span_is(tokens, at - 1, ".") &&
            (symbol->kind != SYMBOL_FUNCTION || span_is(tokens, at + 1, "(")) &&
            table_find(&users->globals, token->text, wanted, SIZE_MAX))
            token->text = str_from(text_format(arena, "mg_own%.*s", STR_ARG(token->text)));
    }
}

/* One compile of the file serves all of a pass's keywords. */
static void warn_of_tested_keywords(const Preprocessor *pp, const Source *source)
{
    if (!pp->keywords || source->builtin)
        return;
    Names tested = keywords_names(pp->macros->arena, pp->keywords, pp->tested);
    if (tested.count)
        diag_warning(pp->macros->diags, (Pos){source, 0}, ID_PREPROCESSOR,
                     "in this file '#if' finds every keyword off; test %s with 'if'",
                     names_join(pp->macros->arena, &tested, ", "));
}

Span engine_code_read(const EngineSetting *setting, const Source *source, Part *part)
{
    Arena *arena = part->arena;
    Language language = engine_code_language(source, setting->language);
    Preprocessor pp = {.macros = macros_create(arena, part->diags, setting->macros),
                       .includes = setting->includes,
                       .keywords = setting->keywords};
    bool ok = true;
    if (language == LANGUAGE_GLSL)
        ok = generator_run_file(&pp, "prelude.glsl") && generator_run_file(&pp, "words.glsl");
    else if (setting->language == LANGUAGE_GLSL && !source->builtin)
        ok = generator_run_file(&pp, "cg_textures.hlsl");
    if (!source->builtin) {
        ok = ok && generator_run_file(&pp, "unity/instancing.hlsl");
        generator_define_projects(setting->generator, pp.macros);
    }
    if (!ok || !preprocess_code(&pp, &(Code){.source = source, .text = source->text}))
        return (Span){0};
    warn_of_tested_keywords(&pp, source);
    if (language == LANGUAGE_GLSL && setting->language == LANGUAGE_GLSL && setting->users)
        rename_namesakes(arena, SPAN_OF(pp.out), part->outer, setting->users);
    part->has_own_samplers = setting->generator->project->bindings->separate_samplers;
    generator_read(setting->generator, part, language, SPAN_OF(pp.out));
    return SPAN_OF(pp.out);
}
