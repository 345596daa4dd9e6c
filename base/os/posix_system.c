#ifndef _WIN32

#include "base/os/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

/* A signal handler can reach nothing but a global. */
static volatile sig_atomic_t caught_signal;

char **os_start(int *argc, char **argv)
{
    (void)argc;
    return argv;
}

const char *os_variable(Arena *arena, const char *name)
{
    (void)arena;
    return getenv(name);
}

const char *os_own_path(Arena *arena)
{
    char path[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
#endif
    const char *real = os_real_path(arena, path);
    return real ? real : str_dup(arena, str_from(path));
}

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void os_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

int os_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

bool os_is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) && !text_equal(getenv("TERM"), "dumb");
}

bool os_enter_folder(const char *path)
{
    return chdir(path) == 0;
}

const char *os_native_path(Arena *arena, const char *path)
{
    (void)arena;
    return path;
}

static void note_signal(int number)
{
    caught_signal = number;
}

void os_catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Tools run in process groups of their own, which the terminal's signals do not reach. */
    static const int FROM_TERMINAL[] = {SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(FROM_TERMINAL); i++) {
        struct sigaction old;
        if (sigaction(FROM_TERMINAL[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) /* nohup */
            sigaction(FROM_TERMINAL[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

bool os_interrupted(void)
{
    return caught_signal != 0;
}

void os_finish_interrupt(void)
{
    if (caught_signal)
        raise(caught_signal);
}

void os_leave_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
}

OsFault os_fault(void)
{
    if (errno == ENOENT || errno == ENOTDIR)
        return OS_ABSENT;
    if (errno == EWOULDBLOCK || errno == EINTR)
        return OS_TAKEN;
    return errno == EEXIST ? OS_EXISTS : OS_FAILED;
}

const char *os_fault_text(void)
{
    return strerror(errno);
}

void *os_library_open(const char *name, int version, const char **error)
{
    char file[NAME_MAX];
#ifdef __APPLE__
    snprintf(file, sizeof file, "lib%s.%d.dylib", name, version);
#else
    snprintf(file, sizeof file, "lib%s.so.%d", name, version);
#endif
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    *error = library ? NULL : dlerror();
    return library;
}

void *os_library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

#ifdef __APPLE__

void os_loaded_libraries(OsLibraryVisitor *visit, void *context)
{
    for (uint32_t i = 1; i < _dyld_image_count(); i++)
        visit(context, _dyld_get_image_name(i), (Str){0});
}

#else

static Str build_id(const struct dl_phdr_info *library)
{
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE || segment->p_align > 4)
            continue;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers */
        const char *at = (const char *)(library->dlpi_addr + segment->p_vaddr);
        for (const char *end = at + segment->p_memsz; at + sizeof(ElfW(Nhdr)) <= end;) {
            const ElfW(Nhdr) *note = (const void *)at;
            const char *content = at + sizeof *note + ((note->n_namesz + 3) & ~3U);
            if (note->n_type == NT_GNU_BUILD_ID)
                return (Str){content, note->n_descsz};
            at = content + ((note->n_descsz + 3) & ~3U);
        }
    }
    return (Str){0};
}

typedef struct {
    OsLibraryVisitor *visit;
    void *context;
} Survey;

static int visit_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    const Survey *survey = context;
    survey->visit(survey->context, library->dlpi_name, build_id(library));
    return 0;
}

void os_loaded_libraries(OsLibraryVisitor *visit, void *context)
{
    dl_iterate_phdr(visit_library, &(Survey){visit, context});
}

#endif

#endif
