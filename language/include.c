#include "language/include.h"

#include "base/fs.h"
#include "base/json.h"
#include "base/path.h"

static const char BUILTIN_HEADERS[] =
    "UnityCG.cginc UnityShaderVariables.cginc UnityShaderUtilities.cginc Lighting.cginc "
    "UnityLightingCommon.cginc UnityPBSLighting.cginc UnityStandardBRDF.cginc "
    "UnityStandardUtils.cginc UnityGlobalIllumination.cginc UnityInstancing.cginc "
    "HLSLSupport.cginc AutoLight.cginc UnityUI.cginc UnityMetaPass.cginc "
    "UnityStandardConfig.cginc UnityImageBasedLighting.cginc UnityShadowLibrary.cginc "
    "UnityGBuffer.cginc UnityDeprecated.cginc UnitySprites.cginc";

static const struct {
    const char *feature, *headers;
} OTHER_HEADERS[] = {
    {"tessellation", "Tessellation.cginc"},
    {"terrain", "TerrainEngine.cginc TerrainSplatmapCommon.cginc TerrainPreview.cginc "
                "TerrainTool.cginc"},
    {"trees", "UnityBuiltin2xTreeLibrary.cginc UnityBuiltin3xTreeLibrary.cginc "
              "SpeedTreeCommon.cginc SpeedTree8Common.cginc SpeedTreeBillboardCommon.cginc "
              "SpeedTreeVertex.cginc SpeedTreeWind.cginc SpeedTreeShaderLibrary.cginc"},
    {"the Standard shader's own passes",
     "UnityStandardCore.cginc UnityStandardCoreForward.cginc UnityStandardCoreForwardSimple.cginc "
     "UnityStandardInput.cginc UnityStandardShadow.cginc UnityStandardMeta.cginc"},
    {"the standard particle shaders",
     "UnityStandardParticles.cginc UnityStandardParticleInstancing.cginc "
     "UnityStandardParticleShadow.cginc UnityStandardParticleEditor.cginc"},
    {"deferred light passes", "UnityDeferredLibrary.cginc"},
    {"custom render textures", "UnityCustomRenderTexture.cginc"},
};

/* A file's path as seen from a folder. Letter case may differ only in `name`. */
typedef struct {
    const char *folder, *name;
} Place;

typedef VEC(Place) Places;

Includes *includes_create(Arena *arena, Sources *sources, const Names *folders)
{
    Includes *includes = NEW(arena, Includes);
    *includes = (Includes){.arena = arena,
                           .sources = sources,
                           .folders = folders,
                           .tokens = {.arena = arena},
                           .found = {.arena = arena}};
    return includes;
}

static const Source *try_path(Includes *includes, const char *folder, const char *name)
{
    const Source *source =
        sources_load(includes->sources, path_join(includes->arena, folder, name));
    return source->absent ? NULL : source;
}

/* The folder's entry that is `name` in some letter case: itself if it is there, else the first. */
static const char *find_spelling(Includes *includes, const char *folder, const char *name)
{
    if (text_equal(name, ".") || text_equal(name, ".."))
        return name;
    /* This input changes when any other spelling appears. */
    try_path(includes, folder, text_format(includes->arena, "*%s", name));
    Names spellings = sources_spellings(includes->sources, folder, name);
    return !spellings.count ? NULL : names_find(&spellings, name) >= 0 ? name : spellings.items[0];
}

static const Source *try_any_case(Includes *includes, Place place)
{
    size_t root = path_root_length(place.name);
    const char *path = root ? str_dup(includes->arena, (Str){place.name, root}) : place.folder;
    Names parts = names_split(includes->arena, place.name + root, "/");
    VEC_EACH (part, parts) {
        const char *spelling = find_spelling(includes, path, *part);
        if (!spelling)
            return NULL;
        path = path_join(includes->arena, path, spelling);
    }
    return try_path(includes, ".", path);
}

