/* Only the renderer knows which variants a scene needs, and it reads only built output. So the
 * materials are built twice: with no variants, for the renderer to list those it wants, and then
 * with those, for it to draw. preview/main.c describes its command line. */
#include "base/fs.h"
#include "base/os/os.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "cli/drawn.h"
#include "cli/viewer.h"
#include "schedule/build.h"

static const Flag FLAGS[] = {
    {"output", 'o', "FILE", "a .png, .pfm or .npy picture, or an .html page that draws live"},
    {"watch", 0, NULL, "keep the open page in step with the inputs"},
    {"mesh", 0, "MESH", "sphere (the default), cube, plane, quad, or a glTF or OBJ file"},
    {"time", 0, "SECONDS", "the moment to draw, for the material and the mesh's animation"},
    {"size", 0, "N", "N or WxH pixels (default: 512)"},
    {"linear", 0, NULL, "write values: no tone mapping, gamma or anti-aliasing"},
    {"set", 0, "NAME=VALUE", "a property, global or texture: 0.5, 1,0,0,1 or rock.png"},
    {"keywords", 'k', "A,B", "keywords to turn on"},
    {"instance", 0, "NAME", "one of the material's instances"},
    {"path", 0, "PATH", "forward (the default), single, deferred, prepass or meta"},
    {"preset", 0, "NAME", "studio (the default), or empty: no light of any kind"},
    {"scene", 0, "FILE", "camera, lights, objects and shots, in YAML"},
    {"vary", 0, "WHAT", "a sheet of all 'keywords' combinations, or of all 'instances'"},
    {"compare", 0, "A,B", "a sheet with a cell for each of these keyword lists"},
    {"quiet", 'q', NULL, "print no summary"},
    {0},
};

typedef struct {
    const Arguments *arguments;
    Workspace *workspace;
    Cache *cache;
    int jobs;
    const char *renderer, *folder;
    Map wanted; /* planned pass to the COND_OR of its wanted variants */
} Preview;

/* What the project never builds of the built-in keywords, its engine never sets. */
static void ignore_unbuilt_keywords(Arena *arena, const Plan *plan, Space *space)
{
    Arena *scratch = arena_create();
    Solution *solution = space_solve(scratch, space);
    Mask unbuilt = solution ? mask_without(solution_keywords(solution, STEP_OPTIONS),
                                           solution_keywords(solution, STEP_RULES))
                            : (Mask){{0}};
    Condition *keep = condition_create(arena, COND_AND, NULL);
    for (int index = 0; index < plan->builtin_count; index++)
        if (mask_has(&unbuilt, index))
            condition_add_keyword(arena, keep, plan->keywords->names.items[index], false);
    VEC_PUSH(arena, space->limits, (Limit){STEP_OPTIONS, keep, "the project's rules", {0}});
    arena_destroy(scratch);
}

/* The wanted variants, none so far, take the place of usage files and instances. */
static void restrict_pass(Preview *preview, const Plan *plan, PlannedPass *pass)
{
    Arena *arena = preview->arguments->arena;
    Space *space = &pass->space;
    size_t kept = 0;
    VEC_EACH (limit, space->limits)
        if (limit->step != STEP_USAGE)
            space->limits.items[kept++] = *limit;
    space->limits.count = kept;
    ignore_unbuilt_keywords(arena, plan, space);
    Condition *wanted = condition_create(arena, COND_OR, NULL);
    VEC_PUSH(arena, space->limits, (Limit){STEP_USAGE, wanted, "the preview", {0}});
    map_put(&preview->wanted, KEY_OF(pass), wanted);
}

static bool prepare_workspace(Preview *preview)
{
    Workspace *workspace = preview->workspace;
    Arena *arena = workspace->reader.arena;
    Project *project = workspace->project;
    project->post.count = 0;
    project->output = path_join(arena, preview->folder, "built");
    project->emit = EMIT_FILES;
    workspace->whole = false;
    /* A project that does not list its passes can be drawn by every path. */
    VEC_EACH (def, project->table.passes)
        def->by_default = true;
    Reader quiet = {arena, diags_create(arena, NULL), workspace->reader.sources};
    VEC_EACH (item, workspace->items) {
        const Plan *plan = plan_create(&quiet, project, item->plan->material, item->plan->lender);
        item->plan = plan ? plan : item->plan;
    }
    if (!drawn_keep(workspace))
        return false;
    VEC_EACH (item, workspace->items)
        VEC_EACH (pass, item->plan->passes)
            restrict_pass(preview, item->plan, pass);
    return true;
}

