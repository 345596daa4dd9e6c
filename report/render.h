/* A report in each of its formats. The user's text stays text in all of them. */
#ifndef MATGEN_REPORT_RENDER_H
#define MATGEN_REPORT_RENDER_H

#include "report/budget.h"

typedef struct {
    const Report *report;
    const Diff *diff; /* or NULL */
    Verdicts verdicts;
} Findings;

void render_table(FILE *stream, const Findings *findings);
/* Short enough for a comment on a pull request, however large the project is. */
void render_markdown(FILE *stream, const Findings *findings);
void render_json(FILE *stream, const Findings *findings);
Str render_html(Arena *arena, const Findings *findings);

#endif
