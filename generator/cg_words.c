#include "generator/cg.h"

/* The compiler reserves these wherever they stand. */
static const char RESERVED[] =
    "auto catch char const_cast delete dynamic_cast enum explicit friend goto layout long mutable "
    "new operator private protected public reinterpret_cast short signed sizeof static_cast string "
    "template this throw try typename union using virtual line lineadj point triangle triangleadj "
    "sample sampler texture centroid linear shared precise";

static const struct {
    const char *words, *scalar;
} SCALARS[] = {
    {"float half fixed double min16float min10float", "float"},
    {"int min16int min12int", "int"},
    {"uint dword min16uint", "uint"},
    {"bool", "bool"},
};

static const struct {
    const char *words, *type;
} TEXTURES[] = {
    {"texture2D", "Texture2D"},
    {"texture3D", "Texture3D"},
    {"textureCUBE TextureCUBE", "TextureCube"},
};

typedef struct {
    Arena *arena;
    Diags *diags;
    Span in;
    Tokens out;
    Map structs;
} Respeller;

static void put_text(Respeller *respeller, const Token *in_place_of, const char *text)
{
    Tokens tokens = tokens_from_text(respeller->arena, str_from(text), in_place_of->pos);
    tokens.items[0].after_space = in_place_of->after_space;
    tokens_append(respeller->arena, &respeller->out, SPAN_OF(tokens));
}

/* `1h`, `2f`, `1.0L` and `0.5.xxx`. NULL when the literal can stay. */
static const char *plain_number(Arena *arena, Str text)
{
    size_t end = text.len;
    while (end && strchr("xr", text.ptr[end - 1]))
        end--;
    bool swizzled = end < text.len && text.ptr[end - 1] == '.';
    Str number = {text.ptr, swizzled ? end - 1 : text.len};
    bool hex = number.len > 1 && char_lower(number.ptr[1]) == 'x';
    bool real = memchr(number.ptr, '.', number.len) || memchr(number.ptr, 'e', number.len) ||
                memchr(number.ptr, 'E', number.len);
    char suffix = char_lower(number.ptr[number.len - 1]);
    bool cut = !hex && (suffix == 'h' || suffix == 'l' || (suffix == 'f' && !real));
    if (!cut && !swizzled)
        return NULL;
    number.len -= cut;
    return text_format(arena, swizzled ? "(%.*s%s).%.*s" : "%.*s%s%.*s", STR_ARG(number),
                       cut && !real && suffix != 'l' ? ".0" : "",
                       (int)(swizzled ? text.len - end : 0), text.ptr + end);
}

static bool is_size(char c)
{
    return c >= '1' && c <= '4';
}

/* Splits `half3x4` into `half` and `3x4`, and gives the scalar type that stands for the first. */
static const char *scalar_of(Str word, Str *shape)
{
    size_t len = word.len;
    if (len > 3 && is_size(word.ptr[len - 1]) && word.ptr[len - 2] == 'x' &&
        is_size(word.ptr[len - 3]))
        len -= 3;
    else if (is_size(word.ptr[len - 1]))
        len--;
    *shape = (Str){word.ptr + len, word.len - len};
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        if (str_in((Str){word.ptr, len}, SCALARS[i].words))
            return SCALARS[i].scalar;
    return NULL;
}

/* `vector`, `matrix`, `vector<half, 3>` or `matrix<float, 3, 4>`. Gives the tokens used, or 0. */
static size_t respell_generic(Respeller *respeller, size_t at)
{
    Span in = respeller->in;
    bool matrix = char_lower(in.items[at].text.ptr[0]) == 'm';
    size_t close = at + (matrix ? 7 : 5);
    Str shape;
    if (span_is_name(in, at + 1)) {
        put_text(respeller, &in.items[at], matrix ? "float4x4" : "float4");
        return 1;
    }
    const char *scalar = span_is(in, at + 1, "<") && span_is(in, close, ">")
                             ? scalar_of(in.items[at + 2].text, &shape)
                             : NULL;
    if (!scalar)
        return 0;
    put_text(respeller, &in.items[at],
             text_format(respeller->arena, matrix ? "%s%.*sx%.*s" : "%s%.*s", scalar,
                         STR_ARG(in.items[at + 4].text), STR_ARG(in.items[close - 1].text)));
    return close + 1 - at;
}

static size_t respell_type(Respeller *respeller, size_t at)
{
    Span in = respeller->in;
    bool is_unsigned = span_is(in, at, "unsigned") && span_is_name(in, at + 1);
    Str word = in.items[at + is_unsigned].text, shape;
    const char *scalar = scalar_of(word, &shape);
    if (!scalar && is_unsigned) {
        put_text(respeller, &in.items[at], "uint");
        return 1;
    }
    bool lone = str_is(shape, "1") || str_is(shape, "1x1");
    if (!scalar)
        return 0;
    if (str_starts_with(word, "double") ||
        (shape.len == 3 && !lone && !text_equal(scalar, "float"))) {
        diag_warning(respeller->diags, in.items[at].pos, ID_PRECISION,
                     "few targets have '%.*s', so it holds floats here", STR_ARG(word));
        scalar = "float";
    }
    if (!is_unsigned && !lone && str_starts_with(word, scalar))
        return 0;
    put_text(respeller, &in.items[at],
             text_format(respeller->arena, "%s%.*s", is_unsigned ? "uint" : scalar,
                         (int)(lone ? 0 : shape.len), shape.ptr));
    return 1 + is_unsigned;
}

