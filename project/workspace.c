#include "project/workspace.h"

#include "base/fs.h"
#include "base/path.h"
#include "generator/create.h"
#include "generator/unit.h"
#include "plan/headcount.h"
#include "project/discover.h"
#include "project/readers.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    VEC(Material *) all;
    Map by_name;
    Doubts doubts;
} Materials;

/* One glob serves profiles whose targets can run them and others. */
static bool skip_kernels(Reader *reader, const Project *project, const Source *source)
{
    VEC_EACH (target, project->targets) {
        if (!((*target)->can.features & FEATURE_COMPUTE)) {
            diag_note(reader->diags, (Pos){0}, ID_SKIPPED,
                      "skipping '%s': %s has no compute shaders", source->path, (*target)->name);
            return true;
        }
    }
    return false;
}

typedef struct {
    const Project *project;
    const MaterialFile *file;
    const Source *source;
    const char *name;   /* as the file gives it, even a broken one; or NULL */
    Material *material; /* NULL for a file that is skipped or broken */
    bool skipped;
} Reading;

static void read_material(void *context, Reader *reader, size_t index)
{
    Reading *reading = (Reading *)context + index;
    const MaterialFile *file = reading->file;
    const Source *source = reading->source = sources_load(reader->sources, file->path);
    reading->skipped = !file->named && material_is_kernels(file->path) &&
                       skip_kernels(reader, reading->project, source);
    if (reading->skipped)
        return;
    const Node *document =
                   material_parse(reader, source, (Pos){0}, file->named ? NULL : &reading->skipped),
               *name = node_get(document, "name");
    reading->name = name ? name->text : NULL;
    reading->material = document ? material_read(reader, reading->project, source, document) : NULL;
    if (reading->skipped)
        diag_note(reader->diags, (Pos){0}, ID_SKIPPED, "skipping '%s': it has no surface shader",
                  file->path);
}

/* Of two files with one name neither is taken, since either may be the one whose output is there.
 */
static Materials read_materials(const Workspace *workspace, Reader *reader,
                                const Discovery *discovery)
{
    size_t count = discovery->files.count;
    Reading *readings = NEW_ARRAY(reader->arena, Reading, count);
    for (size_t i = 0; i < count; i++)
        readings[i] = (Reading){workspace->project, .file = &discovery->files.items[i]};
    Diags **held = readers_run(reader, workspace->jobs, count, read_material, readings);
    Materials materials = {.by_name = {.arena = reader->arena}, .doubts = discovery->doubts};
    VEC(Material *) firsts = {0};
    Map first_by_name = {.arena = reader->arena};
    for (const Reading *reading = readings; reading < readings + count; reading++) {
        readers_report(reader, *held++);
        Material *material = reading->material;
        if (reading->skipped)
            doubts_add_skipped(&materials.doubts, reading->source);
        else if (!material)
            doubts_add_broken(&materials.doubts, reading->source, reading->name);
        if (!material)
            continue;
        const Material *other = map_get(&first_by_name, str_from(material->name.name));
        if (other) {
            diag_error(reader->diags, material->name.pos, ID_REPEATED_NAME,
                       "'%s' is also the name of the material in '%s'", material->name.name,
                       other->source->path);
            doubts_add_broken(&materials.doubts, material->source, material->name.name);
        } else {
            map_put(&first_by_name, str_from(material->name.name), material);
            VEC_PUSH(reader->arena, firsts, material);
        }
    }
    VEC_EACH (material, firsts) {
        const char *name = (*material)->name.name, *rival = doubts_rival(&materials.doubts, name);
        if (rival) {
            diag_note(reader->diags, (Pos){0}, ID_SKIPPED,
                      "skipping '%s': %s, and has the name '%s' too", (*material)->source->path,
                      rival, name);
            continue;
        }
        map_put(&materials.by_name, str_from(name), *material);
        VEC_PUSH(reader->arena, materials.all, *material);
    }
    return materials;
}

static WorkItem count_item(const Workspace *workspace, const Plan *plan, const Hash *keys)
{
    Headcount count = headcount_take(workspace->solved, plan, keys);
    return (WorkItem){plan, plan->material->name.name, count.variants, count.hash};
}

