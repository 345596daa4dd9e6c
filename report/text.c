/* The terminal's table and the Markdown have the same sections. */
#include "report/render.h"
#include "report/sheet.h"

enum { RANKED_ROWS = 10, MARKDOWN_ROWS = 20, CAUSES_SHOWN = 4 };

typedef struct {
    Sheet sheet;
    Arena *arena;
    const Findings *findings;
    const Report *report;
    const Targets *targets;
    bool any_sizes;
} Printer;

static const char *plural(Count count)
{
    return count == 1 ? "" : "s";
}

static void add_row(const Printer *printer, Rows *rows, const char *words, const char *figures)
{
    VEC_PUSH(printer->arena, *rows, (Row){words, names_split(printer->arena, figures, "|")});
}

/* Ends a table that was cut short. */
static void add_rest(const Printer *printer, Rows *rows, size_t total)
{
    if (total < rows->count)
        return;
    Row row = {text_format(printer->arena, "and %zu more", total - (rows->count - 1)), {0}};
    while (row.figures.count < rows->items[0].figures.count)
        VEC_PUSH(printer->arena, row.figures, "");
    VEC_PUSH(printer->arena, *rows, row);
}

static bool is_full(const Printer *printer, const Rows *rows)
{
    return printer->sheet.markdown && rows->count > MARKDOWN_ROWS;
}

static void add_funnel_row(const Printer *printer, Rows *rows, const char *words,
                           const Funnel *funnel, const Sizes *sizes)
{
    Arena *arena = printer->arena;
    Row row = {words, {0}};
    for (FunnelStep step = 0; step < STEP_COUNT; step++)
        VEC_PUSH(arena, row.figures, count_text(arena, funnel->after[step]));
    if (printer->any_sizes) {
        VEC_PUSH(arena, row.figures, sizes->known ? count_text(arena, sizes->modules) : "-");
        VEC_PUSH(arena, row.figures,
                 sizes->known ? count_text(arena, sizes->most_instructions) : "-");
        for (size_t i = 0; i < printer->targets->count; i++)
            VEC_PUSH(arena, row.figures, sizes->known ? bytes_text(arena, sizes->bytes[i]) : "-");
    }
    VEC_PUSH(arena, *rows, row);
}

static void add_pass_rows(const Printer *printer, Rows *rows, const MaterialReport *material)
{
    VEC_EACH (pass, material->passes)
        add_funnel_row(printer, rows, text_format(printer->arena, "  %s", pass->name),
                       &pass->funnel, &pass->sizes);
    VEC_EACH (pass, material->dropped)
        add_funnel_row(printer, rows,
                       text_format(printer->arena, "  %s: dropped by %s", pass->name,
                                   pass->cuts.items[0].limit->label),
                       &pass->funnel, &pass->sizes);
}

static void print_funnels(Printer *printer)
{
    const Report *report = printer->report;
    bool markdown = printer->sheet.markdown;
    Buf heading = {.arena = printer->arena};
    buf_add_text(&heading, "Declared|Options|Rules|Built");
    if (printer->any_sizes) {
        buf_add_text(&heading, "|Modules|Max instr.");
        VEC_EACH (target, *printer->targets)
            buf_format(&heading, "|%s", (*target)->name);
    }
    Rows rows = {0};
    add_row(printer, &rows, markdown ? "Material" : "Material and pass", heading.ptr);
    MaterialRanking ranking = report_ranking(printer->arena, report);
    for (size_t i = 0; i < ranking.count && !is_full(printer, &rows); i++) {
        const MaterialReport *material = ranking.items[i];
        add_funnel_row(printer, &rows, sheet_quote(&printer->sheet, material->item->name),
                       &material->funnel, &material->sizes);
        if (!markdown)
            add_pass_rows(printer, &rows, material);
    }
    if (markdown)
        add_rest(printer, &rows, ranking.count);
    if (ranking.count > 1)
        add_funnel_row(printer, &rows, markdown ? "**Total**" : "Total", &report->funnel,
                       &report->sizes);
    sheet_table(&printer->sheet, markdown ? "Largest materials" : NULL, &rows);
}

/* The passes of one material from which one thing takes the same keywords, or that it leaves out.
 */
typedef struct {
    const char *what;
    Names passes;
} Loss;

typedef VEC(Loss) Losses;

