/* SPIRV-Cross writes each statement and each brace on a line of its own, and braces every body. */
#include "compiler/fxc/fxc.h"

typedef enum { BODY_OTHER, BODY_BRANCH, BODY_LOOP, BODY_SWITCH } BodyKind;

typedef struct Line {
    Str indent, text;
    struct Line *opener; /* the `{` of the body that it is in, or that it closes */
    /* Of a `{`: */
    BodyKind kind;
    struct Line *closer;
    bool has_default;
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
        } else if (open && str_is(line->text, "default:")) {
            open->has_default = true;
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

/* Without a `default`, fxc can leave another variable's value in one that a case sets. */
static void end_switch(Buf *out, const Line *line)
{
    const Line *body = line->opener;
    if (!body->has_default)
        put(out, line, "    default: break;");
    put(out, line, "}");
    if (body->flagged)
        put(out, line, in_switch(body) ? "if (mg_continue) break;" : "if (mg_continue) continue;");
}

/* In a loop that it counts to one turn, fxc runs the step even after a `break`. So the count goes
 * to two, and the body leaves before the second. */
static bool put_one_turn_loop(Buf *out, const Line *line)
{
    Str rest = line->text, start = str_cut(&rest, ';'), test = str_trim(str_cut(&rest, ';'));
    Str bound = test, counter = str_cut(&bound, ' ');
    if (line[1].kind != BODY_LOOP || !(str_is(bound, "< 1") || str_is(bound, "< 1u")))
        return false;
    put(out, line,
        text_format(out->arena, "%.*s; %.*s < 2;%.*s if (!(%.*s)) break; else", STR_ARG(start),
                    STR_ARG(counter), STR_ARG(rest), STR_ARG(test)));
    return true;
}

/* fxc takes no `continue` in a switch (X3708), so there it sets a flag and breaks. A needless one
 * can make fxc fail its own validation (X8000). So can a `discard` in each of two functions, which
 * only a debug shader has. */
static void put_line(Buf *out, const Line *line, bool is_debug)
{
    bool continues = str_is(line->text, "continue;");
    if (str_starts_with(line->text, "for (") && put_one_turn_loop(out, line))
        return;
    if (line->opener && line->opener->closer == line && line->opener->kind == BODY_SWITCH)
        end_switch(out, line);
    else if (continues && in_switch(line))
        put(out, line, "mg_continue = true; break;");
    else if (is_debug && str_is(line->text, "discard;"))
        put(out, line, "clip(-1);");
    else if (!continues || !ends_the_turn(line))
        buf_format(out, "%.*s%.*s\n", STR_ARG(line->indent), STR_ARG(line->text));
    if (line->flagged && line->kind == BODY_LOOP)
        put(out, line, "    bool mg_continue = false;");
}

Str fxc_reshape_text(Arena *arena, Str hlsl)
{
    bool is_debug = strstr(hlsl.ptr, "\n#line ");
    if (!is_debug && !strstr(hlsl.ptr, " continue;") && !strstr(hlsl.ptr, " switch (") &&
        !strstr(hlsl.ptr, " for ("))
        return hlsl;
    Lines lines = read_lines(arena, hlsl);
    VEC_EACH (line, lines)
        for (Line *at = line; str_is(line->text, "continue;") && in_switch(at); at = breakable(at))
            breakable(at)->flagged = breakable(breakable(at))->flagged = true;
    Buf out = {.arena = arena};
    VEC_EACH (line, lines)
        put_line(&out, line, is_debug);
    return buf_str(&out);
}
