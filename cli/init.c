#include "base/fs.h"
#include "base/path.h"
#include "cli/common.h"

static const char *const FILES[] = {"matgen.yaml", "materials/painted.mat.yaml"};

static void create(const Arguments *arguments, const char *path)
{
    Arena *arena = arguments->arena;
    const Source *starter =
        source_embedded(arena, path_join(arena, "cli/starter", path_name(path)));
    const char *error = fs_make_folders(path_folder(arena, path));
    if (error || (error = fs_update(path, starter->text, NULL)))
        diag_cannot_write(arguments->diags, path, error);
    else
        printf("Created %s\n", path);
}

static void run(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    if (arguments->operands.count > 1) {
        usage_error(arguments, "'init' takes one folder at most");
        return;
    }
    const char *folder = arguments->operands.count ? arguments->operands.items[0] : ".";
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (fs_info(path_join(arena, folder, FILES[i])).kind != FS_ABSENT)
            diag_error(arguments->diags, (Pos){0}, ID_EXISTS,
                       "'%s' exists, and 'init' overwrites nothing",
                       path_join(arena, folder, FILES[i]));
    for (size_t i = 0; i < COUNT_OF(FILES) && !arguments->diags->errors; i++)
        create(arguments, path_join(arena, folder, FILES[i]));
}

const Command COMMAND_INIT = {
    "init",
    "[FOLDER]",
    "Start a project with one material",
    "Example:\n"
    "  matgen init && matgen build\n",
    {0},
    run,
};
