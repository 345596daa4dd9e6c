#include "base/subprocess.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/system.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Links stay as they are, because one program can act by the name that it is called by. */
static const char *runnable(Arena *arena, const char *folder, const char *program)
{
    const char *path = path_join(arena, fs_real_path(arena, folder), program);
    return fs_info(path).kind == FS_FILE && access(path, X_OK) == 0 ? path : NULL;
}

const char *subprocess_find(Arena *arena, const char *program, const char *folder)
{
    if (strchr(program, '/'))
        return runnable(arena, folder, program);
    const char *search = getenv("PATH"), *path = NULL;
    Names folders = names_split(arena, search ? search : "", ":");
    VEC_EACH (candidate, folders)
        path = path ? path : runnable(arena, *candidate, program);
    return path;
}

const char *subprocess_own_path(Arena *arena)
{
    return fs_real_path(arena, "/proc/self/exe");
}

Subprocess subprocess_start(Arena *arena, const Launch *launch)
{
    const char **list = NEW_ARRAY(arena, const char *, launch->arguments.count + 1);
    for (size_t i = 0; i < launch->arguments.count; i++)
        list[i] = i ? launch->arguments.items[i] : launch->path;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    if (launch->log) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, launch->log,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        posix_spawn_file_actions_addchdir_np(&actions, launch->folder);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    }
    pid_t id;
    int error = posix_spawn(&id, launch->path, &actions, &attributes, (char *const *)list, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return (Subprocess){.failure = text_format(arena, "did not start: %s", strerror(error))};
    return (Subprocess){
        .id = id, .is_tool = launch->log, .deadline = system_seconds() + launch->time_limit};
}

static bool has_ended(Arena *arena, Subprocess *process)
{
    bool late = process->is_tool && system_seconds() > process->deadline,
         stop = late || system_interrupted();
    int status = 0;
    if (stop)
        kill((pid_t)(process->is_tool ? -process->id : process->id), SIGKILL);
    pid_t ended = waitpid((pid_t)process->id, &status, stop ? 0 : WNOHANG);
    if (!ended)
        return false;
    process->id = 0;
    if (ended < 0)
        process->failure = "could not be waited for";
    else if (WIFSIGNALED(status))
        process->failure = late ? "passed 'time_limit'"
                                : text_format(arena, "died of signal %d", WTERMSIG(status));
    else if ((process->status = WEXITSTATUS(status)))
        process->failure = text_format(arena, "ended with status %d", process->status);
    return true;
}

/* It polls, because waiting for any child would also collect those that others started. */
size_t subprocess_wait(Arena *arena, Subprocess *processes, size_t count)
{
    for (;; nanosleep(&(struct timespec){0, 1000000}, NULL)) {
        bool running = false;
        for (size_t i = 0; i < count; i++) {
            if (processes[i].id && has_ended(arena, &processes[i]))
                return i;
            running |= processes[i].id != 0;
        }
        if (!running)
            return count;
    }
}
