#include "project/discover.h"

#include "base/fs.h"
#include "base/path.h"

static const char PROJECT_FILE[] = "matgen.yaml";

static bool has_key(Reader *reader, const char *path, const char *key)
{
    Reader quiet = {reader->arena, diags_create(reader->arena, NULL), reader->sources};
    return node_get(material_parse(&quiet, sources_load(reader->sources, path), (Pos){0}, NULL),
                    key) != NULL;
}

static const char *as_project(Reader *reader, const char *path, bool alone)
{
    if (fs_info(path).kind == FS_FOLDER) {
        const char *inside = path_join(reader->arena, path, PROJECT_FILE);
        return alone && (fs_info(inside).kind == FS_FILE || fs_obstacle(inside)) ? inside : NULL;
    }
    bool is_yaml = text_ends_with(path, ".yaml") || text_ends_with(path, ".yml");
    if (!is_yaml || material_is_file(path) || has_key(reader, path, "code") ||
        has_key(reader, path, "source"))
        return NULL;
    return path;
}

const char *discover_project(Reader *reader, Names *paths)
{
    const char *project = NULL;
    Names rest = {0};
    VEC_EACH (given, *paths) {
        const char *path = path_join(reader->arena, ".", *given),
                   *found = as_project(reader, path, paths->count == 1);
        if (found && project)
            diag_fail(reader->diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE,
                      "give one project file, not both '%s' and '%s'", project, found);
        if (found)
            project = found;
        else
            VEC_PUSH(reader->arena, rest, path);
    }
    *paths = rest;
    /* Read as a source, so that its absence is among the build's inputs. */
    return project || (sources_load(reader->sources, PROJECT_FILE)->absent &&
                       !fs_obstacle(PROJECT_FILE))
               ? project
               : PROJECT_FILE;
}

void discover_note_project(Reader *reader, const Discovery *discovery)
{
    Arena *arena = reader->arena;
    Map seen = {.arena = arena};
    VEC_EACH (file, discovery->files) {
        const char *beside = path_folder(arena, file->path);
        Names folders =
            map_add(&seen, str_from(beside)) ? fs_folders_upward(arena, beside) : (Names){0};
        VEC_EACH (folder, folders) {
            const char *project = path_join(arena, *folder, PROJECT_FILE);
            if (fs_info(project).kind != FS_FILE)
                continue;
            diag_note(reader->diags, (Pos){0}, ID_PROJECT_UNUSED,
                      "'%s' is read without the project '%s' above it; to use that project's "
                      "settings, name it too, or run matgen in its folder",
                      file->path, project);
            return;
        }
    }
}

/* `real` is NULL where it is not known yet. */
static void add_file(Reader *reader, Discovery *discovery, MaterialFile file, const char *real)
{
    const char *name = path_name(file.path);
    real = real ? real : fs_settled_path(reader->arena, file.path);
    /* The file names the material, so where letter case makes no difference its own is taken. */
    if (!text_equal(name, path_name(real)) && text_equal_fold(name, path_name(real)))
        file.path = text_format(reader->arena, "%.*s%s", (int)(name - file.path), file.path,
                                path_name(real));
    if (map_add(&discovery->seen, str_from(real)))
        VEC_PUSH(reader->arena, discovery->files, file);
}

void discover_add(Reader *reader, Discovery *discovery, const char *path, bool named)
{
    add_file(reader, discovery, (MaterialFile){path, named}, NULL);
}

bool discover_has(Reader *reader, const Discovery *discovery, const char *path)
{
    return map_get(&discovery->seen, str_from(fs_settled_path(reader->arena, path))) != NULL;
}

void discover_note_unasked(Reader *reader, const Discovery *discovery)
{
    VEC_EACH (path, discovery->unasked)
        if (!discover_has(reader, discovery, *path))
            diag_note(reader->diags, (Pos){0}, ID_SKIPPED,
                      "skipping '%s': to build it, name it, or add a glob that ends in .compute to "
                      "the project's 'materials'",
                      *path);
}

