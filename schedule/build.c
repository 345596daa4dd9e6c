#include "schedule/build.h"

#include "base/os/os.h"
#include "output/artifacts.h"
#include "output/header.h"
#include "output/keep.h"
#include "output/pack/entries.h"
#include "schedule/compile.h"
#include "schedule/record.h"
#include "schedule/result.h"
#include "schedule/shard.h"
#include "schedule/sharing.h"

/* Records are asked of a remote cache for this many materials, or variants, at a time. Without one,
 * a few are listed ahead so that threads can check their output meanwhile. */
enum { AHEAD_MATERIALS = 48, AHEAD_VARIANTS = 16384, AHEAD_LOCALLY = 12 };
enum { JOBS_PER_DRAFTER = 4 };
enum { JOBS_TO_WRITE = 2 }; /* that the last output keeps busy; more can save the cache meanwhile */

typedef struct {
    const Workspace *workspace;
    const Output *output;
    MaterialJob *job; /* while it is listed and not started, and again once it has compiled */
    Inputs inputs;
    Chore describing;
    Str json;
    const Str *for_packs; /* made in any case, as they cost ten times as much from the JSON */
    const Built *built;   /* its record, once that is loaded or stored */
    Addition *addition;   /* of `built` to the output */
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
    VEC(Turn *)
    compiled; /* in that order; those from `written` on are on their way to the output */
    size_t written;
    BuildProgress progress;
    Digests modules;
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

static void count_job(Build *build, const MaterialJob *job)
{
    build->stats.materials++;
    VEC_EACH (variant, job->variants) {
        if (!variant->modules[variant->pass->first_stage]) /* another shard's */
            continue;
        build->stats.variants++;
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (variant->modules[stage])
                digests_add(&build->modules, variant->modules[stage]->id);
            if (variant->specialised[stage])
                digests_add(&build->modules, variant->specialised[stage]->id);
        }
    }
}

static void count_hit(Build *build, const Built *built)
{
    build->stats.materials++;
    build->stats.variants += built->item->variants;
    VEC_EACH (module, built->modules)
        digests_prefetch(&build->modules, module->spirv);
    VEC_EACH (module, built->modules)
        digests_add(&build->modules, module->spirv);
    build->progress.cached += built->item->variants;
    note_progress(build, built->item->variants);
}

static void load_record(Build *build, Turn *turn)
{
    Workspace *workspace = build->workspace;
    turn->built = record_load(workspace, build->run.cache, turn->job, &turn->inputs);
    /* Source files are made from the code, which a record does not hold. */
    if (turn->built && build->output && !(workspace->project->emit & EMIT_SOURCE))
        turn->addition = output_add(build->output, turn->built);
}

static bool take_from_cache(Build *build, Turn *turn, MaterialJob *job)
{
    Workspace *workspace = build->workspace;
    Cache *cache = build->run.cache;
    double start = os_seconds();
    const Built *built = turn->built;
    bool for_sources = built && build->output && !turn->addition;
    bool hit = built && !for_sources && (!build->output || output_add_end(turn->addition));
    turn->built = NULL;
    turn->addition = NULL;
    if (hit) {
        job_report(job, turn->report);
        count_hit(build, built);
    } else if (build->options->explain && !for_sources) {
        diag_note(turn->report, (Pos){0}, ID_EXPLAIN, "'%s' missed the cache: %s", job->item->name,
                  record_explain(workspace, cache, job, &turn->inputs));
    }
    trace_step(build->run.trace, hit ? "cache hit" : "cache miss", job->item->name, start);
    return hit;
}

