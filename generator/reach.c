#include "generator/reach.h"

/* How a declaration is written. A library function can be needed both ways. */
enum { AS_IS = 1, RENAMED = 2 };

typedef struct {
    Part part;
    const Decl *decl;
} Visit;

typedef VEC(Visit) Visits;

Reach *reach_create(Arena *arena, const MaterialCode *code, const Unit *unit, const Decls *template)
{
    Reach *reach = NEW(arena, Reach);
    *reach = (Reach){.arena = arena,
                     .code = code,
                     .unit = unit,
                     .parts = {unit->library->decls, unit->decls, template},
                     .resource_by_name = {.arena = arena}};
    for (Part part = 0; part < PART_COUNT; part++)
        reach->marks[part] = NEW_ARRAY(arena, uint8_t, reach->parts[part]->all.count);
    return reach;
}

static bool is_resource(const Reach *reach, Str name)
{
    const Block *block;
    return resources_uniform(&reach->code->resources, name, &block) ||
           resources_texture(&reach->code->resources, name);
}

/* The user's `float4 _Time;` only declares the library's variable again. */
static bool user_owns(const Reach *reach, Str name)
{
    DeclList decls = decls_named(reach->parts[PART_USER], name);
    VEC_EACH (decl, decls)
        if ((*decl)->kind != DECL_UNIFORM ||
            !decls_find(reach->parts[PART_LIBRARY], name, DECL_VARIABLE))
            return true;
    return is_resource(reach, name);
}

/* A uniform in the library is an optional property: the material's if it has one, else a constant.
 */
static bool is_supplied(const Reach *reach, const Decl *decl, Str name)
{
    return decl->kind == DECL_UNIFORM && is_resource(reach, name);
}

static void mark(Reach *reach, Visits *visits, Part part, const Decl *decl, uint8_t how)
{
    if (!reach->marks[part][decl->index])
        VEC_PUSH(reach->arena, *visits, (Visit){part, decl});
    reach->marks[part][decl->index] |= how;
}

/* GLSL is not translated, so it is judged by its looks: `_X = `, `_X.xy *= `, `_X[i]++` or `++_X`.
 */
static bool is_assignment(Span span, size_t at)
{
    size_t next = at + 1;
    while (span_is(span, next, ".") || span_is(span, next, "["))
        next = span_is(span, next, ".") ? next + 2 : span_closing(span, next) + 1;
    if (at && (span_is_name(span, at - 1) && !str_in(span.items[at - 1].text, "else do return")))
        return false; /* a local of the same name is being declared */
    return (next < span.count &&
            str_in(span.items[next].text, "= += -= *= /= %= &= |= ^= <<= >>= ++ --")) ||
           (at && str_in(span.items[at - 1].text, "++ --"));
}

static void use_resource(Reach *reach, Span span, size_t at)
{
    const Token *token = &span.items[at];
    ResourceUse *use = map_get(&reach->resource_by_name, token->text);
    if (!use) {
        const Decl *decl = unit_find(reach->unit, token->text, DECL_UNIFORM);
        use = NEW(reach->arena, ResourceUse);
        *use = (ResourceUse){token->text, token->pos, decl ? decl_field(decl, token->text) : NULL,
                             false};
        map_put(&reach->resource_by_name, token->text, use);
        VEC_PUSH(reach->arena, reach->resources, use);
    }
    use->assigned |=
        reach->unit->program->language == LANGUAGE_HLSL ? token->written : is_assignment(span, at);
}

void reach_keyword(Reach *reach, Str name)
{
    int index = keywords_find(reach->code->plan->keywords, name);
    if (index >= 0 && !mask_has(&reach->keywords, index))
        VEC_PUSH(reach->arena, reach->keyword_order, index);
    mask_set(&reach->keywords, index);
}

static void follow_users_name(Reach *reach, Visits *visits, Span span, size_t at)
{
    Str name = span.items[at].text;
    DeclList own = decls_named(reach->parts[PART_USER], name),
             library = decls_named(reach->parts[PART_LIBRARY], name);
    bool defined = false;
    VEC_EACH (decl, own) {
        defined |= (*decl)->kind != DECL_UNIFORM;
        if ((*decl)->kind != DECL_UNIFORM)
            mark(reach, visits, PART_USER, *decl, AS_IS);
    }
    if (!defined)
        use_resource(reach, span, at);
    VEC_EACH (overload, library) {
        bool visible = defined && (*overload)->kind == DECL_FUNCTION;
        VEC_EACH (decl, own)
            visible &= (*decl)->kind == DECL_FUNCTION && !decl_same_parameters(*decl, *overload);
        if (visible)
            mark(reach, visits, PART_LIBRARY, *overload, AS_IS);
    }
}

static bool names_users(const Reach *reach, Part from, const Token *token)
{
    return (from == PART_USER || token->users) && user_owns(reach, token->text);
}

static bool is_users_main(Part from, const Token *token)
{
    return (from == PART_USER || token->users) && str_is(token->text, "main");
}

static void follow(Reach *reach, Visits *visits, Part from, Span span, size_t at)
{
    const Token *token = &span.items[at];
    DeclList own = from == PART_TEMPLATE && !is_users_main(from, token)
                       ? decls_named(reach->parts[from], token->text)
                       : (DeclList){0};
    DeclList library = decls_named(reach->parts[PART_LIBRARY], token->text);
    if (own.count) {
        VEC_EACH (decl, own)
            mark(reach, visits, from, *decl, AS_IS);
    } else if (names_users(reach, from, token)) {
        follow_users_name(reach, visits, span, at);
    } else if (library.count) {
        VEC_EACH (decl, library) {
            if (is_supplied(reach, *decl, token->text))
                use_resource(reach, span, at);
            else
                mark(reach, visits, PART_LIBRARY, *decl,
                     user_owns(reach, token->text) ? RENAMED : AS_IS);
        }
    } else if ((str_starts_with(token->text, "mg_") ||
                (token->pos.source && !token->pos.source->builtin)) &&
               is_resource(reach, token->text)) {
        use_resource(reach, span, at);
    } else {
        reach_keyword(reach, token->text);
    }
}

