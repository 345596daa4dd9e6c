#include "project/depfile.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "project/changes.h"

/* Make and Ninja share no way to escape these. */
static const char UNSPEAKABLE[] = "\n\r\t\\;=|*?%";

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    Names inputs;
    Map listed, walked;
} Depfile;

static void add_input(Depfile *depfile, const char *path)
{
    if (map_add(&depfile->listed, str_from(path)))
        VEC_PUSH(depfile->arena, depfile->inputs, path);
}

static bool holds(const Depfile *depfile, const char *folder, const char *name)
{
    return fs_info(path_join(depfile->arena, folder, name)).kind == FS_FILE;
}

/* The build tool writes there after matgen has, so the folder's time says nothing. */
static bool is_build_tree(const Depfile *depfile, const char *folder)
{
    return holds(depfile, folder, "build.ninja") || holds(depfile, folder, "CMakeCache.txt");
}

static bool is_output(const Depfile *depfile, const char *folder)
{
    return holds(depfile, folder, "manifest.json") && holds(depfile, folder, "interface.json");
}

static bool leads_to_input(const Depfile *depfile, const char *folder)
{
    VEC_EACH (source, depfile->workspace->reader.sources->all)
        if (!(*source)->absent && path_within(folder, (*source)->path))
            return true;
    return false;
}

/* A folder's time moves when an entry comes or goes, which is how a new material is noticed. */
static void add_searched_folder(Depfile *depfile, const char *folder)
{
    Arena *arena = depfile->arena;
    if (!map_add(&depfile->walked, str_from(fs_real_path(arena, folder))) ||
        (is_output(depfile, folder) && !leads_to_input(depfile, folder)))
        return;
    if (!is_build_tree(depfile, folder))
        add_input(depfile, folder);
    else if (leads_to_input(depfile, folder))
        diag_warning(depfile->workspace->reader.diags, (Pos){0}, ID_DEPFILE,
                     "the build tool writes in '%s', so a material that is added there will not "
                     "start a build; keep materials in a folder of their own",
                     folder);
    else
        return;
    Names names = fs_list(arena, folder);
    names_sort(&names);
    VEC_EACH (name, names) {
        const char *path = path_join(arena, folder, *name);
        if (**name != '.' && fs_info(path).kind == FS_FOLDER)
            add_searched_folder(depfile, path);
    }
}

/* Listing a missing file would build every time. The folder that it would appear in stands in. */
static void add_missing(Depfile *depfile, const char *path)
{
    const char *folder = path_folder(depfile->arena, path);
    if (fs_info(folder).kind != FS_FOLDER && !text_equal(folder, path))
        add_missing(depfile, folder);
    else if (!is_build_tree(depfile, folder))
        add_input(depfile, folder);
}

/* A name for `path` that both tools read rightly, or NULL after a warning. */
static const char *spelling(const Depfile *depfile, const char *path)
{
    bool like_member = text_ends_with(path, ")"); /* to Make, `a(b)` is a member of an archive */
    if (strpbrk(path, UNSPEAKABLE) || (like_member && fs_info(path).kind != FS_FOLDER)) {
        diag_warning(depfile->workspace->reader.diags, (Pos){0}, ID_DEPFILE,
                     "a depfile cannot name '%s', so the build will run every time", path);
        return NULL;
    }
    Buf text = {.arena = depfile->arena};
    for (const char *c = path; *c; c++) {
        if (*c == '$')
            buf_add_text(&text, "$");
        else if (*c == ' ' || *c == '#' || (*c == ':' && c[1] != '/'))
            buf_add_text(&text, "\\");
        buf_add(&text, c, 1);
    }
    buf_add_text(&text, like_member ? "/." : "");
    return text.ptr;
}

/* Empty when some path has no spelling. */
static Str depfile_text(const Depfile *depfile, const char *stamp)
{
    Buf rule = {.arena = depfile->arena}, empty_rules = {.arena = depfile->arena};
    const char *name = spelling(depfile, stamp);
    if (!name)
        return str_from("");
    buf_format(&rule, "%s:", name);
    VEC_EACH (input, depfile->inputs) {
        if (!(name = spelling(depfile, *input)))
            return str_from("");
        buf_format(&rule, " \\\n  %s", name);
        /* With a rule of its own, a deleted input starts a build and does not stop Make. */
        buf_format(&empty_rules, "%s:\n", name);
    }
    buf_format(&rule, "\n\n%.*s", STR_ARG(buf_str(&empty_rules)));
    return buf_str(&rule);
}

static void add_inputs(Depfile *depfile)
{
    add_input(depfile, os_own_path(depfile->arena));
    VEC_EACH (source, depfile->workspace->reader.sources->all) {
        if ((*source)->absent)
            add_missing(depfile, (*source)->path);
        else
            add_input(depfile, (*source)->path);
    }
    VEC_EACH (file, depfile->workspace->reader.sources->tracked) {
        if (fs_info(file->path).kind == FS_ABSENT)
            add_missing(depfile, file->path);
        else
            add_input(depfile, file->path);
    }
    VEC_EACH (folder, depfile->workspace->folders)
        add_searched_folder(depfile, *folder);
    names_sort(&depfile->inputs); /* threads read them in any order */
}

void depfile_write(const Workspace *workspace, const char *path)
{
    Arena *arena = workspace->reader.arena;
    Diags *diags = workspace->reader.diags;
    const char *stamp = text_format(arena, "%s.stamp", path);
    const char *error = fs_make_folders(path_folder(arena, path));
    Depfile depfile = {arena, workspace, .listed = {.arena = arena}, .walked = {.arena = arena}};
    add_inputs(&depfile);
    Str text = depfile_text(&depfile, stamp);
    if (error || (error = fs_update(path, text, NULL))) {
        diag_cannot_write(diags, path, error);
        return;
    }
    if ((error = fs_write(stamp, str_from("The inputs were built at this file's time.\n"))))
        diag_cannot_write(diags, stamp, error);
    /* A file that was saved during the build is older than the stamp, and yet is not built. */
    else if (!text.len || changes_find(workspace, workspace->paths).count)
        fs_remove(stamp);
}
