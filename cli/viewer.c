#include "cli/viewer.h"

#include "base/fs.h"
#include "base/os/os.h"
#include "base/path.h"
#include "cli/drawn.h"
#include "cli/progress.h"
#include "cli/watch.h"
#include "preview/web/choose.h"
#include "preview/web/data.h"
#include "report/page.h"
#include "schedule/build.h"

/* With --watch these lie beside the page, which runs the first again and again. */
static const char LATEST_SCRIPT[] = ".latest.js", DATA_SCRIPT[] = ".data.js";

static const char *beside_page(const Arguments *arguments, const char *ending)
{
    return text_format(arguments->arena, "%s%s", arguments_value(arguments, "output"), ending);
}

/* The project's targets that are text, and the one that the page draws. */
static Node *viewer_targets(Arena *arena, const Selection *selection)
{
    Node *targets = node_create(arena, NODE_LIST, (Pos){0});
    node_append(arena, targets, node_scalar(arena, VIEWER_TARGET, (Pos){0}));
    Arena *scratch = arena_create();
    const Workspace *workspace = workspace_open(scratch, diags_create(scratch, NULL), selection);
    if (workspace)
        VEC_EACH (target, workspace->project->targets)
            if (!(*target)->can.binary && !text_equal((*target)->name, VIEWER_TARGET))
                node_append(arena, targets, node_scalar(arena, (*target)->name, (Pos){0}));
    arena_destroy(scratch);
    return workspace ? targets : (Node *)node_get(selection->flags, "targets");
}

static Workspace *open_workspace(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    Selection selection = cli_preview_selection(arguments);
    Node *flags = node_copy(arena, selection.flags);
    node_set(arena, flags, "usage", node_create(arena, NODE_LIST, (Pos){0}));
    selection.flags = flags;
    node_set(arena, flags, "targets", viewer_targets(arena, &selection));
    Workspace *workspace = workspace_open(arena, arguments->diags, &selection);
    return workspace && drawn_keep(workspace) ? workspace : NULL;
}

static Names asked_keywords(const Arguments *arguments, const Workspace *workspace)
{
    Arena *arena = arguments->arena;
    Names given = arguments_values(arguments, "keywords"), known = {0};
    Names asked = names_split(arena, names_join(arena, &given, ","), ", ");
    if (!workspace || !asked.count)
        return asked;
    VEC_EACH (item, workspace->items)
        VEC_EACH (program, item->plan->material->programs)
            VEC_EACH (declared, (*program)->keywords.sets)
                VEC_EACH (keyword, declared->set.keywords)
                    VEC_PUSH(arena, known, *keyword);
    VEC_EACH (keyword, asked)
        if (!workspace->failed && !text_equal(*keyword, "_") && names_find(&known, *keyword) < 0)
            diag_error(arguments->diags, (Pos){0}, ID_UNKNOWN_KEYWORD,
                       "no material declares the keyword '%s'%s", *keyword,
                       names_suggest(arena, &known, *keyword));
    return asked;
}

static void build(const Arguments *arguments, Workspace *workspace, const Names *keywords,
                  const char *folder)
{
    Arena *arena = arguments->arena;
    workspace->project->post.count = 0;
    workspace->project->output = folder;
    workspace->project->emit = EMIT_FILES;
    workspace->whole = false;
    VEC_EACH (item, workspace->items) {
        Names start = viewer_start_keywords(arena, item->plan->material, keywords);
        viewer_choose_variants(arena, item->plan, &start);
    }
    Cache *cache = cli_open_cache(arguments, workspace);
    if (!cache)
        return;
    Progress progress = progress_start(arguments->diags);
    build_run(
        workspace, cache,
        &(BuildOptions){.jobs = cli_jobs(arguments),
                        .progress = arguments_have(arguments, "quiet") ? NULL : progress_update,
                        .context = &progress});
    progress_clear(&progress);
    cache_close(cache);
}

static void dump(const void *json, json_dump_callback_t write, void *context)
{
    json_dump_callback(json, write, context,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
}

static int append(const char *text, size_t size, void *buf)
{
    buf_add(buf, text, size);
    return 0;
}

static Str script_of(Arena *arena, const json_t *json)
{
    Buf script = {.arena = arena};
    buf_add_text(&script, "window.matgenWatch = ");
    dump(json, append, &script);
    return buf_str(&script);
}

static bool write_file(const Arguments *arguments, const char *ending, Str content)
{
    const char *path = beside_page(arguments, ending);
    const char *failure = fs_make_folders(path_folder(arguments->arena, path));
    failure = failure ? failure : fs_update(path, content, NULL);
    return !failure || diag_cannot_write(arguments->diags, path, failure);
}

static void write_scripts(const Arguments *arguments, json_t *data)
{
    Arena *arena = arguments->arena;
    json_t *name = json_string(hash_hex(hash_of(script_of(arena, data))).text);
    json_object_set_new(data, "watch",
                        json_pack("{s:o, s:o, s:o}", "build", name, "latest",
                                  json_from_text(path_name(beside_page(arguments, LATEST_SCRIPT))),
                                  "data",
                                  json_from_text(path_name(beside_page(arguments, DATA_SCRIPT)))));
    if (write_file(arguments, DATA_SCRIPT, script_of(arena, data)))
        write_file(arguments, LATEST_SCRIPT, script_of(arena, name));
}

static void write_page(const Arguments *arguments, const Workspace *workspace,
                       const Names *keywords)
{
    json_t *data = viewer_data(workspace, arguments->diags, keywords);
    if (arguments_have(arguments, "watch"))
        write_scripts(arguments, data);
    Str page = page_create(arguments->arena, "preview/web/assets/viewer.html", dump, data);
    size_t count = json_array_size(json_object_get(data, "materials"));
    if (write_file(arguments, "", page) && !arguments_have(arguments, "quiet"))
        printf("Wrote %s: %zu material%s, %.1f MB%s\n", beside_page(arguments, ""), count,
               count == 1 ? "" : "s", (double)page.len / 1e6,
               arguments->diags->errors ? ", with errors" : "");
    fflush(stdout);
    json_decref(data);
}

static const Workspace *run_round(const Arguments *arguments, void *context)
{
    (void)context;
    Workspace *workspace = open_workspace(arguments);
    Names keywords = asked_keywords(arguments, workspace);
    os_catch_interrupts();
    const char *folder, *failure = fs_make_temporary_folder(arguments->arena, &folder);
    if (failure) {
        diag_cannot_write(arguments->diags, folder, failure);
        return workspace;
    }
    if (workspace)
        build(arguments, workspace, &keywords, folder);
    if (!os_interrupted() && arguments->diags->status != EXIT_BAD_USAGE &&
        (arguments_have(arguments, "watch") || (workspace && workspace->items.count)))
        write_page(arguments, workspace, &keywords);
    fs_remove_tree(folder);
    return workspace;
}

void cli_viewer(const Arguments *arguments)
{
    if (!arguments_have(arguments, "watch")) {
        run_round(arguments, NULL);
        return;
    }
    cli_watch(arguments, run_round, NULL);
    fs_remove(beside_page(arguments, LATEST_SCRIPT));
    fs_remove(beside_page(arguments, DATA_SCRIPT));
}
