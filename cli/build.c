#include "cli/build.h"

#include "base/os/os.h"
#include "cli/progress.h"
#include "cli/watch.h"

#include <inttypes.h>
#include <stdlib.h>

static const Flag FLAGS[] = {
    {"output", 'o', "DIR", "the output folder (default: matgen-out)"},
    {"emit", 0, "A,B", "files (the default), pack, header, source"},
    {"depfile", 0, "FILE", "write the build's inputs for Make or Ninja"},
    {"watch", 0, NULL, "build again whenever an input is saved"},
    {"explain", 0, NULL, "say why each material missed the cache"},
    {"shard", 0, "I/N", "compile share I of N into the cache, and write no output"},
    {"baseline", 0, "REPORT.json", "the report that growth budgets compare with"},
    {"max-variants", 0, "N", "refuse a larger build (default: 1000000)"},
    {"trace", 0, "FILE", "write where the time went, as a Chrome trace"},
    {0},
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_result(const Arguments *arguments, const BuildStats *stats,
                         const BuildOptions *options, double seconds)
{
    const Diags *diags = arguments->diags;
    size_t hits = stats->modules - stats->compiled;
    if (arguments_have(arguments, "json")) {
        cli_print_json(arguments,
                       json_pack("{s:i, s:b, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:f, s:o}",
                                 "format", FORMAT_VERSION, "ok", !diags->errors, "materials",
                                 (json_int_t)stats->materials, "variants",
                                 (json_int_t)stats->variants, "modules", (json_int_t)stats->modules,
                                 "compiled", (json_int_t)stats->compiled, "cache_hits",
                                 (json_int_t)hits, "shaderc_calls",
                                 (json_int_t)stats->shaderc_calls, "cross_compiled",
                                 (json_int_t)stats->cross_compiled, "files_written",
                                 (json_int_t)stats->files_written, "seconds", seconds,
                                 "diagnostics", json_from_diags(diags)));
    } else if (!arguments_have(arguments, "quiet") && stats->materials) {
        const char *verb = options->check_only ? "Checked" : "Built";
        if (options->shard_count)
            verb = text_format(arguments->arena, "Cached shard %zu/%zu of",
                               options->shard_index + 1, options->shard_count);
        printf("%s %zu material%s: %" PRIu64
               " variant%s, %zu module%s (%zu compiled, %zu cache hit%s)",
               verb, stats->materials, plural(stats->materials), stats->variants,
               plural(stats->variants), stats->modules, plural(stats->modules), stats->compiled,
               hits, plural(hits));
        if (!options->check_only && !options->shard_count)
            printf(", %zu file%s written", stats->files_written, plural(stats->files_written));
        printf(" in %.2f s%s\n", seconds, diags->errors ? ", with errors" : "");
    }
    fflush(stdout);
}

static void read_shard(const Arguments *arguments, BuildOptions *options)
{
    enum { MAX_SHARDS = 4096 };
    static const char *const CONTRARY[] = {"no-cache", "depfile", "watch"};
    const char *text = arguments_value(arguments, "shard");
    if (!text)
        return;
    char *end;
    unsigned long index = strtoul(text, &end, 10),
                  count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || index < 1 || index > count || count > MAX_SHARDS) {
        usage_error(arguments, "--shard takes I/N, with I from 1 to N and N at most %d; found '%s'",
                    MAX_SHARDS, text);
        return;
    }
    options->shard_index = index - 1;
    options->shard_count = count;
    for (size_t i = 0; i < COUNT_OF(CONTRARY); i++)
        if (arguments_have(arguments, CONTRARY[i]))
            usage_error(arguments, "give --shard or --%s, not both", CONTRARY[i]);
}

static Workspace *build_once(const Arguments *arguments, bool check_only, Workers *workers)
{
    const char *trace_path = arguments_value(arguments, "trace");
    Progress progress = progress_start(arguments->diags);
    Session session = {
        .arena = arguments->arena,
        .diags = arguments->diags,
        .selection = cli_selection(arguments),
        .cache = cli_cache_choice(arguments),
        .baseline = arguments_value(arguments, "baseline"),
        .depfile = arguments_value(arguments, "depfile"),
        .options = {.jobs = cli_jobs(arguments),
                    .workers = workers,
                    .check_only = check_only,
                    .explain = arguments_have(arguments, "explain"),
                    .trace = trace_path ? trace_create(arguments->arena) : NULL,
                    .progress = arguments_have(arguments, "quiet") ? NULL : progress_update,
                    .context = &progress}};
    read_shard(arguments, &session.options);
    BuildStats stats = {0};
    Workspace *workspace = arguments->diags->errors ? NULL : session_build(&session, &stats);
    progress_clear(&progress);
    trace_write(session.options.trace, arguments->diags, trace_path);
    if (!os_interrupted())
        print_result(arguments, &stats, &session.options, os_seconds() - progress.start);
    return workspace;
}

Workspace *cli_build_once(const Arguments *arguments, bool check_only)
{
    return build_once(arguments, check_only, NULL);
}

static const Workspace *build_round(const Arguments *arguments, void *workers)
{
    return build_once(arguments, false, workers);
}

static void run(const Arguments *arguments)
{
    if (!arguments_have(arguments, "watch") || arguments_have(arguments, "shard")) {
        cli_build_once(arguments, false);
        return;
    }
    /* They serve every round, since setting the compiler up can cost more than an edit does. */
    Workers *workers = tasks_create_workers(cli_jobs(arguments));
    cli_watch(arguments, build_round, workers);
    workers_destroy(workers);
}

const Command COMMAND_BUILD = {
    "build",
    "[PATH...]",
    "Build every variant of the materials, for each target",
    "A PATH is a material, a .shader, a folder or a project file. The default is ./matgen.yaml,\n"
    "else the working folder.\n\n"
    "Examples:\n"
    "  matgen build\n"
    "  matgen build materials/rock.mat.yaml -t essl,spirv -o out\n"
    "  matgen build --profile mobile --emit pack,header --json\n",
    {FLAGS, PROJECT_FLAGS, COMPILER_FLAGS, OUTPUT_FLAGS},
    run,
};
