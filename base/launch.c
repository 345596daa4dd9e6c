#include "base/launch.h"

#include "base/fs.h"
#include "base/path.h"

#include <errno.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *launch_own_path(Arena *arena)
{
    return fs_real_path(arena, "/proc/self/exe");
}

const char *launch_sibling_path(Arena *arena, const char *name)
{
    return path_join(arena, path_folder(arena, launch_own_path(arena)), name);
}

const char *launch_and_wait(Arena *arena, const Names *command, int *status)
{
    char **argv = NEW_ARRAY(arena, char *, command->count + 1);
    memcpy(argv, command->items, command->count * sizeof *argv);
    pid_t child;
    int error = posix_spawn(&child, argv[0], NULL, NULL, argv, environ), outcome;
    if (error)
        return strerror(error);
    while (waitpid(child, &outcome, 0) < 0)
        if (errno != EINTR)
            return strerror(errno);
    if (!WIFEXITED(outcome))
        return strsignal(WTERMSIG(outcome));
    *status = WEXITSTATUS(outcome);
    return NULL;
}

const char *launch_make_folder(Arena *arena, const char **path)
{
    const char *parent = getenv("TMPDIR");
    char *name = text_format(arena, "%s/matgen-XXXXXX", parent && *parent ? parent : "/tmp");
    *path = name;
    return mkdtemp(name) ? NULL : strerror(errno);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void launch_remove_folder(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