static void add_loss(Arena *arena, Losses *losses, const char *what, const char *pass)
{
    VEC_EACH (loss, *losses) {
        if (text_equal(loss->what, what)) {
            VEC_PUSH(arena, loss->passes, pass);
            return;
        }
    }
    Loss loss = {.what = what};
    VEC_PUSH(arena, loss.passes, pass);
    VEC_PUSH(arena, *losses, loss);
}

static Losses material_losses(Arena *arena, const MaterialReport *material)
{
    Losses losses = {0};
    VEC_EACH (pass, material->passes)
        VEC_EACH (cut, pass->cuts)
            if (cut->keywords.count)
                add_loss(arena, &losses,
                         text_format(arena, "no %s, by %s", names_join(arena, &cut->keywords, ", "),
                                     cut->limit->label),
                         pass->name);
    VEC_EACH (pass, material->absent)
        add_loss(arena, &losses, text_format(arena, "left out by %s", pass->label), pass->name);
    return losses;
}

static void print_losses(Printer *printer)
{
    Arena *arena = printer->arena;
    Rows rows = {0};
    add_row(printer, &rows, "What is absent, and why", "");
    MaterialRanking ranking = report_ranking(arena, printer->report);
    VEC_EACH (material, ranking) {
        Losses losses = material_losses(arena, *material);
        if (losses.count)
            add_row(printer, &rows, sheet_quote(&printer->sheet, (*material)->item->name), "");
        VEC_EACH (loss, losses)
            add_row(printer, &rows,
                    sheet_quote(&printer->sheet,
                                text_format(arena, "  %s: %s",
                                            names_join(arena, &loss->passes, ", "), loss->what)),
                    "");
    }
    sheet_table(&printer->sheet, NULL, &rows);
}

static const char *where(const Printer *printer, const char *first, size_t materials)
{
    if (printer->report->materials.count == 1)
        return "";
    return materials == 1
               ? text_format(printer->arena, " in %s", sheet_quote(&printer->sheet, first))
               : text_format(printer->arena, " in %zu materials", materials);
}

static void print_sets(Printer *printer)
{
    Arena *arena = printer->arena;
    const SetEffects *sets = &printer->report->sets;
    Rows rows = {0};
    add_row(printer, &rows, "Keyword set", "Factor|Without it");
    for (size_t i = 0; i < sets->count && i < RANKED_ROWS; i++) {
        const SetEffect *effect = &sets->items[i];
        add_row(printer, &rows,
                text_format(arena, "%s%s", sheet_quote(&printer->sheet, effect->label),
                            where(printer, effect->material, effect->materials)),
                text_format(arena, "x%.2f|%s", effect->factor, count_text(arena, effect->without)));
    }
    add_rest(printer, &rows, sets->count);
    sheet_table(&printer->sheet, "What multiplies", &rows);
}

static void print_advice(Printer *printer)
{
    Arena *arena = printer->arena;
    const AdviceList *list = &printer->report->advice;
    Rows rows = {0};
    add_row(printer, &rows, "Change", "Saves");
    for (size_t i = 0; i < list->count && i < RANKED_ROWS; i++) {
        const Advice *advice = &list->items[i];
        add_row(printer, &rows,
                text_format(arena, "%s%s", advice_text(arena, advice),
                            where(printer, advice->material, advice->materials)),
                text_format(arena, "%s of %s", count_text(arena, advice->saves),
                            count_text(arena, funnel_built(&printer->report->funnel))));
    }
    add_rest(printer, &rows, list->count);
    sheet_table(&printer->sheet, "What can go, each change by itself", &rows);
}

static void print_branches(Printer *printer)
{
    Arena *arena = printer->arena;
    Rows rows = {0};
    size_t total = 0;
    add_row(printer, &rows, "Test with `if` in place of `#if`", "Saves modules");
    MaterialRanking ranking = report_ranking(arena, printer->report);
    VEC_EACH (material, ranking) {
        const Sizes *sizes = &(*material)->sizes;
        VEC_EACH (advice, (*material)->branches) {
            if (total++ >= RANKED_ROWS)
                continue;
            const char *words = text_format(
                arena, "%s in %s (%s:%u)", names_join(arena, &advice->keywords, ", "),
                (*material)->item->name, advice->pos.source->path, source_line(advice->pos).line);
            add_row(printer, &rows, sheet_quote(&printer->sheet, words),
                    sizes->known ? text_format(arena, "%s of %s", count_text(arena, advice->saves),
                                               count_text(arena, sizes->modules))
                                 : "-");
        }
    }
    add_rest(printer, &rows, total);
    sheet_table(&printer->sheet, "What could be late", &rows);
}

