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
    Span file;
    size_t at; /* where the line at hand starts */
    VEC(Branch) branches;
    VEC(Span) text; /* not yet expanded: a macro's arguments may span a conditional */
} Scan;

static bool is_active(const Scan *scan)
{
    return !scan->branches.count || scan->branches.items[scan->branches.count - 1].active;
}

static bool flush(Scan *scan)
{
    bool ok = macros_expand(scan->pp->macros, scan->text.items, scan->text.count, &scan->pp->out);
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
    if (index >= 0)
        VEC_PUSH(scan->arena, pp->tests,
                 (DirectiveTest){index, scan->file.items[scan->at].pos, scan->file, scan->at});
    return mask_has(&pp->on, index);
}

/* The library makes X follow keywords by defining MG_DEFINED_X as those of which one must be on,
 * or after a '!' as those of which none may be. */
static bool is_implied(Scan *scan, const Token *name)
{
    const Macros *macros = scan->pp->macros;
    if (macros_state(macros, name->text) != MACRO_UNKNOWN)
        return false;
    Span keywords = macros_library_body(
        macros, str_from(text_format(scan->arena, "MG_DEFINED_%.*s", STR_ARG(name->text))));
    bool negated = span_is(keywords, 0, "!");
    for (size_t i = negated; i < keywords.count; i++)
        if (keyword_is_on(scan, &keywords.items[i]))
            return !negated;
    return negated;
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

static void replace_defined(Scan *scan, Tokens *tokens)
{
    Span line = SPAN_OF(*tokens);
    tokens->count = 0;
    for (size_t i = 0; i < line.count; i++) {
        Token token = line.items[i];
        bool bracketed = span_is(line, i + 1, "(") && span_is(line, i + 3, ")");
        if (span_is(line, i, "defined") && span_is_name(line, i + 1 + bracketed)) {
            token = truth(is_defined(scan, &line.items[i + 1 + bracketed]), token.pos);
            i += bracketed ? 3 : 1;
        }
        tokens->items[tokens->count++] = token;
    }
}

static bool passes_limit(Diags *diags, Pos pos)
{
    return diag_error(diags, pos, ID_LIMIT, "the code passes the limit of %d tokens",
                      MACRO_MAX_TOKENS);
}

static bool count_tokens(Scan *scan, Span span)
{
    return (scan->pp->macros->produced += span.count) <= MACRO_MAX_TOKENS || !span.count ||
           passes_limit(scan->diags, span.items[0].pos);
}

/* Replaces a directive's operands with their expansion, which lasts until the next directive. */
static bool expand_operands(Scan *scan, Span *line)
{
    Preprocessor *pp = scan->pp;
    if (!count_tokens(scan, *line))
        return false;
    pp->operands.count = pp->expanded.count = 0;
    VEC_EACH (token, *line)
        tokens_push(scan->arena, &pp->operands, *token);
    replace_defined(scan, &pp->operands);
    if (!macros_expand(pp->macros, &SPAN_OF(pp->operands), 1, &pp->expanded))
        return false;
    replace_defined(scan, &pp->expanded);
    *line = SPAN_OF(pp->expanded);
    return true;
}

static bool test(Scan *scan, const Token *directive, Span line)
{
    if (str_in(directive->text, "ifdef ifndef")) {
        if (!span_is_name(line, 0))
            return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR, "#%.*s needs a name",
                              STR_ARG(directive->text));
        return is_defined(scan, &line.items[0]) == str_is(directive->text, "ifdef");
    }
    if (!expand_operands(scan, &line))
        return false;
    VEC_EACH (token, line)
        if (token->kind == TOKEN_NAME && !str_is(token->text, "true"))
            *token = truth(keyword_is_on(scan, token) || is_implied(scan, token), token->pos);
    double value;
    if (!expression_evaluate(line, &value))
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR,
                          "#%.*s needs a constant expression", STR_ARG(directive->text));
    return value != 0;
}