void workspace_count_again(Workspace *workspace)
{
    VEC_EACH (item, workspace->items)
        *item =
            count_item(workspace, item->plan, headcount_keys(workspace->reader.arena, item->plan));
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(((const WorkItem *)a)->name, ((const WorkItem *)b)->name);
}

const WorkItem *workspace_find(const Workspace *workspace, const char *name)
{
    return workspace->items.count ? bsearch(&(WorkItem){.name = name}, workspace->items.items,
                                            workspace->items.count, sizeof(WorkItem), compare_items)
                                  : NULL;
}

typedef struct {
    const Workspace *workspace;
    const Material *material, *fallback;
    Plan *plan; /* NULL after an error */
    const Hash *keys;
} Planning;

static void plan_material(void *context, Reader *reader, size_t index)
{
    Planning *planning = (Planning *)context + index;
    const Workspace *workspace = planning->workspace;
    planning->plan =
        plan_create(reader, workspace->project, planning->material, planning->fallback);
    if (!planning->plan)
        return;
    usage_limit(reader->arena, workspace->usage, planning->plan);
    planning->keys = headcount_keys(reader->arena, planning->plan);
}

static void add_items(Workspace *workspace, Planning *plannings, size_t count)
{
    Reader *reader = &workspace->reader;
    Diags **held = readers_run(reader, workspace->jobs, count, plan_material, plannings);
    for (size_t i = 0; i < count; i++) {
        readers_report(reader, held[i]);
        const Plan *plan = plannings[i].plan;
        if (plan && headcount_check(workspace->solved, reader->diags, plan, plannings[i].keys))
            VEC_PUSH(reader->arena, workspace->items,
                     count_item(workspace, plan, plannings[i].keys));
    }
}

/* What is found decides the result, so the folders join the inputs. */
static Discovery search_project(Workspace *workspace, Reader *quiet)
{
    Discovery discovery = discover_project_materials(quiet, workspace->project);
    workspace->searched_project = true;
    VEC_EACH (folder, discovery.folders)
        names_add(quiet->arena, &workspace->folders, *folder);
    return discovery;
}

static bool has_plain_caster(const Workspace *workspace, Material *material)
{
    Arena *arena = workspace->reader.arena;
    Reader quiet = {arena, diags_create(arena, NULL), workspace->reader.sources};
    generator_inspect_lighting(workspace->generator, material);
    const Plan *plan = plan_create(&quiet, workspace->project, material, NULL);
    if (plan)
        VEC_EACH (pass, plan->passes)
            if (!pass->program->code.count)
                return true;
    return false;
}

/* For a material whose fallback was not found. False, after an error, when the fallback may still
 * exist and would have lent its shadow caster. */
static bool can_do_without_fallback(Workspace *workspace, Material *material, const Doubts *doubts)
{
    if (!doubts->all.count)
        return true;
    Arena *arena = workspace->reader.arena;
    const char *name = material->fallback.name,
               *built =
                   path_join(arena, workspace->project->output, material_json_path(arena, name)),
               *doubt = doubts_about(doubts, name, fs_info(built).kind != FS_ABSENT);
    return !doubt || !has_plain_caster(workspace, material) ||
           diag_error(workspace->reader.diags, material->fallback.pos, ID_FALLBACK,
                      "'%s' needs the shadow caster of '%s', which is not found, and %s",
                      material->name.name, name, doubt);
}