static void list_ahead(Build *build, size_t most)
{
    const Workspace *workspace = build->workspace;
    bool check = build->options->check_only;
    double start = os_seconds();
    Wanted wanted[AHEAD_MATERIALS];
    size_t count = 0;
    for (Count variants = 0;
         build->listed < workspace->items.count && count < most && variants < AHEAD_VARIANTS;
         build->listed++) {
        Share share = build->shares ? build->shares[build->listed] : (Share){.kind = SHARE_ALL};
        if (share.kind == SHARE_NONE)
            continue;
        Turn *turn = &build->turns[build->listed];
        turn->job = job_create(&workspace->items.items[build->listed],
                               check ? VARIANTS_COVER : VARIANTS_ALL);
        turn->workspace = workspace;
        turn->output = build->output;
        turn->job->owner = turn;
        turn->job->share = share;
        turn->inputs = record_inputs(workspace, turn->job);
        turn->report = diags_create(workspace->reader.arena, NULL);
        wanted[count++] = (Wanted){turn->job, &turn->inputs};
        if (check) { /* it takes fewer variants than were counted */
            job_list_variants(turn->job);
            build->progress.total -= turn->job->item->variants - turn->job->variants.count;
        }
        variants += check ? turn->job->variants.count : turn->job->item->variants;
    }
    sharing_fetch(workspace, build->run.cache, wanted, count, true);
    for (size_t i = 0; i < count && !check; i++)
        load_record(build, wanted[i].job->owner);
    trace_step(build->run.trace, "look up materials", NULL, start);
}

static void end_turn(Build *build, Turn *turn)
{
    if (turn->job)
        job_destroy(turn->job);
    turn->job = NULL;
    turn->finished = true;
    print_reports(build, false);
}

static void store_job(Build *build, Turn *turn)
{
    Workspace *workspace = build->workspace;
    MaterialJob *job = turn->job;
    threads_wait(build->run.threads, &turn->describing);
    double start = os_seconds();
    if (build->output) {
        CacheKeys keys =
            entries_store_parts(job->arena, build->output, hash_of(turn->json), turn->for_packs);
        VEC_EACH (key, keys)
            VEC_PUSH(job->arena, job->parts, *key);
    }
    turn->built = record_store(workspace, build->run.cache, job, &turn->inputs, turn->json);
    sharing_put_record(workspace, build->run.cache, job, &turn->inputs);
    if (build->output && workspace->project->emit & EMIT_SOURCE)
        job_write_sources(job, build->output);
    if (build->output)
        turn->addition = output_add(build->output, turn->built);
    if (build->output && workspace->project->emit & EMIT_HEADER)
        header_prepare(build->output, turn->built->json, job->reflection);
    trace_step(build->run.trace, "write", job->item->name, start);
}

/* Moves compiled materials on as their chores end, and waits until at most `most` are left. */
static void write_compiled(Build *build, size_t most)
{
    for (size_t i = build->written; i < build->compiled.count; i++) {
        Turn *turn = build->compiled.items[i];
        if (!turn->built && (!most || threads_done(build->run.threads, &turn->describing)))
            store_job(build, turn);
    }
    for (; build->written < build->compiled.count; build->written++) {
        Turn *turn = build->compiled.items[build->written];
        bool ready = turn->built && (!turn->addition || output_add_is_ready(turn->addition));
        if (!ready && build->compiled.count - build->written <= most)
            break;
        if (!turn->built)
            store_job(build, turn);
        if (!turn->addition || output_add_end(turn->addition))
            count_job(build, turn->job);
        else
            diag_fail(turn->report, EXIT_ENVIRONMENT, (Pos){0}, ID_CACHE,
                      "the cache lost a file of '%s' during the build; build again",
                      turn->job->item->name);
        end_turn(build, turn);
    }
}

static void keep_ahead(Build *build)
{
    const WorkItem *items = build->workspace->items.items;
    bool remote = cache_has_remote(build->run.cache);
    if (build->started == build->listed)
        list_ahead(build, remote ? AHEAD_MATERIALS : AHEAD_LOCALLY);
    else if (!remote && build->listed < build->workspace->items.count &&
             build->listed - build->started < AHEAD_LOCALLY &&
             items[build->listed].variants < AHEAD_VARIANTS / AHEAD_LOCALLY)
        list_ahead(build, 1);
}

static MaterialJob *next_job(void *context)
{
    Build *build = context;
    if (build->started == build->workspace->items.count || (build->output && build->output->failed))
        return NULL;
    keep_ahead(build);
    Turn *turn = &build->turns[build->started++];
    MaterialJob *job = turn->job;
    if (job && build->options->check_only)
        return job;
    if (job && !take_from_cache(build, turn, job)) {
        job_list_variants(job);
        return job;
    }
    end_turn(build, turn);
    build->run.ask_again = true;
    return NULL;
}

