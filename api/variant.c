#include "api/variant.h"

#include "api/variant_pack.h"
#include "plan/choose.h"
#include "schedule/compile.h"

/* The material at `file`, or all of them, with sources and diagnostics of their own. */
typedef struct {
    Workspace *workspace; /* or NULL */
    Diags *diags;
    Sources *sources;
} Reading;

static Reading read_materials(const Session *session, const VariantRequest *request,
                              const char *file)
{
    Arena *arena = session->arena;
    Selection selection = session->selection;
    selection.sources = sources_create(arena);
    selection.sources->buffers = session->selection.sources->buffers;
    if (file) {
        selection.paths = (Names){0};
        VEC_EACH (path, session->selection.paths)
            VEC_PUSH(arena, selection.paths, *path);
        VEC_PUSH(arena, selection.paths, file);
        selection.of_folder = true;
    }
    if (request->target) {
        Node *flags = node_copy(arena, selection.flags);
        node_set(arena, flags, "targets", node_scalar(arena, request->target, (Pos){0}));
        selection.flags = flags;
    }
    Diags *diags = diags_create(arena, NULL);
    return (Reading){workspace_open(arena, diags, &selection), diags, selection.sources};
}

static void note_files(Map *files, const Workspace *workspace)
{
    arena_reset(files->arena);
    *files = (Map){.arena = files->arena};
    VEC_EACH (item, workspace->items)
        map_put(files, str_from(item->name),
                str_dup(files->arena, str_from(item->plan->material->source->path)));
}

static bool holds(const Reading *reading, const char *name)
{
    return reading->workspace && workspace_find(reading->workspace, name);
}

static void report_unknown(const Reading *all, const char *name)
{
    Names known = {0};
    VEC_EACH (item, all->workspace->items)
        VEC_PUSH(all->diags->arena, known, item->name);
    diag_fail(
        all->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE, "the project has no material '%s'%s", name,
        all->diags->errors ? " that can be read" : names_suggest(all->diags->arena, &known, name));
}

/* Reads only that material, where it can. */
static Reading find_material(const Session *session, const VariantRequest *request, Map *files,
                             bool *searched)
{
    const char *name = request->material, *file = map_get(files, str_from(name));
    if (!file && material_is_file(name))
        return read_materials(session, request, name);
    Reading last = file ? read_materials(session, request, file) : (Reading){0};
    if (holds(&last, name))
        return last;
    Reading all = read_materials(session, request, NULL);
    if (holds(&all, name)) {
        note_files(files, all.workspace);
        return read_materials(session, request, map_get(files, str_from(name)));
    }
    *searched = true;
    /* A material that broke in its old place is told of alone. */
    if (file && last.diags->errors && !sources_load(all.sources, file)->absent)
        return (Reading){NULL, last.diags, all.sources};
    if (all.workspace)
        report_unknown(&all, name);
    return all;
}

typedef struct {
    MaterialJob *waiting, *finished;
} Turn;

static MaterialJob *next_job(void *context)
{
    Turn *turn = context;
    MaterialJob *job = turn->waiting;
    turn->waiting = NULL;
    return job;
}

static void keep_job(void *context, MaterialJob *job)
{
    ((Turn *)context)->finished = job;
}

static void compile(const Session *session, Workspace *workspace, Variant variant, Answer *answer)
{
    /* The remote holds whole materials, and a keystroke's work is of no use to others. */
    Cache *cache = session_open_cache(workspace, session->cache, false);
    if (!cache)
        return;
    Turn turn = {job_create(&workspace->items.items[0], VARIANTS_NONE), NULL};
    VEC_PUSH(turn.waiting->arena, turn.waiting->variants, variant);
    CompileRun run = {.workspace = workspace,
                      .cache = cache,
                      .jobs = session->options.jobs,
                      .workers = session->options.workers,
                      .context = &turn,
                      .next = next_job,
                      .finished = keep_job};
    compile_run(&run);
    if (turn.finished && job_report(turn.finished, workspace->reader.diags))
        variant_pack(&run, turn.finished, answer);
    if (turn.finished || turn.waiting)
        job_destroy(turn.finished ? turn.finished : turn.waiting);
    cache_close(cache);
}

static void answer_from(const Session *session, const VariantRequest *request, Workspace *workspace,
                        Answer *answer)
{
    Reader *reader = &workspace->reader;
    Project *project = workspace->project;
    if (workspace->items.count != 1 || (request->target && project->targets.count != 1)) {
        diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE,
                  "a variant is of one material and for one target");
        return;
    }
    project->targets.count = 1;
    const Plan *plan = workspace->items.items[0].plan;
    Variant variant = {.pass = choose_pass(reader, project, plan, request->pass)};
    if (variant.pass &&
        choose_variant(reader, plan, variant.pass, request->keywords ? request->keywords : "",
                       CHOOSE_ANY, &variant.keywords))
        compile(session, workspace, variant, answer);
}

void variant_answer(const Session *session, const VariantRequest *request, Map *files,
                    Answer *answer)
{
    Reading reading = find_material(session, request, files, &answer->searched);
    if (reading.workspace && !reading.diags->errors) {
        answer_from(session, request, reading.workspace, answer);
        answer->searched |= reading.workspace->searched_project;
    }
    answer->read = reading.sources;
    diags_append(session->diags, reading.diags);
    session->diags->status = reading.diags->status;
}
