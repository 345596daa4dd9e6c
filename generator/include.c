#include "generator/include.h"

#include "base/path.h"

static const char BUILTIN_HEADERS[] =
    "UnityCG.cginc UnityShaderVariables.cginc UnityShaderUtilities.cginc Lighting.cginc "
    "UnityLightingCommon.cginc UnityPBSLighting.cginc UnityStandardBRDF.cginc "
    "UnityStandardUtils.cginc UnityGlobalIllumination.cginc UnityInstancing.cginc "
    "HLSLSupport.cginc AutoLight.cginc";

Includes *includes_create(Arena *arena, Sources *sources, const Names *folders)
{
    Includes *includes = NEW(arena, Includes);
    *includes = (Includes){.arena = arena,
                           .sources = sources,
                           .folders = folders,
                           .seen = {.arena = arena},
                           .tokens = {.arena = arena}};
    return includes;
}

static const Source *try_path(Includes *includes, const char *folder, const char *name)
{
    const Source *source =
        sources_load(includes->sources, path_join(includes->arena, folder, name));
    if (map_add(&includes->seen, KEY_OF(source)))
        VEC_PUSH(includes->arena, includes->tried, source);
    return source->absent ? NULL : source;
}

const Source *includes_find(Includes *includes, const Source *from, const char *name)
{
    const char *beside = path_folder(includes->arena, from->path);
    if (from->builtin)
        return source_embedded(includes->arena, path_join(includes->arena, beside, name));
    char *portable = str_dup(includes->arena, str_from(name));
    for (char *slash = portable; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const Source *source = try_path(includes, beside, portable);
    for (size_t i = 0; !source && i < includes->folders->count; i++)
        source = try_path(includes, includes->folders->items[i], portable);
    return source;
}

bool include_is_builtin(const char *name)
{
    return choice_index(BUILTIN_HEADERS, name) >= 0;
}

Span includes_tokens(Includes *includes, const Code *code)
{
    Tokens *tokens = map_get(&includes->tokens, KEY_OF(code->text));
    if (!tokens) {
        tokens = NEW(includes->arena, Tokens);
        *tokens = tokens_from_code(includes->arena, code);
        map_put(&includes->tokens, KEY_OF(code->text), tokens);
    }
    return SPAN_OF(*tokens);
}