static void describe_job(void *context, size_t index)
{
    (void)index;
    Turn *turn = context;
    turn->json = record_describe(turn->workspace, turn->job);
    if (turn->output)
        turn->for_packs = entries_encode(turn->job->arena, turn->output, turn->job->reflection);
}

static void finish_job(void *context, MaterialJob *job)
{
    Build *build = context;
    Turn *turn = job->owner;
    turn->job = job;
    /* Variants that failed, or are another shard's, are no longer to be waited for. */
    build->progress.total -= job->listed_variants - job->next_variant;
    if (!job_report(job, turn->report)) {
        end_turn(build, turn);
    } else if (build->options->check_only || job->share.kind != SHARE_ALL) {
        sharing_put_parts(build->run.cache, job, &turn->inputs);
        count_job(build, job);
        end_turn(build, turn);
    } else {
        turn->describing = (Chore){.run = describe_job, .context = turn, .count = 1};
        threads_start(build->run.threads, &turn->describing);
        VEC_PUSH(build->workspace->reader.arena, build->compiled, turn);
        write_compiled(build, (size_t)build->run.jobs);
    }
}

static void note_compiled(void *context, size_t more)
{
    Build *build = context;
    if (more)
        note_progress(build, more);
    else
        write_compiled(build, SIZE_MAX);
}

static void finish_output(Build *build)
{
    Output *output = build->output;
    double start = os_seconds();
    /* When nothing built, the last good output stays exactly as it is. */
    if (!os_interrupted() && !output->failed && build->stats.materials && output_settle(output))
        output_commit(output, artifacts_write(output, build->options->jobs));
    build->stats.files_written = output->files_written;
    output_close(output);
    trace_step(build->run.trace, "finish output", NULL, start);
}

static MaterialJob *only_job(void *context)
{
    const WorkItem **item = context;
    MaterialJob *job = *item ? job_create(*item, VARIANTS_ALL) : NULL;
    if (job)
        job_list_variants(job);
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
                              .threads = build->run.threads,
                              .workers = build->run.workers,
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
           (build->output = output_open(workspace, build->run.cache, build->run.threads,
                                        (Recompiler){compile_again, build}));
}

BuildStats build_run(Workspace *workspace, Cache *cache, const BuildOptions *options)
{
    Build build = {
        .workspace = workspace, .options = options, .modules = {.arena = workspace->reader.arena}};
    build.run = (CompileRun){
        .workspace = workspace,
        .cache = cache,
        .trace = options->trace,
        .jobs = options->jobs,
        .threads = options->threads,
        .workers = options->workers,
        .drafters = workspace->items.count > 1 ? (size_t)options->jobs / JOBS_PER_DRAFTER : 0,
        .context = &build,
        .next = next_job,
        .finished = finish_job,
        .progress = note_compiled};
    if (!options->plans_as_read)
        workspace_count_again(workspace);
    if (!workspace->items.count || !prepare(&build))
        return build.stats;
    if (build.output && build.output->swept)
        digests_reserve(&build.modules, build.output->swept->modules);
    cache_sync(cache);
    compile_run(&build.run);
    if (options->jobs > JOBS_TO_WRITE)
        cache_hurry(cache);
    write_compiled(&build, 0);
    print_reports(&build, true);
    for (const Turn *turn = build.turns + build.started; turn < build.turns + build.listed;
         turn++) {
        if (turn->addition)
            output_add_end(turn->addition);
        if (turn->job)
            job_destroy(turn->job);
    }
    if (build.output)
        finish_output(&build);
    build.stats.modules = build.modules.count;
    VEC_EACH (module, build.modules)
        build.stats.compiled += digests_find(&build.run.stats.specialised, *module) != SIZE_MAX;
    build.stats.shaderc_calls = build.run.stats.shaderc_calls;
    build.stats.cross_compiled = build.run.stats.cross_compiled;
    return build.stats;
}