/* The change of the target that changed most. */
static const char *byte_change(const Printer *printer, const BaselineEntry *before,
                               const Sizes *after)
{
    if ((before && !before->has_bytes) || (after && !after->known))
        return "-";
    const char *text = "0";
    Count most = 0;
    for (size_t i = 0; i < printer->targets->count; i++) {
        Count old = before ? before->bytes[i] : 0, now = after ? after->bytes[i] : 0;
        if ((now > old ? now - old : old - now) <= most)
            continue;
        most = now > old ? now - old : old - now;
        text = text_format(printer->arena, "%c%s %s", now > old ? '+' : '-',
                           bytes_text(printer->arena, most), printer->targets->items[i]->name);
    }
    return text;
}

static void add_diff_row(const Printer *printer, Rows *rows, const char *words, const Delta *delta,
                         const char *bytes)
{
    Arena *arena = printer->arena;
    add_row(printer, rows, words,
            text_format(arena, "%s|%s|%s|%s", count_text(arena, delta->before),
                        count_text(arena, delta->after),
                        delta_text(arena, delta->before, delta->after),
                        printer->any_sizes ? bytes : ""));
}

static void print_diff(Printer *printer)
{
    Arena *arena = printer->arena;
    const Diff *diff = printer->findings->diff;
    if (!diff)
        return;
    if (!diff->materials.count) {
        sheet_paragraph(&printer->sheet, "Nothing has changed since the baseline.");
        return;
    }
    Rows rows = {0};
    add_row(printer, &rows, "Material and cause",
            printer->any_sizes ? "Before|After|Change|Bytes" : "Before|After|Change");
    for (size_t i = 0; i < diff->materials.count && !is_full(printer, &rows); i++) {
        const MaterialDiff *entry = &diff->materials.items[i];
        Names causes = entry->causes;
        causes.count = causes.count < CAUSES_SHOWN ? causes.count : CAUSES_SHOWN;
        add_diff_row(
            printer, &rows,
            text_format(arena, "%s%s%s%s", sheet_quote(&printer->sheet, entry->variants.name),
                        causes.count ? ": " : "", names_join(arena, &causes, ", "),
                        causes.count < entry->causes.count ? ", and more" : ""),
            &entry->variants,
            byte_change(printer, entry->before, entry->after ? &entry->after->sizes : NULL));
    }
    add_rest(printer, &rows, diff->materials.count);
    add_diff_row(printer, &rows, printer->sheet.markdown ? "**Total**" : "Total", &diff->variants,
                 printer->report->workspace->partial
                     ? "-"
                     : byte_change(printer, &diff->baseline->total, &printer->report->sizes));
    sheet_table(&printer->sheet, "Since the baseline", &rows);
}

static void add_verdict_row(const Printer *printer, Rows *rows, const Verdict *verdict)
{
    static const char *const RESULTS[][2] = {
        {"within", "within"}, {"OVER", "**over**"}, {"UNMEASURED", "**unmeasured**"}};
    Arena *arena = printer->arena;
    const Sheet *sheet = &printer->sheet;
    const char *budget =
        text_format(arena, "%.*s: %s", STR_ARG(choice_at(MEASURE_KEYS, (int)verdict->measure)),
                    verdict->budget->node->text);
    bool has_cause = sheet->markdown && verdict->cause && *verdict->cause;
    add_row(printer, rows,
            text_format(arena, "%s for %s: %s%s%s", sheet_quote(sheet, budget),
                        verdict->material ? sheet_quote(sheet, verdict->material) : "the project",
                        verdict->figure, has_cause ? "; " : "",
                        has_cause ? sheet_quote(sheet, verdict->cause) : ""),
            RESULTS[verdict->kind][sheet->markdown]);
}

static void print_budgets(Printer *printer)
{
    const Verdicts *verdicts = &printer->findings->verdicts;
    Rows rows = {0};
    add_row(printer, &rows, "Budget", "Result");
    for (int within = 0; within < 2; within++)
        VEC_EACH (verdict, *verdicts)
            if ((verdict->kind == VERDICT_WITHIN) == within && !is_full(printer, &rows))
                add_verdict_row(printer, &rows, verdict);
    add_rest(printer, &rows, verdicts->count);
    sheet_table(&printer->sheet, "Budgets", &rows);
}

