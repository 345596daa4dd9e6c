#include "api/session.h"

#include "base/os/os.h"
#include "project/depfile.h"
#include "report/gate.h"

Cache *session_open_cache(Workspace *workspace, CacheChoice choice, bool with_remote)
{
    Diags *diags = workspace->reader.diags;
    size_t errors = diags->errors;
    CacheSettings settings = cache_settings_override(&workspace->reader, workspace->project->cache,
                                                     choice.folder, choice.disabled);
    if (!with_remote)
        settings.remote.url = NULL;
    return errors == diags->errors ? cache_open(&settings, diags) : NULL;
}

static BuildStats build_workspace(const Session *session, Workspace *workspace)
{
    BuildOptions options = session->options;
    Cache *cache = options.check_only || gate_before_build(workspace, session->baseline)
                       ? session_open_cache(workspace, session->cache, true)
                       : NULL;
    if (!cache)
        return (BuildStats){0};
    options.plans_as_read = true;
    options.threads = threads_create(options.jobs);
    cache_use_threads(cache, options.threads);
    BuildStats stats = build_run(workspace, cache, &options);
    double start = os_seconds();
    cache_close(cache);
    threads_destroy(options.threads);
    trace_step(options.trace, "close cache", NULL, start);
    if (!options.check_only && !options.shard_count && !session->diags->errors && !os_interrupted())
        gate_after_build(workspace, session->baseline);
    if (session->depfile && !session->diags->errors && !os_interrupted())
        depfile_write(workspace, session->depfile);
    return stats;
}

Workspace *session_build(const Session *session, BuildStats *stats)
{
    double start = os_seconds();
    Selection selection = session->selection;
    selection.jobs = session->options.jobs;
    Workspace *workspace = workspace_open(session->arena, session->diags, &selection);
    trace_step(session->options.trace, "read materials", NULL, start);
    os_catch_interrupts();
    *stats = workspace ? build_workspace(session, workspace) : (BuildStats){0};
    return workspace;
}