static void want_variant(Preview *preview, const Plan *plan, const PlannedPass *pass,
                         const char *keywords)
{
    Arena *arena = preview->arguments->arena;
    Names on = names_split(arena, keywords, " ");
    Mask variant = {{0}};
    VEC_EACH (name, on)
        mask_set(&variant, keywords_find(plan->keywords, str_from(*name)));
    Names all = keywords_names(arena, plan->keywords, space_keywords(&pass->space));
    Condition *exactly = condition_create(arena, COND_AND, NULL);
    VEC_EACH (name, all)
        condition_add_keyword(arena, exactly, *name, names_find(&on, *name) >= 0);
    Condition *wanted = map_get(&preview->wanted, KEY_OF(pass));
    VEC_PUSH(arena, wanted->operands, exactly);

    const KeywordSet *set = space_broken_set(&pass->space, variant);
    const Limit *limit = space_removed_by(&pass->space, variant);
    const char *what = text_format(arena, "pass %s of '%s' has no variant with %s", pass->name,
                                   plan->material->name.name, on.count ? keywords : "no keywords");
    if (set)
        diag_error(preview->arguments->diags, plan->material->name.pos, ID_NOT_BUILT,
                   "%s: a variant has one of %s", what, names_join(arena, &set->keywords, ", "));
    else if (limit)
        diag_error(preview->arguments->diags, limit->pos, ID_NOT_BUILT, "%s: it is removed by %s",
                   what, limit->label);
}

/* Keeps only the materials of which something is wanted. */
static void want_variants(Preview *preview, const json_t *wanted)
{
    Workspace *workspace = preview->workspace;
    size_t kept = 0;
    VEC_EACH (item, workspace->items) {
        json_t *passes = json_object_get(wanted, item->name), *unused;
        const char *keywords;
        VEC_EACH (pass, item->plan->passes)
            json_object_foreach (json_object_get(passes, pass->name), keywords, unused)
                want_variant(preview, item->plan, pass, keywords);
        if (passes)
            workspace->items.items[kept++] = *item;
    }
    workspace->items.count = kept;
}

/* `list` is where the renderer writes the variants that it wants; with NULL it draws. */
static bool run_renderer(const Preview *preview, const char *list)
{
    const Arguments *arguments = preview->arguments;
    Arena *arena = arguments->arena;
    Names command = {0};
    VEC_PUSH(arena, command, preview->renderer);
    VEC_PUSH(arena, command, preview->workspace->project->output);
    if (list)
        VEC_PUSH(arena, command, text_format(arena, "list=%s", list));
    for (const Flag *flag = FLAGS; flag->name; flag++) {
        Names values = arguments_values(arguments, flag->name);
        VEC_EACH (value, values)
            VEC_PUSH(arena, command,
                     text_format(arena, "%s=%s", flag->name, flag->value ? *value : "true"));
    }
    Subprocess process =
        subprocess_start(arena, &(Launch){.path = preview->renderer, .arguments = command});
    subprocess_wait(arena, &process, 1);
    int status = process.status;
    if (process.failure && !status && !os_interrupted())
        return diag_fail(arguments->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_RENDERER, "'%s' %s",
                         preview->renderer, process.failure);
    if (status > (int)arguments->diags->status)
        arguments->diags->status = status < EXIT_ENVIRONMENT ? status : EXIT_ENVIRONMENT;
    return status == EXIT_DONE && !os_interrupted();
}

static void build_and_draw(Preview *preview)
{
    const char *list = path_join(preview->arguments->arena, preview->folder, "wanted.json");
    BuildOptions options = {.jobs = preview->jobs};
    if (!prepare_workspace(preview) ||
        !build_run(preview->workspace, preview->cache, &options).materials || os_interrupted() ||
        !run_renderer(preview, list))
        return;
    Str text = {0};
    fs_read(preview->arguments->arena, list, SIZE_MAX, &text);
    json_t *wanted = json_loadb(text.ptr, text.len, 0, NULL);
    want_variants(preview, wanted);
    json_decref(wanted);
    build_run(preview->workspace, preview->cache, &options);
    if (!os_interrupted())
        run_renderer(preview, NULL);
}

