#include "schedule/build.h"

#include "base/system.h"
#include "output/artifacts.h"
#include "output/keep.h"
#include "schedule/compile.h"
#include "schedule/record.h"
#include "schedule/result.h"
#include "schedule/shard.h"
#include "schedule/sharing.h"

/* Records are asked of a remote cache for this many materials, or variants, at a time. */
enum { AHEAD_MATERIALS = 48, AHEAD_VARIANTS = 16384 };

typedef struct {
    MaterialJob *job; /* from when it is listed until it is started */
    Inputs inputs;
    Diags *report; /* held until those before it are printed, so that the order never varies */
    bool finished;
} Turn;

typedef struct {
    Workspace *workspace;
    const BuildOptions *options;
    CompileRun run;
    Output *output; /* NULL for a check or a shard */
    Share *shares;  /* NULL unless it is a shard */
    Turn *turns;    /* one for each item */
    size_t listed, started, reported;
    BuildProgress progress;
    Map seen_modules;
    VEC(Hash) modules;
    BuildStats stats;
} Build;

static void note_progress(void *context, size_t more)
{
    Build *build = context;
    build->progress.done += more;
    if (build->options->progress)
        build->options->progress(build->options->context, &build->progress);
}

static void print_reports(Build *build, bool all)
{
    for (; build->reported < build->started; build->reported++) {
        const Turn *turn = &build->turns[build->reported];
        if (!turn->finished && !all)
            break;
        if (turn->report)
            diags_append(build->workspace->reader.diags, turn->report);
    }
}

static void count_module(Build *build, const Hash *spirv)
{
    if (map_add(&build->seen_modules, hash_str(spirv)))
        VEC_PUSH(build->workspace->reader.arena, build->modules, *spirv);
}

static void count_job(Build *build, const MaterialJob *job)
{
    build->stats.materials++;
    VEC_EACH (variant, job->variants) {
        if (!variant->modules[variant->pass->first_stage]) /* another shard's */
            continue;
        build->stats.variants++;
        for (Stage stage = 0; stage < STAGE_COUNT; stage++)
            if (variant->modules[stage])
                count_module(build, &variant->modules[stage]->id);
    }
}

static void count_hit(Build *build, const MaterialJob *job, const Built *built)
{
    build->stats.materials++;
    build->stats.variants += job->variants.count;
    VEC_EACH (module, built->modules)
        count_module(build, &module->spirv);
    build->progress.cached += job->variants.count;
    note_progress(build, job->variants.count);
}

static bool take_from_cache(Build *build, Turn *turn, MaterialJob *job)
{
    Workspace *workspace = build->workspace;
    Cache *cache = build->run.cache;
    double start = system_seconds();
    const Built *built = record_load(workspace->reader.arena, workspace, cache, job, &turn->inputs);
    /* Source files are made from the code, which a record does not hold. */
    bool for_sources = built && build->output && workspace->project->emit & EMIT_SOURCE;
    bool hit = built && !for_sources && (!build->output || output_add(build->output, built));
    if (hit) {
        job_report(job, turn->report);
        count_hit(build, job, built);
    } else if (build->options->explain && !for_sources) {
        diag_note(turn->report, (Pos){0}, ID_EXPLAIN, "'%s' missed the cache: %s", job->item->name,
                  record_explain(workspace, cache, job, &turn->inputs));
    }
    trace_step(build->run.trace, hit ? "cache hit" : "cache miss", job->item->name, start);
    return hit;
}

static void list_ahead(Build *build)
{
    const Workspace *workspace = build->workspace;
    bool check = build->options->check_only;
    Wanted wanted[AHEAD_MATERIALS];
    size_t count = 0;
    for (Count variants = 0; build->listed < workspace->items.count && count < AHEAD_MATERIALS &&
                             variants < AHEAD_VARIANTS;
         build->listed++) {
        Share share = build->shares ? build->shares[build->listed] : (Share){.kind = SHARE_ALL};
        if (share.kind == SHARE_NONE)
            continue;
        Turn *turn = &build->turns[build->listed];
        turn->job = job_create(&workspace->items.items[build->listed],
                               check ? VARIANTS_COVER : VARIANTS_ALL);
        turn->job->owner = turn;
        turn->job->share = share;
        turn->inputs = record_inputs(workspace, turn->job);
        turn->report = diags_create(workspace->reader.arena, NULL);
        wanted[count++] = (Wanted){turn->job, &turn->inputs};
        variants += turn->job->variants.count;
        if (check) /* a check takes fewer variants than were counted */
            build->progress.total -= turn->job->item->variants - turn->job->variants.count;
    }
    sharing_fetch(workspace, build->run.cache, wanted, count, true);
}