static void plan_materials(Workspace *workspace, const Materials *materials)
{
    Reader *reader = &workspace->reader;
    Materials others = {0};
    VEC(Planning) plannings = {0};
    VEC_EACH (entry, materials->all) {
        Material *material = *entry;
        const char *wanted = material->fallback.name;
        const Material *fallback = wanted ? map_get(&materials->by_name, str_from(wanted)) : NULL;
        /* A part of a project must build as the whole does. */
        if (wanted && !fallback && workspace->partial) {
            Reader quiet = {reader->arena, diags_create(reader->arena, NULL), reader->sources};
            if (!others.by_name.arena) {
                Discovery all = search_project(workspace, &quiet);
                others = read_materials(workspace, &quiet, &all);
            }
            fallback = map_get(&others.by_name, str_from(wanted));
        }
        const Doubts *doubts = workspace->partial ? &others.doubts : &materials->doubts;
        if (wanted && !fallback && !can_do_without_fallback(workspace, material, doubts))
            continue;
        generator_inspect_lighting(workspace->generator, material);
        VEC_PUSH(reader->arena, plannings, (Planning){workspace, material, .fallback = fallback});
    }
    add_items(workspace, plannings.items, plannings.count);
    if (workspace->items.count > 1)
        qsort(workspace->items.items, workspace->items.count, sizeof(WorkItem), compare_items);
    workspace->plans = (Plans){0};
    VEC_EACH (item, workspace->items) {
        assert(item == workspace->items.items || compare_items(item - 1, item) < 0);
        VEC_PUSH(reader->arena, workspace->plans, item->plan);
    }
}

/* A name in `passes` is a pass of the table, or some material's hand-written one. */
static void check_pass_names(Reader *reader, const Project *project, const Materials *materials,
                             bool partial)
{
    Names known = pass_table_names(reader->arena, &project->table);
    VEC_EACH (material, materials->all)
        VEC_EACH (layer, (*material)->layers)
            VEC_EACH (entry, layer->passes)
                if (entry->hand_written)
                    names_add(reader->arena, &known, entry->name.name);
    VEC_EACH (name, project->passes) {
        bool found = partial && (*name)->pos.source;
        VEC_EACH (other, known)
            found |= text_equal_fold(*other, (*name)->text);
        if (!found)
            reader_error(reader, *name, ID_UNKNOWN_PASS, "unknown pass '%s'%s", (*name)->text,
                         names_suggest(reader->arena, &known, (*name)->text));
    }
}

static bool read_settings(Workspace *workspace, const char *path, const Selection *selection)
{
    Reader *reader = &workspace->reader;
    const SourceList *read = &reader->sources->all;
    size_t errors = reader->diags->errors, first = read->count;
    Project *project = workspace->project =
        project_read(reader, path, selection->profile, selection->flags);
    workspace->generator = project ? generator_create(reader, project) : NULL;
    if (!workspace->generator)
        return false;
    for (size_t i = first; i < read->count; i++)
        if (read->items[i] != project->source)
            VEC_PUSH(reader->arena, workspace->setting_files, read->items[i]);
    workspace->usage = usage_read(reader, &project->usage);
    return errors == reader->diags->errors;
}

static void list_failed_files(Workspace *workspace, const Discovery *discovery)
{
    Arena *arena = workspace->reader.arena;
    Map sound = {.arena = arena};
    VEC_EACH (item, workspace->items)
        map_add(&sound, str_from(item->plan->material->source->path));
    VEC_EACH (doubt, workspace->doubts.all)
        if (doubt->skipped)
            map_add(&sound, str_from(doubt->skipped->path));
    VEC_EACH (file, discovery->files)
        if (map_add(&sound, str_from(file->path)))
            VEC_PUSH(arena, workspace->failed_files, file->path);
}

/* A folder of a project builds the kernels in it that the whole would. */
static void add_projects_kernels(Workspace *workspace, Discovery *discovery)
{
    Reader *reader = &workspace->reader;
    Reader quiet = {reader->arena, diags_create(reader->arena, NULL), reader->sources};
    Discovery all = search_project(workspace, &quiet);
    VEC_EACH (path, discovery->unasked)
        if (discover_has(reader, &all, *path))
            discover_add(reader, discovery, *path, false);
}