static Workspace *open_workspace(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    Selection selection = cli_preview_selection(arguments);
    Node *flags = node_copy(arena, selection.flags);
    if (!node_get(flags, "targets")) /* the version that every driver has */
        node_set(arena, flags, "targets", node_scalar(arena, "glsl330", (Pos){0}));
    node_set(arena, flags, EVERY_PASS_KEY, node_scalar(arena, "true", (Pos){0}));
    selection.flags = flags;
    Workspace *workspace = workspace_open(arena, arguments->diags, &selection);
    if (!workspace)
        return NULL;
    const Targets *targets = &workspace->project->targets;
    if (targets->count == 1 && targets->items[0]->can.opengl)
        return workspace;
    usage_error(arguments, "'preview' draws one target, a glsl or an essl one");
    return NULL;
}

static void draw_pictures(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    const char *beside = path_join(arena, path_folder(arena, os_own_path(arena)), "matgen-preview");
    Preview preview = {.arguments = arguments,
                       .jobs = cli_jobs(arguments),
                       .renderer = os_program_at(arena, beside),
                       .wanted = {.arena = arena}};
    if (!preview.renderer)
        diag_fail(arguments->diags, EXIT_ENVIRONMENT, (Pos){0}, ID_RENDERER,
                  "'%s' is missing; it is built with matgen where libepoxy, cglm, libpng and "
                  "assimp are installed. '-o FILE.html' works without it",
                  beside);
    preview.workspace = arguments->diags->errors ? NULL : open_workspace(arguments);
    preview.cache = preview.workspace ? cli_open_cache(arguments, preview.workspace) : NULL;
    if (!preview.cache)
        return;
    os_catch_interrupts();
    const char *failure = fs_make_temporary_folder(arena, &preview.folder);
    if (failure) {
        diag_cannot_write(arguments->diags, preview.folder, failure);
    } else {
        build_and_draw(&preview);
        fs_remove_tree(preview.folder);
    }
    cache_close(preview.cache);
}

static void run(const Arguments *arguments)
{
    const char *output = arguments_value(arguments, "output");
    const char *ending = output ? strrchr(output, '.') : NULL;
    bool is_page = ending && choice_index(".html .htm", ending) >= 0;
    for (const Flag *flag = FLAGS; is_page && flag->name; flag++)
        if (arguments_have(arguments, flag->name) &&
            !str_in(str_from(flag->name), "output watch keywords quiet"))
            usage_error(arguments, "--%s is for a picture; a page has its own controls",
                        flag->name);
    if (!output && !arguments_have(arguments, "scene"))
        usage_error(arguments, "'preview' needs -o FILE, or a --scene that names its output");
    else if (arguments_have(arguments, "usage"))
        usage_error(arguments, "'preview' builds the variants that it draws, and takes no --usage");
    else if (!is_page && arguments_have(arguments, "watch"))
        usage_error(arguments, "--watch is for a page: give -o FILE.html");
    if (!arguments->diags->errors)
        (is_page ? cli_viewer : draw_pictures)(arguments);
}

const Command COMMAND_PREVIEW = {
    "preview",
    "[PATH...] -o FILE",
    "Draw materials to a picture without a GPU, or live in a browser",
    "Several materials make a labelled contact sheet.\n\n"
    "Examples:\n"
    "  matgen preview rock.mat.yaml -o rock.png --set _MainTex=rock.png --set _Color=1,0.8,0.6\n"
    "  matgen preview fur.mat.yaml -o fox.png --mesh fox.glb --time 0.5\n"
    "  matgen preview materials -o sheet.png\n"
    "  matgen preview materials -o live.html --watch\n"
    "  matgen preview rock.mat.yaml -o sheet.png --vary keywords\n"
    "  matgen preview --scene yard.yaml -o yard.png --path deferred\n",
    {FLAGS, PROJECT_FLAGS, COMPILER_FLAGS},
    run,
};
