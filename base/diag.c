#include "base/diag.h"

#include <assert.h>

enum { LONGEST_EXCERPT = 400, MOST_FOR_A_FILE = 100 };

static const struct {
    const char *name, *severities;
} IDS[ID_COUNT] = {
#define DIAGNOSTIC(constant, id, severities, meaning) [constant] = {id, severities},
#include "base/diag_table.h"
#undef DIAGNOSTIC
};

Diags *diags_create(Arena *arena, FILE *stream)
{
    Diags *diags = NEW(arena, Diags);
    *diags = (Diags){
        .arena = arena, .stream = stream, .seen = {.arena = arena}, .counts = {.arena = arena}};
    return diags;
}

const char *severity_name(Severity severity)
{
    static const char *const NAMES[] = {"note", "warning", "error"};
    return NAMES[severity];
}

const char *diag_id_name(DiagId id)
{
    assert(id > ID_NONE && id < ID_COUNT);
    return IDS[id].name;
}

DiagId diag_id_named(Str name)
{
    for (DiagId id = ID_NONE + 1; id < ID_COUNT; id++)
        if (str_is(name, IDS[id].name))
            return id;
    return ID_NONE;
}

/* Control characters in the user's text must not drive the terminal. */
static void add_printable(Buf *out, Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        bool control = ((uint8_t)text.ptr[i] < ' ' && text.ptr[i] != '\t') || text.ptr[i] == 127;
        buf_add(out, control ? "?" : &text.ptr[i], 1);
    }
}

static void add_excerpt(Buf *out, SourceLine line)
{
    if (!line.text.len || line.text.len > LONGEST_EXCERPT)
        return;
    buf_format(out, "%5u | ", line.line);
    add_printable(out, line.text);
    buf_add_text(out, "\n      | ");
    for (size_t i = 0; i < line.prefix; i++)
        if ((line.text.ptr[i] & 0xC0) != 0x80)
            buf_add_text(out, line.text.ptr[i] == '\t' ? "\t" : " ");
    buf_add_text(out, "^\n");
}

static void print(Diags *diags, const Diagnostic *diagnostic)
{
    Buf out = {.arena = diags->arena};
    SourceLine line = {0};
    buf_add_text(&out, diags->line_is_dirty ? "\r\033[K" : "");
    diags->line_is_dirty = false;
    if (diagnostic->pos.source) {
        line = source_line(diagnostic->pos);
        add_printable(&out, str_from(diagnostic->pos.source->path));
        buf_format(&out, ":%u:%u", line.line, line.column);
    } else {
        buf_add_text(&out, "matgen");
    }
    buf_format(&out, ": %s: ", severity_name(diagnostic->severity));
    add_printable(&out, str_from(diagnostic->message));
    buf_format(&out, " [%s]\n", diag_id_name(diagnostic->id));
    add_excerpt(&out, line);
    fwrite(out.ptr, 1, out.len, diags->stream);
}

/* Errors are counted apart, so that warnings cannot hide the reason for a failure. */
static size_t count_in_file(Diags *diags, const Diagnostic *diagnostic)
{
    size_t *counts = map_get(&diags->counts, str_from(diagnostic->pos.source->path));
    if (!counts) {
        counts = NEW_ARRAY(diags->arena, size_t, 2);
        map_put(&diags->counts, str_from(diagnostic->pos.source->path), counts);
    }
    return ++counts[diagnostic->severity == DIAG_ERROR];
}

void diag_add(Diags *diags, Diagnostic diagnostic)
{
    assert(diagnostic.id && strchr(IDS[diagnostic.id].severities, "NWE"[diagnostic.severity]));
    if (diagnostic.severity == DIAG_ERROR) {
        diags->errors++;
        if (diags->status == EXIT_DONE)
            diags->status = EXIT_BAD_INPUT;
    }
    Hash key = hash_mix_number(hash_of(str_from(diagnostic.message)), diagnostic.pos.offset);
    if (diagnostic.pos.source)
        key = hash_mix(key, str_from(diagnostic.pos.source->path));
    if (!map_add(&diags->seen, hash_str(&key)))
        return;
    size_t count = diagnostic.pos.source ? count_in_file(diags, &diagnostic) : 0;
    if (count > MOST_FOR_A_FILE + 1)
        return;
    if (count > MOST_FOR_A_FILE)
        diagnostic = (Diagnostic){DIAG_NOTE, diagnostic.pos, ID_LIMIT,
                                  "more diagnostics in this file are not shown"};
    diagnostic.message = str_dup(diags->arena, str_from(diagnostic.message));
    VEC_PUSH(diags->arena, diags->all, diagnostic);
    if (diags->stream)
        print(diags, &diagnostic);
}

void diags_append(Diags *diags, const Diags *from)
{
    VEC_EACH (diagnostic, from->all)
        diag_add(diags, *diagnostic);
    if (from->status == EXIT_ENVIRONMENT)
        diags->status = EXIT_ENVIRONMENT;
}

#define REPORT(severity)                                                                           \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        diag_add(diags,                                                                            \
                 (Diagnostic){severity, pos, id, text_vformat(diags->arena, format, args)});       \
        va_end(args);                                                                              \
    } while (0)

bool diag_error(Diags *diags, Pos pos, DiagId id, const char *format, ...)
{
    REPORT(DIAG_ERROR);
    return false;
}

bool diag_fail(Diags *diags, ExitStatus status, Pos pos, DiagId id, const char *format, ...)
{
    if (diags->status == EXIT_DONE || status == EXIT_ENVIRONMENT)
        diags->status = status;
    REPORT(DIAG_ERROR);
    return false;
}

bool diag_cannot_write(Diags *diags, const char *path, const char *reason)
{
    return diag_fail(diags, EXIT_ENVIRONMENT, (Pos){0}, ID_WRITE, "cannot write '%s': %s", path,
                     reason);
}

void diag_warning(Diags *diags, Pos pos, DiagId id, const char *format, ...)
{
    REPORT(DIAG_WARNING);
}

void diag_note(Diags *diags, Pos pos, DiagId id, const char *format, ...)
{
    REPORT(DIAG_NOTE);
}