static bool is_reference(Span span, size_t at)
{
    return span_is_name(span, at) && !span.items[at].local && !(at && span_is(span, at - 1, "."));
}

static bool is_member_name(const Decl *decl, const Token *token)
{
    const Field *field = decl->kind == DECL_STRUCT ? decl_field(decl, token->text) : NULL;
    return field && field->name.ptr == token->text.ptr;
}

static Span tokens_of(const Reach *reach, Part part, const Decl *decl)
{
    const Span *translated = part == PART_USER ? reach->unit->translated : NULL;
    return translated ? translated[decl->index] : decl->tokens;
}

static void drain(Reach *reach, Visits *visits)
{
    for (size_t i = 0; i < visits->count; i++) {
        Visit visit = visits->items[i];
        Span span = tokens_of(reach, visit.part, visit.decl);
        for (size_t at = 0; at < span.count; at++)
            if (is_reference(span, at) && span.items[at].text.ptr != visit.decl->self.name.ptr &&
                !is_member_name(visit.decl, &span.items[at]))
                follow(reach, visits, visit.part, span, at);
    }
}

void reach_name(Reach *reach, Part from, Str name)
{
    Visits visits = {0};
    follow(reach, &visits, from, (Span){&(Token){.text = name, .kind = TOKEN_NAME}, 1}, 0);
    /* What could not be parsed has no name to be reached by, and the compiler should say why. */
    VEC_EACH (decl, reach->parts[PART_USER]->all)
        if ((*decl)->kind == DECL_OTHER && !(*decl)->self.name.len)
            mark(reach, &visits, PART_USER, *decl, AS_IS);
    drain(reach, &visits);
}

void reach_rest_of_user(Reach *reach, const Reach *other)
{
    Visits visits = {0};
    VEC_EACH (decl, reach->parts[PART_USER]->all)
        if ((*decl)->kind != DECL_UNIFORM && !other->marks[PART_USER][(*decl)->index])
            mark(reach, &visits, PART_USER, *decl, AS_IS);
    drain(reach, &visits);
}

static bool is_renamed(const Reach *reach, Part part, const Token *token)
{
    if (part == PART_USER || (token->users && part == PART_TEMPLATE))
        return false;
    DeclList library = decls_named(reach->parts[PART_LIBRARY], token->text);
    return library.count && !is_supplied(reach, library.items[0], token->text) &&
           user_owns(reach, token->text);
}

static void write_text(const Reach *reach, const char *text, Tokens *out)
{
    Tokens tokens = tokens_from_text(reach->arena, str_from(text), (Pos){0});
    tokens_append(reach->arena, out, SPAN_OF(tokens));
}

static bool calls_function(const Reach *reach, Span span)
{
    for (size_t at = 0; at < span.count; at++)
        if (is_reference(span, at) && span_is(span, at + 1, "(") &&
            unit_find(reach->unit, span.items[at].text, DECL_FUNCTION))
            return true;
    return false;
}

/* The HLSL compiler credits an initialiser's calls to the function before it. If nothing calls that
 * one, it drops the functions called and crashes. So an empty function goes first, which `main`
 * calls. */
static void write_anchor(Reach *reach, Span variable, Tokens *out)
{
    if (reach->unit->program->language == LANGUAGE_HLSL && calls_function(reach, variable))
        write_text(reach, text_format(reach->arena, "void mg_anchor%d() {}", reach->anchors++),
                   out);
}

static void write_decl(Reach *reach, Part part, const Decl *decl, uint8_t how, Tokens *out)
{
    Span span = tokens_of(reach, part, decl);
    size_t body = decl_is_main(decl) ? span_find(span, 0, "{") : SIZE_MAX;
    if (decl->kind == DECL_VARIABLE)
        write_anchor(reach, span, out);
    size_t first = 0;
    if (decl->kind == DECL_UNIFORM) {
        Tokens constant = tokens_from_text(
            reach->arena,
            str_from(reach->unit->program->language == LANGUAGE_HLSL ? "static const" : "const"),
            span.items[0].pos);
        tokens_append(reach->arena, out, SPAN_OF(constant));
        first = span_is(span, 0, "uniform");
    }
    for (size_t at = first; at < span.count; at++) {
        Token token = span.items[at];
        bool keeps_name =
            (how == AS_IS && token.text.ptr == decl->self.name.ptr) || is_member_name(decl, &token);
        if (is_reference(span, at) && !keeps_name && is_renamed(reach, part, &token))
            token.text = str_from(text_format(reach->arena, "mg_library%.*s", STR_ARG(token.text)));
        if (is_users_main(part, &token))
            token.text = str_from("mg_user_main");
        if (token.kind != TOKEN_DROPPED)
            VEC_PUSH(reach->arena, *out, token);
        for (int i = 0; at == body && i < reach->anchors; i++)
            write_text(reach, text_format(reach->arena, "mg_anchor%d();", i), out);
    }
}

void reach_write(Reach *reach, Part part, Tokens *out)
{
    VEC_EACH (decl, reach->parts[part]->all)
        for (unsigned how = RENAMED; how >= AS_IS; how--)
            if (reach->marks[part][(*decl)->index] & how)
                write_decl(reach, part, *decl, (uint8_t)how, out);
}
