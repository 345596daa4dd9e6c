/* Headings, paragraphs and tables, printed for a terminal or as Markdown. Text that is handed in is
 * taken as markup, so whatever a user wrote goes through sheet_quote first. */
#ifndef MATGEN_REPORT_SHEET_H
#define MATGEN_REPORT_SHEET_H

#include "base/str.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    FILE *stream;
    bool markdown;
    size_t blocks; /* printed so far */
} Sheet;

/* A row is figures, which are aligned right, and one cell of words. A terminal has the words last,
 * so that no name, however long or wide, moves a column. */
typedef struct {
    const char *words;
    Names figures;
} Row;

typedef VEC(Row) Rows; /* the first is the heading; all have as many figures */

const char *sheet_quote(const Sheet *sheet, const char *text);
void sheet_heading(Sheet *sheet, const char *text);
void sheet_paragraph(Sheet *sheet, const char *format, ...) PRINTF_LIKE(2, 3);
void sheet_table(Sheet *sheet, const char *title, const Rows *rows); /* `title` may be NULL */

#endif