static MaterialJob *next_job(void *context)
{
    Build *build = context;
    while (build->started < build->workspace->items.count && !system_interrupted() &&
           !(build->output && build->output->failed)) {
        if (build->started == build->listed)
            list_ahead(build);
        Turn *turn = &build->turns[build->started++];
        MaterialJob *job = turn->job;
        if (job && (build->options->check_only || !take_from_cache(build, turn, job)))
            return job;
        if (job)
            job_destroy(job);
        turn->finished = true;
        print_reports(build, false);
        cache_poll(build->run.cache);
    }
    return NULL;
}

static bool store_job(Build *build, Turn *turn, MaterialJob *job)
{
    Workspace *workspace = build->workspace;
    Cache *cache = build->run.cache;
    if (build->options->check_only || job->share.kind != SHARE_ALL) {
        sharing_put_parts(cache, job, &turn->inputs);
        return true;
    }
    double start = system_seconds();
    const Built *built =
        record_store(workspace->reader.arena, workspace, cache, job, &turn->inputs);
    sharing_put_record(workspace, cache, job, &turn->inputs);
    if (build->output && workspace->project->emit & EMIT_SOURCE)
        job_write_sources(job, build->output);
    if (build->output)
        artifacts_prepare(build->output, built->json, job->reflection);
    bool stored =
        !build->output || output_add(build->output, built) ||
        diag_fail(turn->report, EXIT_ENVIRONMENT, (Pos){0}, ID_CACHE,
                  "the cache lost a file of '%s' during the build; build again", job->item->name);
    trace_step(build->run.trace, "write", job->item->name, start);
    return stored;
}

static void finish_job(void *context, MaterialJob *job)
{
    Build *build = context;
    Turn *turn = job->owner;
    if (job_report(job, turn->report) && store_job(build, turn, job))
        count_job(build, job);
    /* Variants that failed, or are another shard's, are no longer to be waited for. */
    build->progress.total -= job->listed_variants - job->next_variant;
    job_destroy(job);
    turn->finished = true;
    print_reports(build, false);
}

static void finish_output(Build *build)
{
    Output *output = build->output;
    double start = system_seconds();
    /* When nothing built, the last good output stays exactly as it is. */
    if (!system_interrupted() && !output->failed && build->stats.materials && output_settle(output))
        output_commit(output, artifacts_write(output, build->options->jobs));
    build->stats.files_written = output->files_written;
    output_close(output);
    trace_step(build->run.trace, "finish output", NULL, start);
}

static MaterialJob *only_job(void *context)
{
    const WorkItem **item = context;
    MaterialJob *job = *item ? job_create(*item, VARIANTS_ALL) : NULL;
    *item = NULL;
    return job;
}

static void drop_job(void *context, MaterialJob *job)
{
    (void)context;
    job_destroy(job);
}

static void compile_again(void *context, const WorkItem *item)
{
    const Build *build = context;
    compile_run(&(CompileRun){.workspace = build->workspace,
                              .cache = build->run.cache,
                              .jobs = build->run.jobs,
                              .context = &item,
                              .next = only_job,
                              .finished = drop_job});
}

static bool prepare(Build *build)
{
    const Workspace *workspace = build->workspace;
    const BuildOptions *options = build->options;
    Arena *arena = workspace->reader.arena;
    build->turns = NEW_ARRAY(arena, Turn, workspace->items.count);
    if (options->shard_count)
        build->shares = shard_deal(arena, workspace, options->shard_index, options->shard_count);
    for (size_t i = 0; i < workspace->items.count; i++)
        if (!build->shares || build->shares[i].kind != SHARE_NONE)
            build->progress.total =
                count_add(build->progress.total, workspace->items.items[i].variants);
    return options->check_only || options->shard_count ||
           (build->output =
                output_open(workspace, build->run.cache, (Recompiler){compile_again, build}));
}

BuildStats build_run(Workspace *workspace, Cache *cache, const BuildOptions *options)
{
    Build build = {.workspace = workspace,
                   .options = options,
                   .seen_modules = {.arena = workspace->reader.arena}};
    build.run = (CompileRun){.workspace = workspace,
                             .cache = cache,
                             .trace = options->trace,
                             .jobs = options->jobs,
                             .context = &build,
                             .next = next_job,
                             .finished = finish_job,
                             .progress = note_progress};
    if (!workspace->items.count || !prepare(&build))
        return build.stats;
    compile_run(&build.run);
    print_reports(&build, true);
    for (size_t i = build.started; i < build.listed; i++)
        if (build.turns[i].job)
            job_destroy(build.turns[i].job);
    if (build.output)
        finish_output(&build);
    build.stats.modules = build.modules.count;
    VEC_EACH (module, build.modules)
        build.stats.compiled += map_get(&build.run.stats.specialised, hash_str(module)) != NULL;
    build.stats.shaderc_calls = build.run.stats.shaderc_calls;
    build.stats.cross_compiled = build.run.stats.cross_compiled;
    return build.stats;
}
