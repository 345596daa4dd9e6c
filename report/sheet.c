#include "report/sheet.h"

enum { LONGEST_QUOTE = 300 }; /* in Markdown, with its escapes */

/* The bytes of the character at `text` when it could drive a terminal or end a line, else 0. */
static size_t control_length(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0)
        return 2;
    return bytes[0] < ' ' || bytes[0] == 127;
}

/* Code is where Markdown hosts make no links, mentions or emoji. A span of backticks cannot hold
 * every character inside a table, so text with those becomes an element full of references. */
const char *sheet_quote(const Sheet *sheet, const char *text)
{
    bool as_element = sheet->markdown && strpbrk(text, "`|\\<>&");
    Buf out = {.arena = sheet->arena};
    buf_add_text(&out, as_element ? "<code>" : sheet->markdown ? "`" : "");
    for (const char *c = text; *c; c++) {
        size_t control = control_length(c);
        if (sheet->markdown && out.len > LONGEST_QUOTE && (*c & 0xC0) != 0x80) {
            buf_add_text(&out, "…");
            break;
        }
        if (control)
            buf_add_text(&out, "?");
        else if (as_element && !(*c & 0x80) && *c != ' ' && (*c == '_' || !char_is_word(*c)))
            buf_format(&out, "&#%d;", *c);
        else
            buf_add(&out, c, 1);
        c += control ? control - 1 : 0;
    }
    buf_add_text(&out, as_element ? "</code>" : sheet->markdown ? "`" : "");
    return buf_str(&out).ptr;
}

static void start_block(Sheet *sheet)
{
    if (sheet->blocks++)
        fputc('\n', sheet->stream);
}

void sheet_heading(Sheet *sheet, const char *text)
{
    start_block(sheet);
    fprintf(sheet->stream, "%s%s\n", sheet->markdown ? "### " : "", text);
}

void sheet_paragraph(Sheet *sheet, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    start_block(sheet);
    fprintf(sheet->stream, "%s\n", text_vformat(sheet->arena, format, args));
    va_end(args);
}

static void print_markdown(const Sheet *sheet, const Rows *rows)
{
    VEC_EACH (row, *rows) {
        fprintf(sheet->stream, "| %s |", row->words);
        VEC_EACH (figure, row->figures)
            fprintf(sheet->stream, " %s |", *figure);
        if (row == rows->items) {
            fputs("\n|---|", sheet->stream);
            for (size_t i = 0; i < row->figures.count; i++)
                fputs("--:|", sheet->stream);
        }
        fputc('\n', sheet->stream);
    }
}

static void print_aligned(const Sheet *sheet, const Rows *rows)
{
    size_t *widths = NEW_ARRAY(sheet->arena, size_t, rows->items[0].figures.count);
    VEC_EACH (row, *rows)
        for (size_t i = 0; i < row->figures.count; i++)
            if (strlen(row->figures.items[i]) > widths[i])
                widths[i] = strlen(row->figures.items[i]);
    VEC_EACH (row, *rows) {
        for (size_t i = 0; i < row->figures.count; i++)
            fprintf(sheet->stream, "%*s  ", (int)widths[i], row->figures.items[i]);
        fprintf(sheet->stream, "%s\n", row->words);
    }
}

void sheet_table(Sheet *sheet, const char *title, const Rows *rows)
{
    if (rows->count < 2)
        return;
    start_block(sheet);
    if (title)
        fprintf(sheet->stream, sheet->markdown ? "**%s**\n\n" : "%s\n", title);
    (sheet->markdown ? print_markdown : print_aligned)(sheet, rows);
}
