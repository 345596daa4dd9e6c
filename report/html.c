#include "report/json.h"
#include "report/page.h"

static void write_report(const void *findings, json_dump_callback_t write, void *context)
{
    report_write_json(findings, true, write, context);
}

Str render_html(Arena *arena, const Findings *findings)
{
    return page_create(arena, "report/assets/report.html", write_report, findings);
}
