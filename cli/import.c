#include "schema/unity/import.h"
#include "base/fs.h"
#include "base/path.h"
#include "cli/common.h"
#include "language/include.h"
#include "project/discover.h"
#include "schema/unity/shaderlab.h"

static const char ENDING[] = ".shader";

static const Flag FLAGS[] = {
    {"output", 'o', "DIR", "where to write (default: beside each .shader)"},
    {"force", 'f', NULL, "replace a .mat.yaml that exists"},
    {"quiet", 'q', NULL, "do not list the files written"},
    {0},
};

typedef struct {
    const Arguments *arguments;
    Reader reader;
    const Project *project;
    Map targets; /* to the file that each came from */
    size_t found;
} Import;

typedef struct {
    Includes *includes;
    const Source *shader, *target;
} Move;

static const char *relative_path(Arena *arena, const char *folder, const char *path)
{
    Names from = names_split(arena, fs_real_path(arena, folder), "/"), parts = {0};
    Names to = names_split(arena, fs_real_path(arena, path_folder(arena, path)), "/");
    size_t same = 0;
    while (same < from.count && same < to.count && text_equal(from.items[same], to.items[same]))
        same++;
    for (size_t i = same; i < from.count; i++)
        VEC_PUSH(arena, parts, "..");
    for (size_t i = same; i < to.count; i++)
        VEC_PUSH(arena, parts, to.items[i]);
    VEC_PUSH(arena, parts, path_name(path));
    return names_join(arena, &parts, "/");
}

static const char *respell_include(void *context, const char *name)
{
    Move *move = context;
    Arena *arena = move->includes->arena;
    const Source *before = includes_find(move->includes, move->shader, name);
    const Source *after = includes_find(move->includes, move->target, name);
    if (!before ||
        (after && text_equal(fs_real_path(arena, before->path), fs_real_path(arena, after->path))))
        return name;
    return relative_path(arena, path_folder(arena, move->target->path), before->path);
}

static bool is_shader(const char *path)
{
    return strlen(path) >= strlen(ENDING) &&
           text_equal_fold(path + strlen(path) - strlen(ENDING), ENDING);
}

static bool may_write(Import *import, const char *path, const char *target)
{
    Diags *diags = import->reader.diags;
    const char *other = map_get(&import->targets, str_from(target));
    if (other)
        return !text_equal(other, path) &&
               diag_error(diags, (Pos){0}, ID_EXISTS,
                          "'%s' and '%s' would both become '%s'; name their folder instead", other,
                          path, target);
    map_put(&import->targets, str_from(target), path);
    return fs_info(target).kind == FS_ABSENT || arguments_have(import->arguments, "force") ||
           diag_error(diags, (Pos){0}, ID_EXISTS, "'%s' exists; --force replaces it", target);
}

static void write_material(Import *import, const Source *source, const char *folder, bool named)
{
    Reader *reader = &import->reader;
    Arena *arena = reader->arena;
    const char *file = path_name(source->path);
    const char *target =
        path_join(arena, folder,
                  text_format(arena, "%.*s.mat.yaml", (int)(strlen(file) - strlen(ENDING)), file));
    Nodes comments;
    bool skipped = false;
    const Node *document =
        shaderlab_read_commented(reader, source, named ? NULL : &skipped, &comments);
    import->found += !skipped;
    if (skipped)
        diag_note(reader->diags, (Pos){0}, ID_SKIPPED, "skipping '%s': it has no surface shader",
                  source->path);
    if (!document || !material_read(reader, import->project, source, document) ||
        !may_write(import, source->path, target))
        return;
    const char *error = fs_make_folders(folder);
    Move move = {includes_create(arena, reader->sources, &import->project->include_dirs), source,
                 source_from_text(arena, target, str_from(""))};
    if (!error)
        error = fs_update(
            target,
            import_text(reader, document, &comments, (IncludeMover){respell_include, &move}), NULL);
    if (error)
        diag_cannot_write(reader->diags, target, error);
    else if (!arguments_have(import->arguments, "quiet"))
        printf("Wrote %s\n", target);
}

/* `inside` is the file's path within the folder that was named, or NULL. */
static void import_file(Import *import, const char *path, const char *inside)
{
    Arena *arena = import->reader.arena;
    const char *output = arguments_value(import->arguments, "output");
    const Source *source = sources_load(import->reader.sources, path);
    import->found += source->error || !is_shader(path);
    if (source->error)
        diag_error(import->reader.diags, (Pos){0}, ID_READ, "cannot read '%s': %s", path,
                   source->error);
    else if (!is_shader(path))
        diag_error(import->reader.diags, (Pos){0}, ID_READ, "'%s' is not a .shader file", path);
    else if (output)
        write_material(import, source,
                       path_join(arena, output, inside ? path_folder(arena, inside) : "."),
                       !inside);
    else
        write_material(import, source, path_folder(arena, path), !inside);
}

static void run(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    const char *output = arguments_value(arguments, "output");
    if (!arguments->operands.count || (output && !*output)) {
        usage_error(arguments, output && !*output ? "--output needs a folder"
                                                  : "'import' needs a .shader file or a folder");
        return;
    }
    Import import = {.arguments = arguments,
                     .reader = {arena, arguments->diags, sources_create(arena)},
                     .targets = {.arena = arena}};
    import.project = project_read(&import.reader, NULL, NULL, NULL);
    VEC_EACH (operand, arguments->operands) {
        const char *path = path_join(arena, ".", *operand);
        if (fs_info(path).kind != FS_FOLDER) {
            import_file(&import, path, NULL);
            continue;
        }
        FsTree tree = fs_walk(arena, path, is_shader, NULL);
        discover_warn(arguments->diags, &tree);
        VEC_EACH (file, tree.files)
            import_file(&import, *file, path_within(path, *file));
    }
    if (!import.found)
        diag_error(arguments->diags, (Pos){0}, ID_NO_MATERIALS, "no surface shaders to import");
}

const Command COMMAND_IMPORT = {
    "import",
    "PATH...",
    "Turn Unity .shader files into .mat.yaml files",
    "A PATH is a .shader file, or a folder whose surface shaders are all imported. The new file "
    "has\n"
    "the material's name too, so keep only one of the two in a project.\n\n"
    "Examples:\n"
    "  matgen import Rock.shader\n"
    "  matgen import Assets/Shaders -o materials\n",
    {FLAGS},
    run,
};
