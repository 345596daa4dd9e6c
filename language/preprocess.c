#include "language/preprocess.h"

#include "language/expression.h"

typedef struct {
    Pos pos;
    bool active, taken, in_else;
} Branch;

/* The state within one file. */
typedef struct {
    Preprocessor *pp;
    Arena *arena;
    Diags *diags;
    VEC(Branch) branches;
    Tokens text; /* not yet expanded: a macro's arguments may span a conditional */
} Scan;

static bool is_active(const Scan *scan)
{
    return !scan->branches.count || scan->branches.items[scan->branches.count - 1].active;
}

static bool flush(Scan *scan)
{
    bool ok = macros_expand(scan->pp->macros, SPAN_OF(scan->text), &scan->pp->out);
    scan->text.count = 0;
    return ok;
}

static bool keyword_is_on(Scan *scan, const Token *name)
{
    Preprocessor *pp = scan->pp;
    if (macros_state(pp->macros, name->text) != MACRO_UNKNOWN)
        return false;
    VEC_EACH (dynamic, pp->dynamic)
        if (str_is(name->text, *dynamic))
            diag_error(
                scan->diags, name->pos, ID_DYNAMIC_BRANCH,
                "'%s' is a dynamic_branch keyword, decided at run time; test it with 'if (%s)'",
                *dynamic, *dynamic);
    int index = pp->keywords ? keywords_find(pp->keywords, name->text) : -1;
    mask_set(&pp->tested, index);
    return mask_has(&pp->on, index);
}

/* The library makes X follow keywords by defining MG_DEFINED_X as those of which one must be on. */
static bool is_implied(Scan *scan, const Token *name)
{
    const Macros *macros = scan->pp->macros;
    if (macros_state(macros, name->text) != MACRO_UNKNOWN)
        return false;
    Span keywords = macros_library_body(
        macros, str_from(text_format(scan->arena, "MG_DEFINED_%.*s", STR_ARG(name->text))));
    VEC_EACH (keyword, keywords)
        if (keyword_is_on(scan, keyword))
            return true;
    return false;
}

static bool is_defined(Scan *scan, const Token *name)
{
    return macros_state(scan->pp->macros, name->text) == MACRO_DEFINED ||
           keyword_is_on(scan, name) || is_implied(scan, name);
}

static Token truth(bool value, Pos pos)
{
    return (Token){.text = str_from(value ? "1" : "0"), .pos = pos, .kind = TOKEN_NUMBER};
}

static Tokens replace_defined(Scan *scan, Span line)
{
    Tokens out = {0};
    for (size_t i = 0; i < line.count; i++) {
        bool bracketed = span_is(line, i + 1, "(") && span_is(line, i + 3, ")");
        if (span_is(line, i, "defined") && span_is_name(line, i + 1 + bracketed)) {
            VEC_PUSH(scan->arena, out,
                     truth(is_defined(scan, &line.items[i + 1 + bracketed]), line.items[i].pos));
            i += bracketed ? 3 : 1;
        } else {
            VEC_PUSH(scan->arena, out, line.items[i]);
        }
    }
    return out;
}

static bool test(Scan *scan, const Token *directive, Span line)
{
    if (str_in(directive->text, "ifdef ifndef")) {
        if (!span_is_name(line, 0))
            return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR, "#%.*s needs a name",
                              STR_ARG(directive->text));
        return is_defined(scan, &line.items[0]) == str_is(directive->text, "ifdef");
    }
    Tokens given = replace_defined(scan, line), expanded = {0};
    if (!macros_expand(scan->pp->macros, SPAN_OF(given), &expanded))
        return false;
    Tokens numbers = replace_defined(scan, SPAN_OF(expanded));
    VEC_EACH (token, numbers)
        if (token->kind == TOKEN_NAME && !str_is(token->text, "true"))
            *token = truth(keyword_is_on(scan, token) || is_implied(scan, token), token->pos);
    double value;
    if (!expression_evaluate(SPAN_OF(numbers), &value))
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR,
                          "#%.*s needs a constant expression", STR_ARG(directive->text));
    return value != 0;
}

static bool run_conditional(Scan *scan, const Token *directive, Span line)
{
    if (directive->text.ptr[0] == 'i') {
        bool outer = is_active(scan), active = outer && test(scan, directive, line);
        VEC_PUSH(scan->arena, scan->branches,
                 (Branch){directive->pos, active, active || !outer, false});
        return true;
    }
    if (!scan->branches.count)
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR, "#%.*s without #if",
                          STR_ARG(directive->text));
    Branch *branch = &scan->branches.items[scan->branches.count - 1];
    if (str_is(directive->text, "endif")) {
        scan->branches.count--;
        return true;
    }
    if (branch->in_else)
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR, "#%.*s after #else",
                          STR_ARG(directive->text));
    branch->in_else = str_is(directive->text, "else");
    branch->active = !branch->taken && (branch->in_else || test(scan, directive, line));
    branch->taken |= branch->active;
    return true;
}

static const char *spell(Arena *arena, Span line)
{
    Buf text = {.arena = arena};
    VEC_EACH (token, line)
        buf_format(&text, "%s%.*s", text.len && token->after_space ? " " : "",
                   STR_ARG(token->text));
    return buf_str(&text).ptr;
}

static size_t times_listed(const SourceList *list, const Source *source)
{
    size_t times = 0;
    VEC_EACH (other, *list)
        times += hash_equal((*other)->hash, source->hash);
    return times;
}