/* A terminal has them on standard error. */
static void print_diagnostics(Printer *printer)
{
    Rows rows = {0};
    size_t total = 0;
    add_row(printer, &rows, "Message", "Kind");
    VEC_EACH (diagnostic, printer->report->workspace->reader.diags->all) {
        if (diagnostic->id == ID_BUDGET || diagnostic->id == ID_BUDGET_UNMEASURED ||
            total++ >= RANKED_ROWS)
            continue;
        Pos pos = diagnostic->pos;
        const char *place = pos.source ? text_format(printer->arena, "%s:%u: ", pos.source->path,
                                                     source_line(pos).line)
                                       : "";
        add_row(printer, &rows,
                sheet_quote(&printer->sheet,
                            text_format(printer->arena, "%s%s", place, diagnostic->message)),
                severity_name(diagnostic->severity));
    }
    add_rest(printer, &rows, total);
    sheet_table(&printer->sheet, "Diagnostics", &rows);
}

static const char *summary(const Printer *printer)
{
    const Report *report = printer->report;
    const Diff *diff = printer->findings->diff;
    Arena *arena = printer->arena;
    Count variants = funnel_built(&report->funnel);
    bool apart = report->sizes.known && late_is_on(&report->workspace->project->late);
    return text_format(
        arena, "%s variant%s%s%s in %s material%s", count_text(arena, variants), plural(variants),
        diff && diff->variants.before != variants
            ? text_format(arena, " (%s)", delta_text(arena, diff->variants.before, variants))
            : "",
        apart ? text_format(arena, " and %s module%s", count_text(arena, report->sizes.modules),
                            plural(report->sizes.modules))
              : "",
        count_text(arena, report->materials.count), plural(report->materials.count));
}

static void print_caveats(Printer *printer)
{
    const Report *report = printer->report;
    Count limit = report->workspace->project->max_variants;
    VEC_EACH (file, report->workspace->failed_files)
        if (!printer->sheet.markdown || file < report->workspace->failed_files.items + RANKED_ROWS)
            sheet_paragraph(&printer->sheet, "The counts are incomplete: %s has errors.",
                            sheet_quote(&printer->sheet, *file));
    if (funnel_built(&report->funnel) > limit)
        sheet_paragraph(&printer->sheet, "A build would be refused: the limit is %s variants.",
                        count_text(printer->arena, limit));
    else if (!report->sizes.known && !printer->sheet.markdown)
        sheet_paragraph(&printer->sheet, "Modules and bytes are shown for materials that are built "
                                         "and unchanged since.");
    if (report->funnel.after[STEP_DECLARED] > COUNT_MAX)
        sheet_paragraph(&printer->sheet, "Counts are exact up to 2^63. A material that has more "
                                         "variants gets no advice.");
}

static Printer printer_start(FILE *stream, const Findings *findings, bool markdown)
{
    Arena *arena = arena_create();
    const Report *report = findings->report;
    Printer printer = {{arena, stream, markdown, 0},         arena, findings, report,
                       &report->workspace->project->targets, false};
    VEC_EACH (material, report->materials)
        printer.any_sizes |= material->sizes.known;
    return printer;
}

void render_table(FILE *stream, const Findings *findings)
{
    Printer printer = printer_start(stream, findings, false);
    print_funnels(&printer);
    print_losses(&printer);
    print_sets(&printer);
    print_advice(&printer);
    print_branches(&printer);
    print_diff(&printer);
    print_budgets(&printer);
    print_caveats(&printer);
    sheet_heading(&printer.sheet, summary(&printer));
    arena_destroy(printer.arena);
}

void render_markdown(FILE *stream, const Findings *findings)
{
    Printer printer = printer_start(stream, findings, true);
    sheet_heading(&printer.sheet, text_format(printer.arena, "Shaders: %s", summary(&printer)));
    print_caveats(&printer);
    print_budgets(&printer);
    print_diff(&printer);
    print_diagnostics(&printer);
    sheet_paragraph(&printer.sheet, "<details><summary>Where they are, and what can go</summary>");
    print_funnels(&printer);
    print_sets(&printer);
    print_advice(&printer);
    print_branches(&printer);
    sheet_paragraph(&printer.sheet, "</details>");
    arena_destroy(printer.arena);
}
