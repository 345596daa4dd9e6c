#include "base/subprocess.h"

#include "base/fs.h"
#include "base/path.h"

/* Links stay as they are, because one program can act by the name that it is called by. */
static const char *runnable(Arena *arena, const char *folder, const char *program)
{
    return os_program_at(arena, path_join(arena, fs_real_path(arena, folder), program));
}

const char *subprocess_find(Arena *arena, const char *program, const char *folder)
{
    if (path_name(program) != program)
        return runnable(arena, folder, program);
    const char *search = os_variable(arena, "PATH"), *path = NULL;
    Names folders = names_split(arena, search ? search : "", OS_WINDOWS ? ";" : ":");
    VEC_EACH (candidate, folders)
        path = path ? path : runnable(arena, *candidate, program);
    return path;
}

Subprocess subprocess_start(Arena *arena, const Launch *launch)
{
    Subprocess process = {.deadline = launch->log ? os_seconds() + launch->time_limit : 0};
    const char *error = os_process_start(arena, launch, &process.system);
    process.running = !error;
    process.failure = error ? text_format(arena, "did not start: %s", error) : NULL;
    return process;
}

static bool has_ended(Arena *arena, Subprocess *process)
{
    bool late = process->deadline && os_seconds() > process->deadline;
    OsEnding ending = os_process_check(arena, process->system, late || os_interrupted());
    process->running = !ending.ended;
    process->status = ending.status;
    if (ending.death)
        process->failure = late ? "passed 'time_limit'" : ending.death;
    else if (ending.status)
        process->failure = text_format(arena, "ended with status %d", ending.status);
    return ending.ended;
}

/* It polls, because waiting for any child would also collect those that others started. */
size_t subprocess_wait(Arena *arena, Subprocess *processes, size_t count)
{
    for (;; os_sleep(0.001)) {
        bool running = false;
        for (size_t i = 0; i < count; i++) {
            if (processes[i].running && has_ended(arena, &processes[i]))
                return i;
            running |= processes[i].running;
        }
        if (!running)
            return count;
    }
}
