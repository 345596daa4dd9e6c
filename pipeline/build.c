#include "pipeline/build.h"

#include "base/system.h"
#include "pipeline/artifacts.h"
#include "pipeline/compile.h"

typedef struct {
    Workspace *workspace;
    const BuildOptions *options;
    CompileRun run;
    Output *output; /* NULL for a check */
    size_t next_item;
    Count done, total;
    Map modules;
    BuildStats stats;
} Build;

static void note_progress(void *context, size_t more)
{
    Build *build = context;
    build->done += more;
    if (build->options->progress)
        build->options->progress(build->options->context, build->done, build->total);
}

static void count_module(Build *build, const Hash *spirv)
{
    if (!map_add(&build->modules, hash_str(spirv)))
        return;
    build->stats.modules++;
}

static void count_material(Build *build, const MaterialJob *job, const Built *built)
{
    build->stats.materials++;
    build->stats.variants += job->variants.count;
    if (built)
        VEC_EACH (module, built->modules)
            count_module(build, &module->spirv);
}

static bool take_from_cache(Build *build, MaterialJob *job)
{
    Workspace *workspace = build->workspace;
    Cache *cache = build->run.cache;
    double start = system_seconds();
    Inputs inputs = record_inputs(workspace, job);
    job->owner = arena_copy(job->arena, &inputs, sizeof inputs);
    const Built *built = record_load(workspace->reader.arena, workspace, cache, job, &inputs);
    /* Source files are made from the code, which a record does not hold. */
    bool for_sources = built && workspace->project->emit & EMIT_SOURCE;
    bool hit = built && !for_sources && output_add(build->output, built);
    if (hit) {
        job_report(job, workspace->reader.diags);
        count_material(build, job, built);
        note_progress(build, job->variants.count);
    } else if (build->options->explain && !for_sources) {
        diag_note(workspace->reader.diags, (Pos){0}, "explain", "'%s' missed the cache: %s",
                  job->item->name, record_explain(workspace, cache, job, &inputs));
    }
    trace_step(build->run.trace, hit ? "cache hit" : "cache miss", job->item->name, start);
    return hit;
}

static MaterialJob *next_job(void *context)
{
    Build *build = context;
    while (build->next_item < build->workspace->items.count && !system_interrupted() &&
           !(build->output && build->output->failed)) {
        MaterialJob *job = job_create(&build->workspace->items.items[build->next_item++],
                                      build->output ? VARIANTS_ALL : VARIANTS_COVER);
        if (!build->output || !take_from_cache(build, job))
            return job;
        job_destroy(job);
    }
    return NULL;
}

static void write_job(Build *build, MaterialJob *job)
{
    Workspace *workspace = build->workspace;
    double start = system_seconds();
    const Built *built =
        record_store(workspace->reader.arena, workspace, build->run.cache, job, job->owner);
    if (workspace->project->emit & EMIT_SOURCE)
        output_add_sources(build->output, job);
    if (output_add(build->output, built))
        count_material(build, job, built);
    else
        diag_fail(workspace->reader.diags, EXIT_ENVIRONMENT, (Pos){0}, "cache",
                  "the cache lost a file of '%s' during the build; build again", job->item->name);
    trace_step(build->run.trace, "write", job->item->name, start);
}

static void finish_job(void *context, MaterialJob *job)
{
    Build *build = context;
    if (job_report(job, build->workspace->reader.diags)) {
        VEC_EACH (variant, job->variants)
            for (Stage stage = 0; stage < STAGE_COUNT; stage++)
                count_module(build, &variant->modules[stage]->spirv);
        if (build->output)
            write_job(build, job);
        else
            count_material(build, job, NULL);
    }
    job_destroy(job);
}

static void finish_output(Build *build)
{
    Output *output = build->output;
    double start = system_seconds();
    /* When nothing built, the last good output stays exactly as it is. */
    if (!system_interrupted() && !output->failed && build->stats.materials) {
        output_settle(output, build->workspace->whole);
        output_commit(output, artifacts_write(output, build->options->jobs));
    }
    build->stats.files_written = output->files_written;
    output_close(output);
    trace_step(build->run.trace, "finish output", NULL, start);
}

BuildStats build_run(Workspace *workspace, Cache *cache, const BuildOptions *options)
{
    Build build = {.workspace = workspace,
                   .options = options,
                   .total = workspace_variants(workspace),
                   .modules = {.arena = workspace->reader.arena}};
    build.run = (CompileRun){.workspace = workspace,
                             .cache = cache,
                             .trace = options->trace,
                             .jobs = options->jobs,
                             .context = &build,
                             .next = next_job,
                             .finished = finish_job,
                             .progress = options->check_only ? NULL : note_progress};
    if (!workspace->items.count ||
        (!options->check_only && !(build.output = output_open(workspace, cache))))
        return build.stats;
    compile_run(&build.run);
    if (build.output)
        finish_output(&build);
    size_t made =
        build.run.stats.specialised.count; /* a failed material's modules are not counted */
    build.stats.compiled = made < build.stats.modules ? made : build.stats.modules;
    build.stats.shaderc_calls = build.run.stats.shaderc_calls;
    build.stats.cross_compiled = build.run.stats.cross_compiled;
    return build.stats;
}