static size_t respell_texture(Respeller *respeller, size_t at)
{
    Span in = respeller->in;
    const char *type = NULL;
    /* Cg's `sampler` is a texture and HLSL's is not, so its name decides. */
    if (span_is(in, at, "sampler") && span_is_name(in, at + 1))
        type = str_starts_with(in.items[at + 1].text, "sampler") ? "SamplerState" : "Texture2D";
    for (size_t i = 0; i < COUNT_OF(TEXTURES); i++)
        if (str_in(in.items[at].text, TEXTURES[i].words))
            type = TEXTURES[i].type;
    if (!type || !(span_is_name(in, at + 1) || span_is(in, at + 1, "<")))
        return 0;
    put_text(respeller, &in.items[at], type);
    return 1;
}

static size_t respell(Respeller *respeller, size_t at)
{
    const Token *token = &respeller->in.items[at];
    if (token->kind == TOKEN_NAME && respell_texture(respeller, at))
        return 1;
    if (token->kind == TOKEN_NAME)
        return str_in(token->text, "vector matrix Vector Matrix") &&
                       !map_get(&respeller->structs, token->text)
                   ? respell_generic(respeller, at)
                   : respell_type(respeller, at);
    const char *number =
        token->kind == TOKEN_NUMBER ? plain_number(respeller->arena, token->text) : NULL;
    if (token->text.len == 3 && token->text.ptr[0] == '\'')
        number = text_format(respeller->arena, "%d", token->text.ptr[1]);
    if (number)
        put_text(respeller, token, number);
    return number != NULL;
}

Tokens cg_respell(Arena *arena, Diags *diags, Span tokens)
{
    Respeller respeller = {arena, diags, tokens, {0}, {.arena = arena}};
    int parentheses = 0;
    for (size_t at = 0, used; at < tokens.count; at += used ? used : 1) {
        parentheses += span_is(tokens, at, "(") - span_is(tokens, at, ")");
        /* What an empty macro leaves in a struct. */
        bool idle = !parentheses && at && span_is(tokens, at, ";") &&
                    (span_is(tokens, at - 1, ";") || span_is(tokens, at - 1, "{"));
        if (at && span_is(tokens, at - 1, "struct"))
            map_add(&respeller.structs, tokens.items[at].text);
        used = respell(&respeller, at);
        if (!used && !idle)
            VEC_PUSH(arena, respeller.out, tokens.items[at]);
    }
    return respeller.out;
}

bool cg_is_reserved(Str name)
{
    return name.ptr[0] >= 'a' && str_in(name, RESERVED);
}

void cg_rename_reserved(Arena *arena, const Resources *resources, Span tokens)
{
    for (size_t at = 0; at < tokens.count; at++) {
        Str *name = &tokens.items[at].text;
        /* Before another name it is a qualifier. */
        if (!span_is_name(tokens, at) || span_is_name(tokens, at + 1) || !cg_is_reserved(*name))
            continue;
        /* A texture must reach the output under its own name, and this prefix is taken off. */
        const char *prefix = resources_texture(resources, *name) ? UNIFORM_PREFIX : "mg_named_";
        *name = str_from(text_format(arena, "%s%.*s", prefix, STR_ARG(*name)));
    }
}

static bool is_sampler(const Unit *unit, Str name)
{
    const Decl *decl = unit_find(unit, name, DECL_VARIABLE);
    return decl && str_starts_with(decl->fields.items[0].type, "Sampler") &&
           !str_starts_with(name, "mg_");
}

void cg_check_samplers(Diags *diags, const Resources *resources, const Unit *unit, Span tokens)
{
    for (size_t at = 4; at < tokens.count; at++) {
        const Token *sampler = &tokens.items[at];
        /* `texture.Sample(sampler`, or the arguments `texture, sampler`. */
        bool method = span_is(tokens, at - 1, "(") && span_is(tokens, at - 3, ".");
        if (!span_is_name(tokens, at) || sampler->local ||
            !(method || span_is(tokens, at - 1, ",")) || !is_sampler(unit, sampler->text))
            continue;
        const Token *texture = &tokens.items[at - (method ? 4 : 2)];
        Str owner = sampler->text;
        if (str_starts_with(owner, "sampler"))
            owner = (Str){owner.ptr + strlen("sampler"), owner.len - strlen("sampler")};
        bool is_material_texture =
            resources_texture(resources, texture->text) && !str_starts_with(texture->text, "mg_");
        if (texture->local ? method : is_material_texture && !str_equal(owner, texture->text))
            diag_warning(diags, sampler->pos, ID_SAMPLER,
                         "'%.*s' has no effect: every texture is bound with a sampler of its own, "
                         "so give '%.*s' the filtering and wrapping that this one has",
                         STR_ARG(sampler->text), STR_ARG(texture->text));
    }
}
