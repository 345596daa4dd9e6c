#include "language/branchable.h"

static bool is_directive(Span file, size_t at)
{
    return span_is(file, at, "#") && file.items[at].starts_line;
}

static bool directive_in(Span file, size_t at, const char *names)
{
    return is_directive(file, at) && at + 1 < file.count && str_in(file.items[at + 1].text, names);
}

/* A directive is one step. */
static size_t step(Span file, size_t at)
{
    bool whole_line = is_directive(file, at++);
    while (whole_line && at < file.count && !file.items[at].starts_line)
        at++;
    return at;
}

static int nesting_change(Span file, size_t at)
{
    return directive_in(file, at, "if ifdef ifndef") - directive_in(file, at, "endif");
}

/* The #if that an #elif belongs to. */
static size_t find_opening(Span file, size_t at)
{
    for (int depth = nesting_change(file, at); depth < 1 && at;)
        depth += nesting_change(file, --at);
    return at;
}

/* Where a walk through the code is. */
typedef struct {
    int braces, brackets;
    bool in_data; /* the declaration at hand is a struct or a block, and so no function */
    bool between_statements;
} Place;

static void pass_token(Place *place, Str text)
{
    place->braces += str_is(text, "{") - str_is(text, "}");
    place->brackets += str_is(text, "(") - str_is(text, ")");
    place->between_statements = !place->brackets && str_in(text, "; { }");
    if (!place->braces && !place->brackets)
        place->in_data =
            !place->between_statements &&
            (place->in_data || str_in(text, "struct cbuffer tbuffer uniform buffer ="));
}

/* Whether the name at `name` comes again between the end of its conditional and of its block. */
static bool is_named_later(Span file, size_t name, size_t end)
{
    Place place = {0};
    for (size_t at = step(file, end); at < file.count && place.braces >= 0; at = step(file, at)) {
        if (str_equal(file.items[at].text, file.items[name].text))
            return true;
        pass_token(&place, file.items[at].text);
    }
    return false;
}

/* `at` starts a statement. Any name in a declaration that no '=' precedes may be declared. */
static bool declares_for_later(Span file, size_t at, size_t end)
{
    if (!span_is_name(file, at) || !span_is_name(file, at + 1) ||
        str_in(file.items[at].text, "return else do"))
        return false;
    size_t stop = span_find(file, at, ";");
    for (; at < stop; at = span_find(file, at, ",;") + 1) {
        size_t name = span_find(file, at, "=,;");
        while (name > at && !span_is_name(file, name - 1))
            name--;
        if (name > at && is_named_later(file, name - 1, end))
            return true;
    }
    return false;
}

bool directive_is_branchable(const DirectiveTest *test)
{
    Span file = test->file;
    size_t start = find_opening(file, test->at), end = start;
    for (int depth = 1; depth && end < file.count;)
        depth += nesting_change(file, end = step(file, end));
    Place place = {0};
    for (size_t at = 0; at < start; at = step(file, at))
        if (!is_directive(file, at))
            pass_token(&place, file.items[at].text);
    int level = place.braces, depth = 0;
    if (place.in_data || !level || end == file.count || span_is(file, step(file, end), "else"))
        return false;
    for (size_t at = start; at <= end; at = step(file, at)) {
        bool starts = place.between_statements && place.braces == level;
        if (!is_directive(file, at)) {
            if (starts &&
                (str_in(file.items[at].text, "case default") || declares_for_later(file, at, end)))
                return false;
            pass_token(&place, file.items[at].text);
            if (place.braces < level)
                return false;
            continue;
        }
        int outer = depth, change = nesting_change(file, at);
        depth += change;
        bool ours = outer + (change > 0) == 1;
        if ((ours && !starts) || !directive_in(file, at, "if ifdef ifndef elif else endif"))
            return false;
    }
    return true;
}