static bool is_package(Includes *includes, const char *folder, Str name)
{
    const Source *manifest = try_path(includes, folder, "package.json");
    json_t *json = manifest ? json_loadb(manifest->text.ptr, manifest->text.len, 0, NULL) : NULL;
    const char *own = json_string_value(json_object_get(json, "name"));
    bool same = own && str_is(name, own);
    json_decref(json);
    return same;
}

static const Source *try_place(Includes *includes, Places *places, const char *folder,
                               const char *name)
{
    VEC_PUSH(includes->arena, *places, (Place){folder, name});
    return try_path(includes, folder, name);
}

/* Unity reads these paths from the project's root. A checkout may hold less than a project: only
 * what is inside Assets, or one package. */
static const Source *try_project(Includes *includes, Places *places, const char *beside,
                                 const char *name)
{
    Arena *arena = includes->arena;
    name = path_join(arena, ".", name + strspn(name, "/"));
    Str inside = str_from(name);
    int root = choice_index("Assets Packages", str_dup(arena, str_cut(&inside, '/')));
    if (root < 0 || !inside.len)
        return NULL;
    Names above = fs_folders_upward(arena, beside);
    VEC_EACH (folder, *includes->folders)
        VEC_PUSH(arena, above, *folder);
    const Source *source = NULL;
    for (size_t i = 0; !source && i < above.count; i++)
        source = try_place(includes, places, above.items[i], name);
    Str in_package = inside, package = str_cut(&in_package, '/');
    for (size_t i = 0; !source && i < above.count; i++) {
        if (root == 1 && in_package.len && is_package(includes, above.items[i], package))
            source = try_place(includes, places, above.items[i], in_package.ptr);
        else
            source = try_place(includes, places, above.items[i], inside.ptr);
    }
    return source;
}

/* Unity's whole set of headers, as users pass for terrain and trees. Its core ones are written for
 * Unity's own uniforms, so the library still stands in for those. */
static bool is_unitys_folder(Includes *includes, const char *folder)
{
    return try_path(includes, folder, "HLSLSupport.cginc") &&
           try_path(includes, folder, "TerrainEngine.cginc");
}

static const Source *search(Includes *includes, const char *beside, const char *name)
{
    Places places = {0};
    const Source *source = try_place(includes, &places, beside, name);
    for (size_t i = 0; !source && i < includes->folders->count; i++)
        source = try_place(includes, &places, includes->folders->items[i], name);
    if (source && include_is_builtin(name))
        return is_unitys_folder(includes, places.items[places.count - 1].folder) ? NULL : source;
    if (source || include_is_builtin(name))
        return source;
    source = try_project(includes, &places, beside, name);
    for (size_t i = 0; !source && i < places.count; i++)
        source = try_any_case(includes, places.items[i]);
    return source;
}

static const Source *locate(Includes *includes, const Source *from, const char *name)
{
    Arena *arena = includes->arena;
    const char *beside = path_folder(arena, from->path);
    if (from->builtin)
        return source_embedded(arena, path_join(arena, beside, name));
    char *portable = str_dup(arena, str_from(name));
    for (char *slash = portable; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return search(includes, beside, portable);
}

const Source *includes_find(Includes *includes, const Source *from, const char *name)
{
    Hash key =
        hash_mix_number(hash_mix(hash_of(str_from(from->path)), str_from(name)), from->builtin);
    const Source **found = map_get(&includes->found, hash_str(&key));
    if (!found) {
        map_put(&includes->found, hash_str(&key), found = NEW(includes->arena, const Source *));
        *found = locate(includes, from, name);
        if (!from->builtin)
            VEC_PUSH(includes->arena, includes->lookups,
                     (IncludeLookup){from, str_dup(includes->arena, str_from(name)), *found});
    }
    return *found;
}

bool include_is_builtin(const char *name)
{
    return choice_index(BUILTIN_HEADERS, name) >= 0;
}

const char *include_feature(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(OTHER_HEADERS); i++)
        if (choice_index(OTHER_HEADERS[i].headers, name) >= 0)
            return OTHER_HEADERS[i].feature;
    return NULL;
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