static bool run_include(Scan *scan, const Token *directive, Span line)
{
    Preprocessor *pp = scan->pp;
    Tokens expanded = {0};
    if (span_is_name(line, 0) && macros_expand(pp->macros, line, &expanded))
        line = SPAN_OF(expanded);
    size_t end = span_is(line, 0, "<") ? span_find(line, 0, ">") : 0;
    if (end == line.count || (!end && line.items[0].kind != TOKEN_STRING))
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR,
                          "#include needs a \"file\"");
    Pos pos = line.items[0].pos;
    const char *quoted = spell(scan->arena, span_slice(line, 0, end + 1));
    const char *name = str_dup(scan->arena, (Str){quoted + 1, strlen(quoted) - 2});
    const Source *source = includes_find(pp->includes, directive->pos.source, name);
    if (!source && include_unsupported_feature(name))
        return diag_error(scan->diags, pos, ID_UNSUPPORTED,
                          "'%s' is Unity's header for %s, which matgen does not support", name,
                          include_unsupported_feature(name));
    if (!source)
        return include_is_builtin(name) ||
               diag_error(scan->diags, pos, ID_INCLUDE,
                          "cannot find '%s' beside this file or in the include folders", name);
    if (source->error)
        return diag_error(scan->diags, pos, ID_READ, "cannot read '%s': %s", source->path,
                          source->error);
    if (times_listed(&pp->once, source))
        return true;
    /* A header with a guard may reach itself once; it then stops by itself. */
    if (times_listed(&pp->open, source) > 1)
        return diag_error(scan->diags, pos, ID_CYCLE, "'%s' includes itself in a cycle", name);
    if (pp->open.count > INCLUDE_MAX_DEPTH || ++pp->included > INCLUDE_MAX_COUNT)
        return diag_error(scan->diags, pos, ID_LIMIT,
                          "includes pass the limit of %d deep or %d in all", INCLUDE_MAX_DEPTH,
                          INCLUDE_MAX_COUNT);
    return preprocess_code(pp, &(Code){.source = source, .text = source->text});
}

static void run_pragma(Scan *scan, Span line)
{
    if (!span_is_name(line, 0))
        return;
    const Token *word = &line.items[0];
    if (str_is(word->text, "once"))
        VEC_PUSH(scan->arena, scan->pp->once, word->pos.source);
    else if (str_starts_with(word->text, "multi_compile") ||
             str_starts_with(word->text, "shader_feature") ||
             str_in(word->text, "dynamic_branch surface skip_variants pack_matrix"))
        diag_warning(scan->diags, word->pos, ID_PRAGMA,
                     "'#pragma %.*s' has no effect here; options and keyword sets count only "
                     "in a material's 'keywords' or in a .shader file itself",
                     STR_ARG(word->text));
}

static bool run_directive(Scan *scan, const Token *directive, Span line)
{
    Str name = directive->text;
    if (str_in(name, "if ifdef ifndef elif else endif"))
        return run_conditional(scan, directive, line);
    if (!is_active(scan) || str_in(name, "line version"))
        return true;
    if (!flush(scan))
        return false;
    if (str_in(name, "include include_with_pragmas"))
        return run_include(scan, directive, line);
    if (str_is(name, "error"))
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR, "#error %s",
                          spell(scan->arena, line));
    if (str_is(name, "warning"))
        diag_warning(scan->diags, directive->pos, ID_PREPROCESSOR, "#warning %s",
                     spell(scan->arena, line));
    else if (str_is(name, "pragma"))
        run_pragma(scan, line);
    else if (!str_in(name, "define undef"))
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR,
                          "unsupported directive '#%.*s'", STR_ARG(name));
    else if (!span_is_name(line, 0))
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR, "#%.*s needs a name",
                          STR_ARG(name));
    else if (str_is(name, "define"))
        macros_define(scan->pp->macros, line);
    else
        macros_undefine(scan->pp->macros, line.items[0].text);
    return true;
}

bool preprocess_tokens(Preprocessor *preprocessor, Span tokens)
{
    Macros *macros = preprocessor->macros;
    Scan scan = {.pp = preprocessor, .arena = macros->arena, .diags = macros->diags};
    size_t errors = scan.diags->errors;
    for (size_t at = 0, end; at < tokens.count; at = end) {
        for (end = at + 1; end < tokens.count && !tokens.items[end].starts_line;)
            end++;
        macros->produced += end - at;
        if (macros->produced > MACRO_MAX_TOKENS)
            return diag_error(scan.diags, tokens.items[at].pos, ID_LIMIT,
                              "the code passes the limit of %d tokens", MACRO_MAX_TOKENS);
        if (!span_is(tokens, at, "#")) {
            if (is_active(&scan))
                tokens_append(scan.arena, &scan.text, span_slice(tokens, at, end));
        } else if (end > at + 1 &&
                   !run_directive(&scan, &tokens.items[at + 1], span_slice(tokens, at + 2, end))) {
            return false;
        }
    }
    if (scan.branches.count)
        return diag_error(scan.diags, scan.branches.items[0].pos, ID_PREPROCESSOR,
                          "this #if has no #endif");
    return flush(&scan) && errors == scan.diags->errors;
}

bool preprocess_code(Preprocessor *preprocessor, const Code *code)
{
    VEC_PUSH(preprocessor->macros->arena, preprocessor->open, code->source);
    bool ok = preprocess_tokens(preprocessor, includes_tokens(preprocessor->includes, code));
    preprocessor->open.count--;
    return ok;
}