void discover_warn(Diags *diags, const FsTree *tree)
{
    VEC_EACH (obstacle, tree->obstacles)
        if (obstacle->is_folder)
            diag_warning(diags, (Pos){0}, ID_READ, "cannot search '%s': %s", obstacle->path,
                         obstacle->error);
}

/* Materials that are only in buffers are found as they will be once they are saved. */
static void add_unsaved(Reader *reader, const char *folder, Names *files)
{
    Names unsaved = sources_buffers_in(reader->sources, folder);
    VEC_EACH (path, unsaved)
        if (material_is_file(*path) && **path != '.' && !strstr(*path, "/."))
            names_add(reader->arena, files, path_join(reader->arena, folder, *path));
    if (unsaved.count)
        names_sort(files);
}

/* Returns how many materials below `folder` match; `pattern` may be NULL. */
static size_t add_folder(Reader *reader, Discovery *discovery, const char *folder,
                         const char *pattern)
{
    /* Listing that folder would double the time of a large build that has nothing to do. */
    FsTree tree = fs_walk(reader->arena, folder, material_is_file, "matgen-out/shaders");
    add_unsaved(reader, folder, &tree.files);
    size_t found = 0;
    names_add(reader->arena, &discovery->folders, folder);
    /* What a pattern cannot reach is no obstacle to it. */
    if (pattern && !strchr(pattern, '/') && !strstr(pattern, "**") && tree.obstacles.count)
        tree.obstacles.count = text_equal(tree.obstacles.items[0].path, folder);
    discover_warn(reader->diags, &tree);
    VEC_EACH (obstacle, tree.obstacles)
        doubts_add_place(&discovery->doubts, obstacle->path, obstacle->error);
    VEC_EACH (file, tree.files) {
        if (pattern && !path_matches(pattern, path_within(folder, *file)))
            continue;
        /* A folder of Unity's holds kernels that the engine may never run. */
        if (material_is_kernels(*file) && !(pattern && material_is_kernels(pattern))) {
            names_add(reader->arena, &discovery->unasked, *file);
        } else {
            add_file(reader, discovery, (MaterialFile){*file, false},
                     map_get(&tree.real_paths, str_from(*file)));
            found++;
        }
    }
    return found;
}

static void add_path(Reader *reader, Discovery *discovery, const char *path, Pos pos)
{
    FsKind kind = fs_info(path).kind;
    if (kind == FS_ABSENT && sources_buffer(reader->sources, path))
        kind = FS_FILE;
    else if (kind == FS_ABSENT && sources_buffers_in(reader->sources, path).count)
        kind = FS_FOLDER;
    if (kind == FS_ABSENT)
        diag_error(reader->diags, pos, ID_READ, "there is no file or folder '%s'", path);
    else if (kind == FS_FOLDER)
        add_folder(reader, discovery, path, NULL);
    else
        discover_add(reader, discovery, path, true);
}

Discovery discover_paths(Reader *reader, const Names *paths)
{
    Discovery discovery = {.seen = {.arena = reader->arena}, .doubts = {.arena = reader->arena}};
    VEC_EACH (path, *paths)
        add_path(reader, &discovery, *path, (Pos){0});
    return discovery;
}

Discovery discover_project_materials(Reader *reader, const Project *project)
{
    Arena *arena = reader->arena;
    Discovery discovery = {.seen = {.arena = arena}, .doubts = {.arena = arena}};
    if (!project->materials.count)
        add_folder(reader, &discovery, project->root, NULL);
    VEC_EACH (entry, project->materials) {
        const Node *node = *entry;
        size_t plain = strcspn(read_text(reader, node, ""), "*?");
        if (!node->text[plain]) {
            add_path(reader, &discovery, read_path(reader, node, "."), node->pos);
            continue;
        }
        while (plain && !strchr("/\\", node->text[plain - 1]))
            plain--;
        const char *folder = read_path(
            reader, node_scalar(arena, str_dup(arena, (Str){node->text, plain}), node->pos), ".");
        const char *pattern = path_within(folder, read_path(reader, node, "."));
        if (!pattern || !add_folder(reader, &discovery, folder, pattern))
            diag_warning(reader->diags, node->pos, ID_NO_MATERIALS, "no material matches '%s'",
                         node->text);
    }
    return discovery;
}