static bool run_conditional(Scan *scan, const Token *directive, Span line)
{
    if (directive->text.ptr[0] == 'i') {
        bool active = test(scan, directive, line);
        VEC_PUSH(scan->arena, scan->branches, (Branch){directive->pos, active, active, false});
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

/* The part of the library that only an #include of this header of Unity's brings in, if any. */
static const Source *find_stand_in(Preprocessor *pp, const char *name)
{
    Arena *arena = pp->macros->arena;
    Str rest = str_from(name), stem = str_cut(&rest, '.');
    Span file = macros_library_body(pp->macros,
                                    str_from(text_format(arena, "MG_HEADER_%.*s", STR_ARG(stem))));
    if (!file.count)
        return NULL;
    Str quoted = file.items[0].text;
    return includes_find(pp->includes, file.items[0].pos.source,
                         str_dup(arena, (Str){quoted.ptr + 1, quoted.len - 2}));
}

/* Like Unity's compiler, this also looks from each file on the way here, the nearest first. */
static const Source *find_include(Preprocessor *pp, const Source *from, const char *name)
{
    const Source *source = includes_find(pp->includes, from, name);
    if (!source && include_is_builtin(name))
        return find_stand_in(pp, name);
    for (size_t i = pp->open.count; !source && i--;)
        source = includes_find(pp->includes, pp->open.items[i], name);
    return source;
}

static bool enter_file(Scan *scan, const Source *source, Pos pos)
{
    Preprocessor *pp = scan->pp;
    Macros *macros = pp->macros;
    const Origin *outer = macros->within;
    if (!pos.source || !pos.source->builtin)
        macros->within = arena_copy(scan->arena, &(Origin){outer, .pos = pos}, sizeof(Origin));
    size_t active_lines = pp->active_lines;
    if (!preprocess_code(pp, &(Code){.source = source, .text = source->text}))
        return false;
    macros->within = outer;
    pp->included -= pp->active_lines == active_lines; /* its guard left all of it out */
    return true;
}

static bool run_include(Scan *scan, const Token *directive, Span line)
{
    Preprocessor *pp = scan->pp;
    if (span_is_name(line, 0) && !expand_operands(scan, &line))
        return false;
    size_t end = span_is(line, 0, "<") ? span_find(line, 0, ">") : 0;
    if (end == line.count || (!end && line.items[0].kind != TOKEN_STRING))
        return diag_error(scan->diags, directive->pos, ID_PREPROCESSOR,
                          "#include needs a \"file\"");
    Pos pos = line.items[0].pos;
    const char *quoted = spell(scan->arena, span_slice(line, 0, end + 1));
    const char *name = str_dup(scan->arena, (Str){quoted + 1, strlen(quoted) - 2});
    const Source *source = find_include(pp, directive->pos.source, name);
    if (!source && include_feature(name))
        return diag_error(scan->diags, pos, ID_UNSUPPORTED,
                          "'%s' is Unity's header for %s, which matgen does not have; pass your "
                          "copy of Unity's CGIncludes folder with -I",
                          name, include_feature(name));
    if (!source)
        return include_is_builtin(name) ||
               diag_error(scan->diags, pos, ID_INCLUDE,
                          "cannot find '%s' beside this file or in the include folders", name);
    if (source->error)
        return diag_error(scan->diags, pos, ID_READ, "cannot read '%s': %s", source->path,
                          source->error);
    if (map_get(&pp->once, hash_str(&source->hash)))
        return true;
    /* A header with a guard may reach itself once; it then stops by itself. */
    if (times_listed(&pp->open, source) > 1)
        return diag_error(scan->diags, pos, ID_CYCLE, "'%s' includes itself in a cycle", name);
    if (pp->open.count > INCLUDE_MAX_DEPTH || ++pp->included > INCLUDE_MAX_COUNT)
        return diag_error(scan->diags, pos, ID_LIMIT,
                          "includes pass the limit of %d deep or %d in all", INCLUDE_MAX_DEPTH,
                          INCLUDE_MAX_COUNT);
    return enter_file(scan, source, pos);
}

static void run_pragma(Scan *scan, Span line)
{
    if (!span_is_name(line, 0))
        return;
    const Token *word = &line.items[0];
    if (str_is(word->text, "once"))
        map_add(&scan->pp->once, hash_str(&word->pos.source->hash));
    else if (str_starts_with(word->text, "multi_compile") ||
             str_starts_with(word->text, "shader_feature") ||
             str_in(word->text, "dynamic_branch surface skip_variants pack_matrix"))
        diag_warning(scan->diags, word->pos, ID_PRAGMA,
                     "'#pragma %.*s' has no effect here; options and keyword sets count only "
                     "in a material's 'keywords' or in a .shader file itself",
                     STR_ARG(word->text));
}

/* Diagnostics keep to the real file and line, so only __LINE__ follows it. */
static bool run_line(Scan *scan, const Token *directive, Span line)
{
    double number;
    if (!expand_operands(scan, &line))
        return false;
    if (line.count && expression_evaluate(span_slice(line, 0, 1), &number) && number < INT32_MAX)
        macros_renumber(scan->pp->macros, directive->pos, (long)number);
    return true;
}

static bool run_directive(Scan *scan, const Token *directive, Span line)
{
    Str name = directive->text;
    if (str_in(name, "if ifdef ifndef elif else endif"))
        return run_conditional(scan, directive, line);
    scan->pp->active_lines++;
    if (str_is(name, "version"))
        return true;
    if (!flush(scan))
        return false;
    if (str_is(name, "line"))
        return run_line(scan, directive, line);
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

/* The index of the #elif, #else or #endif that ends the lines from `start`. They are walked once in
 * a run, so a file that its guard leaves out costs nothing however long it is. */
static size_t skip_group(Preprocessor *pp, Span tokens, size_t start)
{
    const Token *first = tokens.items + start, *known = map_get(&pp->skips, KEY_OF(first));
    if (known)
        return (size_t)(known - tokens.items);
    size_t at = start;
    for (int depth = 0; at < tokens.count; at++) {
        if (!tokens.items[at].starts_line || !span_is(tokens, at, "#") ||
            !span_is_name(tokens, at + 1) || tokens.items[at + 1].starts_line)
            continue;
        Str name = tokens.items[at + 1].text;
        if (!depth && str_in(name, "elif else endif"))
            break;
        depth += str_in(name, "if ifdef ifndef") - str_is(name, "endif");
    }
    map_put(&pp->skips, KEY_OF(first), tokens.items + at);
    return at;
}

static void add_text(Scan *scan, Span line)
{
    Span *last = scan->text.count ? &scan->text.items[scan->text.count - 1] : NULL;
    scan->pp->active_lines++;
    if (last && last->items + last->count == line.items)
        last->count += line.count;
    else
        VEC_PUSH(scan->arena, scan->text, line);
}

/* `counted` tells that the limit has been charged with all of the tokens. */
static bool scan_tokens(Preprocessor *pp, Span tokens, bool counted)
{
    Scan scan = {.pp = pp, .arena = pp->macros->arena, .diags = pp->macros->diags, .file = tokens};
    size_t errors = scan.diags->errors;
    pp->once.arena = pp->skips.arena = scan.arena;
    for (size_t at = 0, end; at < tokens.count;
         at = is_active(&scan) ? end : skip_group(pp, tokens, end)) {
        for (end = at + 1; end < tokens.count && !tokens.items[end].starts_line;)
            end++;
        Span line = span_slice(tokens, scan.at = at, end);
        if (!counted && !count_tokens(&scan, line))
            return false;
        if (!span_is(line, 0, "#"))
            add_text(&scan, line);
        else if (line.count > 1 &&
                 !run_directive(&scan, &line.items[1], span_slice(line, 2, line.count)))
            return false;
        if (scan.diags->errors != errors && pp->macros->produced > MACRO_MAX_TOKENS)
            return false;
    }
    if (scan.branches.count)
        return diag_error(scan.diags, scan.branches.items[0].pos, ID_PREPROCESSOR,
                          "this #if has no #endif");
    return flush(&scan) && errors == scan.diags->errors;
}

bool preprocess_tokens(Preprocessor *preprocessor, Span tokens)
{
    return scan_tokens(preprocessor, tokens, false);
}

/* The first time, a text counts in full and before it is read, as all of it will be in memory. */
static bool scan_code(Preprocessor *pp, const Code *code)
{
    Macros *macros = pp->macros;
    pp->entered.arena = macros->arena;
    if (!map_add(&pp->entered, KEY_OF(code->text)))
        return scan_tokens(pp, includes_tokens(pp->includes, code), false);
    Pos excess = tokens_excess(
        code, macros->produced < MACRO_MAX_TOKENS ? MACRO_MAX_TOKENS - macros->produced : 0);
    if (excess.source)
        return passes_limit(macros->diags, excess);
    Span tokens = includes_tokens(pp->includes, code);
    macros->produced += tokens.count;
    return scan_tokens(pp, tokens, true);
}

bool preprocess_code(Preprocessor *preprocessor, const Code *code)
{
    Macros *macros = preprocessor->macros;
    long line_shift = macros->line_shift;
    macros->line_shift = 0;
    VEC_PUSH(macros->arena, preprocessor->open, code->source);
    bool ok = scan_code(preprocessor, code);
    macros->line_shift = line_shift;
    if (!--preprocessor->open.count && !ok)
        origin_explain(macros->diags, macros->within); /* a failure leaves it at the fault */
    return ok;
}
