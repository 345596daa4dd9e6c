/* SPIRV-Cross writes each statement and each brace on a line of its own, and braces every body. */
#include "compiler/fxc/fxc.h"

typedef enum { BODY_OTHER, BODY_BRANCH, BODY_LOOP, BODY_SWITCH } BodyKind;

typedef struct Line {
    Str indent, text;
    struct Line *opener; /* the `{` of the body that it is in, or that it closes */
    /* Of a `{`: */
    BodyKind kind;
    struct Line *closer;
    bool flagged; /* a `continue` leaves this switch, or a switch in this loop */
} Line;

typedef VEC(Line) Lines;

static BodyKind kind_after(Str heading)
{
    static const struct {
        const char *word;
        BodyKind kind;
    } WORDS[] = {{"if", BODY_BRANCH},  {"else", BODY_BRANCH}, {"for", BODY_LOOP},
                 {"while", BODY_LOOP}, {"do", BODY_LOOP},     {"switch", BODY_SWITCH}};
    Str word = str_cut(&heading, ' ');
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (str_is(word, WORDS[i].word))
            return WORDS[i].kind;
    return BODY_OTHER;
}

static Lines read_lines(Arena *arena, Str rest)
{
    Lines lines = {0};
    while (rest.len) {
        Str whole = str_cut(&rest, '\n'), text = str_trim(whole);
        VEC_PUSH(arena, lines,
                 (Line){.indent = {whole.ptr, (size_t)(text.ptr - whole.ptr)}, .text = text});
    }
    Line *open = NULL;
    VEC_EACH (line, lines) {
        line->opener = open;
        if (str_is(line->text, "{") && line > lines.items) {
            line->kind = kind_after(line[-1].text);
            open = line;
        } else if (open && str_starts_with(line->text, "}")) {
            open->closer = line;
            open = open->opener;
        }
    }
    return lines;
}

/* Whether nothing else could run in this turn of the loop. */
static bool ends_the_turn(const Line *line)
{
    for (const Line *body = line->opener; body && line + 1 == body->closer; body = body->opener) {
        if (body->kind != BODY_BRANCH)
            return body->kind == BODY_LOOP;
        line = str_is(body->closer[1].text, "else") ? body->closer[2].closer : body->closer;
    }
    return false;
}

/* The loop or switch that a `break` at this line would leave. */
static Line *breakable(const Line *line)
{
    Line *body = line->opener;
    while (body && body->kind != BODY_LOOP && body->kind != BODY_SWITCH)
        body = body->opener;
    return body;
}

static bool in_switch(const Line *line)
{
    const Line *body = breakable(line);
    return body && body->kind == BODY_SWITCH;
}

static void put(Buf *out, const Line *line, const char *text)
{
    buf_format(out, "%.*s%s\n", STR_ARG(line->indent), text);
}

/* fxc takes no `continue` in a switch (X3708), so there it sets a flag and breaks. A needless one
 * can make fxc fail its own validation (X8000). */
Str fxc_reshape_text(Arena *arena, Str hlsl)
{
    if (!strstr(hlsl.ptr, " continue;"))
        return hlsl;
    Lines lines = read_lines(arena, hlsl);
    VEC_EACH (line, lines)
        for (Line *at = line; str_is(line->text, "continue;") && in_switch(at); at = breakable(at))
            breakable(at)->flagged = breakable(breakable(at))->flagged = true;
    Buf out = {.arena = arena};
    VEC_EACH (line, lines) {
        bool continues = str_is(line->text, "continue;");
        if (continues && in_switch(line))
            put(&out, line, "mg_continue = true; break;");
        else if (!continues || !ends_the_turn(line))
            buf_format(&out, "%.*s%.*s\n", STR_ARG(line->indent), STR_ARG(line->text));
        const Line *body = line->opener;
        if (line->flagged && line->kind == BODY_LOOP)
            put(&out, line, "    bool mg_continue = false;");
        else if (body && body->closer == line && body->flagged && body->kind == BODY_SWITCH)
            put(&out, line,
                in_switch(body) ? "if (mg_continue) break;" : "if (mg_continue) continue;");
    }
    return buf_str(&out);
}
