#include "base/fs.h"
#include "base/path.h"
#include "cli/common.h"
#include "project/lint.h"
#include "report/branch_advice.h"
#include "report/render.h"

static const Flag FLAGS[] = {
    {"markdown", 0, NULL, "print the result as Markdown, for a pull request"},
    {"html", 0, "FILE", "also write a page with a treemap, funnels and tables"},
    {"baseline", 0, "REPORT.json", "compare with an earlier 'report --json'"},
    {"no-budgets", 0, NULL, "do not check the project's budgets"},
    {"max-variants", 0, "N", "the limit that a build would have (default: 1000000)"},
    {"output", 'o', "DIR", "the output folder that the build used"},
    {"cache", 0, "DIR", "the cache folder that the build used"},
    {"no-cache", 0, NULL, "do not look up modules and bytes"},
    {0},
};

/* A report leaves no empty cache behind where there was none. */
static Cache *open_existing_cache(const Arguments *arguments, Workspace *workspace)
{
    CacheSettings settings = cache_settings_override(&workspace->reader, workspace->project->cache,
                                                     arguments_value(arguments, "cache"),
                                                     arguments_have(arguments, "no-cache"));
    bool exists =
        settings.remote.url || (settings.folder && fs_info(settings.folder).kind == FS_FOLDER);
    return exists ? cli_open_cache(arguments, workspace) : NULL;
}

static Findings examine(const Arguments *arguments, Workspace *workspace, const Baseline *baseline)
{
    lint_workspace(workspace);
    Cache *cache = open_existing_cache(arguments, workspace);
    Report *report = report_count(workspace);
    report_advise(report);
    report_advise_branches(report);
    report_measure_cached(report, cache);
    Findings findings = {.report = report, .diff = diff_create(report, baseline)};
    unsigned measures =
        arguments_have(arguments, "no-budgets") ? 0 : workspace->project->budgets.measures;
    if (measures && workspace->partial) {
        Report *entire = report_count(workspace_entire(workspace));
        report_measure_cached(entire, cache);
        findings.verdicts =
            budgets_check(entire, workspace, diff_create(entire, baseline), measures);
    } else {
        findings.verdicts = budgets_check(report, workspace, findings.diff, measures);
    }
    cache_close(cache);
    return findings;
}

static void write_page(const Arguments *arguments, const Findings *findings, const char *path)
{
    const char *error = fs_make_folders(path_folder(arguments->arena, path));
    error = error ? error : fs_update(path, render_html(arguments->arena, findings), NULL);
    if (error)
        diag_cannot_write(arguments->diags, path, error);
}

static void print(const Arguments *arguments, const Findings *findings)
{
    if (arguments_have(arguments, "html"))
        write_page(arguments, findings, arguments_value(arguments, "html"));
    if (arguments_have(arguments, "json"))
        render_json(stdout, findings);
    else if (arguments_have(arguments, "markdown"))
        render_markdown(stdout, findings);
    else if (!arguments_have(arguments, "quiet") && findings->report->materials.count)
        render_table(stdout, findings);
}

static void run(const Arguments *arguments)
{
    if (arguments_have(arguments, "json") && arguments_have(arguments, "markdown")) {
        usage_error(arguments, "give --json or --markdown, not both");
        return;
    }
    Selection selection = cli_selection(arguments);
    Workspace *workspace = workspace_open(arguments->arena, arguments->diags, &selection);
    if (!workspace) {
        if (arguments_have(arguments, "json"))
            cli_print_json(arguments,
                           json_pack("{s:i, s:b, s:o}", "format", FORMAT_VERSION, "ok", false,
                                     "diagnostics", json_from_diags(arguments->diags)));
        return;
    }
    /* The project's own baseline is what --no-budgets is there to make. */
    const char *path = arguments_value(arguments, "baseline");
    path = path || arguments_have(arguments, "no-budgets") ? path
                                                           : workspace->project->budgets.baseline;
    Findings findings = examine(arguments, workspace, path ? baseline_read(workspace, path) : NULL);
    print(arguments, &findings);
}

const Command COMMAND_REPORT = {
    "report",
    "[PATH...]",
    "Count the variants without compiling: why they exist, what they cost, what can go",
    "Exit status 3 means that a budget is exceeded, or cannot be measured.\n\n"
    "Examples:\n"
    "  matgen report\n"
    "  matgen report --profile mobile --html report.html\n"
    "  matgen report --json --no-budgets > before.json\n"
    "  matgen report --baseline before.json --markdown\n",
    {FLAGS, PROJECT_FLAGS, OUTPUT_FLAGS},
    run,
};