Workspace *workspace_open(Arena *arena, Diags *diags, const Selection *selection)
{
    size_t errors = diags->errors;
    Workspace *workspace = NEW(arena, Workspace);
    Reader *reader = &workspace->reader;
    *reader =
        (Reader){arena, diags, selection->sources ? selection->sources : sources_create(arena)};
    workspace->solved = arena_copy(arena, &(Map){.arena = arena}, sizeof(Map));
    workspace->jobs = selection->jobs;
    Names paths = workspace->paths = selection->paths;
    const char *project_path = discover_project(reader, &paths);
    if (errors != diags->errors || !read_settings(workspace, project_path, selection))
        return NULL;
    const Project *project = workspace->project;

    Discovery discovery =
        paths.count ? discover_paths(reader, &paths) : discover_project_materials(reader, project);
    if (!project_path)
        discover_note_project(reader, &discovery);
    else if (paths.count && discovery.unasked.count)
        add_projects_kernels(workspace, &discovery);
    discover_note_unasked(reader, &discovery);
    Materials materials = read_materials(workspace, reader, &discovery);
    bool partial = workspace->partial = (project_path || selection->of_folder) && paths.count;
    if (errors == diags->errors && !materials.all.count) {
        diag_error(diags, (Pos){0}, ID_NO_MATERIALS,
                   "no materials here; they are files that end in .mat.yaml or .shader, and "
                   "'matgen init' makes one");
        return NULL;
    }
    size_t errors_in_materials = diags->errors;
    check_pass_names(reader, project, &materials, partial || errors != diags->errors);
    if (errors_in_materials != diags->errors)
        return NULL;
    workspace->folders = discovery.folders;
    workspace->doubts = materials.doubts;
    plan_materials(workspace, &materials);
    workspace->failed = errors != diags->errors;
    if (workspace->failed)
        list_failed_files(workspace, &discovery);
    workspace->whole = !partial && !workspace->failed;
    VEC_EACH (path, paths)
        workspace->whole &= fs_info(*path).kind == FS_FOLDER;
    LintScope scope = workspace_lint_scope(workspace);
    lint_rule_names(&scope);
    /* Without a project file, lines for materials other than the given ones are to be expected. */
    if (workspace->usage)
        lint_usage(&scope, workspace->usage, workspace->whole || partial);
    return workspace;
}

Workspace *workspace_entire(Workspace *workspace)
{
    if (!workspace->partial)
        return workspace;
    if (workspace->entire)
        return workspace->entire;
    Arena *arena = workspace->reader.arena;
    Workspace *entire = workspace->entire = arena_copy(arena, workspace, sizeof *workspace);
    entire->reader.diags = diags_create(arena, NULL);
    entire->partial = false;
    memset(&entire->items, 0, sizeof entire->items);
    Discovery discovery = search_project(workspace, &entire->reader);
    VEC_EACH (item, workspace->items)
        discover_add(&entire->reader, &discovery, item->plan->material->source->path, true);
    Materials materials = read_materials(entire, &entire->reader, &discovery);
    plan_materials(entire, &materials);
    entire->failed |= entire->reader.diags->errors > 0;
    return entire;
}

static const Plans *all_plans(void *context)
{
    Workspace *workspace = context;
    return workspace->failed || workspace_entire(workspace)->failed
               ? NULL
               : &workspace_entire(workspace)->plans;
}

LintScope workspace_lint_scope(Workspace *workspace)
{
    return (LintScope){workspace->reader.diags, workspace->project, workspace->plans, all_plans,
                       workspace};
}

Count workspace_variants(const Workspace *workspace)
{
    Count total = 0;
    VEC_EACH (item, workspace->items)
        total = count_add(total, item->variants);
    return total;
}

static const char *material_slug(Arena *arena, const char *name)
{
    enum { LONGEST = 64 };
    /* Windows takes these for devices, whatever follows the first dot. */
    static const char DEVICES[] =
        "con prn aux nul com0 com1 com2 com3 com4 com5 com6 com7 com8 com9 "
        "lpt0 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";
    Buf slug = {.arena = arena};
    for (const char *c = name; *c && slug.len < LONGEST; c++)
        if (char_is_word(*c) || (slug.len && slug.ptr[slug.len - 1] != '-'))
            buf_format(&slug, "%c", char_is_word(*c) ? char_lower(*c) : '-');
    if (!slug.len)
        buf_add_text(&slug, "material");
    if (str_in(buf_str(&slug), DEVICES))
        buf_add_text(&slug, "-");
    if (!str_is(buf_str(&slug), name))
        buf_format(&slug, ".%.12s", hash_hex(hash_of(str_from(name))).text);
    return buf_str(&slug).ptr;
}

const char *material_json_path(Arena *arena, const char *name)
{
    return text_format(arena, "materials/%s.json", material_slug(arena, name));
}
