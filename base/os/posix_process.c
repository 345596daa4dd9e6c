#ifndef _WIN32

#include "base/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <libproc.h>
#define environ (*_NSGetEnviron())
#else
#include <sys/prctl.h>
#endif

enum { SOCKET_BUFFER = 1 << 20, CHANNEL = 3 };

struct OsChild {
    pid_t pid;
    int fd;
    uint64_t memory; /* at its start */
};

int64_t os_process_id(void)
{
    return getpid();
}

const char *os_program_at(Arena *arena, const char *path)
{
    (void)arena;
    return os_info(path).kind == FS_FILE && access(path, X_OK) == 0 ? path : NULL;
}

/* Releases `actions`. A group of its own keeps the terminal's signals from the process. */
static int spawn(pid_t *id, const char *const *arguments, posix_spawn_file_actions_t *actions,
                 bool grouped)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, grouped ? POSIX_SPAWN_SETPGROUP : 0);
    int error =
        posix_spawn(id, arguments[0], actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(actions);
    return error;
}

const char *os_process_start(Arena *arena, const Launch *launch, OsProcess *process)
{
    const char **list = NEW_ARRAY(arena, const char *, launch->arguments.count + 2);
    list[0] = launch->path;
    for (size_t i = 1; i < launch->arguments.count; i++)
        list[i] = launch->arguments.items[i];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (launch->log) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, launch->log,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        posix_spawn_file_actions_addchdir_np(&actions, launch->folder);
    }
    pid_t id;
    int error = spawn(&id, list, &actions, launch->log);
    if (!error)
        *process = (OsProcess){id, launch->log ? id : 0};
    return error ? strerror(error) : NULL;
}

OsEnding os_process_check(Arena *arena, OsProcess process, bool stop)
{
    int status = 0;
    if (stop)
        kill((pid_t)(process.group ? -process.group : process.id), SIGKILL);
    pid_t ended = waitpid((pid_t)process.id, &status, stop ? 0 : WNOHANG);
    if (ended < 0)
        return (OsEnding){true, 0, "could not be waited for"};
    if (ended && WIFSIGNALED(status))
        return (OsEnding){true, 0, text_format(arena, "died of signal %d", WTERMSIG(status))};
    return (OsEnding){ended != 0, WEXITSTATUS(status), NULL};
}

static uint64_t resident_bytes(pid_t pid)
{
#ifdef __APPLE__
    struct proc_taskinfo info;
    return proc_pidinfo(pid, PROC_PIDTASKINFO, 0, &info, sizeof info) > 0 ? info.pti_resident_size
                                                                          : 0;
#else
    char path[64], line[128];
    snprintf(path, sizeof path, "/proc/%ld/statm", (long)pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
#endif
}

static void *await_orphanhood(void *parent)
{
    while (getppid() == *(pid_t *)parent)
        os_sleep(0.1);
    _exit(0);
}

static _Noreturn void become_child(int channel, OsServe *serve, void *context, bool forked)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Linux's signal comes when the starting thread ends, which in a host of the library may be
     * early. A thread here makes every allocation dearer, so workers do without. */
    pid_t parent = getppid();
    pthread_t watcher;
#ifdef __linux__
    forked = forked && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
#else
    forked = false;
#endif
    if (!forked)
        pthread_create(&watcher, NULL, await_orphanhood, &parent);
    serve(channel, context);
    _exit(0);
}

static pid_t start_copy(const int ends[2], OsServe *serve, void *context)
{
    pid_t pid = fork();
    if (pid)
        return pid;
    close(ends[0]);
#ifdef __linux__
    /* The parent's threads feed all children and hold locks, so they go first. */
    enum { NICER = 5 };
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICER);
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
#endif
    become_child(ends[1], serve, context, true);
}

static bool make_channel(int ends[2])
{
#ifdef __APPLE__
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    for (int i = 0; i < 2; i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
#else
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
#endif
    for (int i = 0; i < 2; i++)
        setsockopt(ends[i], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER}, sizeof(int));
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return true;
}

OsChild *os_child_start(const char *role, OsServe *serve, void *context)
{
    (void)role;
    int ends[2];
    OsChild *child = malloc(sizeof *child);
    if (!child || !make_channel(ends)) {
        free(child);
        return NULL;
    }
    *child = (OsChild){.fd = ends[0], .memory = resident_bytes(getpid())};
    child->pid = start_copy(ends, serve, context);
    close(ends[1]);
    if (child->pid > 0)
        return child;
    close(ends[0]);
    free(child);
    return NULL;
}

void os_child_serve_if_asked(int argc, char **argv, const char *role, OsServe *serve, void *context)
{
    if (argc != 4 || !text_equal(argv[1], OS_CHILD_FLAG) || !text_equal(argv[2], role))
        return;
    fcntl(CHANNEL, F_SETFD, FD_CLOEXEC);
    become_child(CHANNEL, serve, context, false);
}

void os_child_kill(const OsChild *child)
{
    kill(child->pid, SIGKILL);
}

void os_child_stop(OsChild *child)
{
    os_child_kill(child);
    close(child->fd);
    while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    free(child);
}

uint64_t os_child_growth(const OsChild *child)
{
    uint64_t now = resident_bytes(child->pid);
    return now > child->memory ? now - child->memory : 0;
}

size_t os_child_send(OsChild *child, Str bytes)
{
    ssize_t done = send(child->fd, bytes.ptr, bytes.len, MSG_NOSIGNAL);
    return done > 0 ? (size_t)done : 0;
}

int64_t os_child_receive(OsChild *child, char *bytes, size_t size)
{
    ssize_t got = read(child->fd, bytes, size);
    if (got < 0 && os_fault() == OS_TAKEN)
        return 0;
    return got > 0 ? got : -1;
}

void os_children_wait(OsAwaited *all, size_t count, double seconds)
{
    struct pollfd polls[count];
    for (size_t i = 0; i < count; i++)
        polls[i] = (struct pollfd){.fd = all[i].child ? all[i].child->fd : -1,
                                   .events = all[i].sending ? POLLIN | POLLOUT : POLLIN};
    poll(polls, (nfds_t)count, (int)(seconds * 1000));
    for (size_t i = 0; i < count; i++)
        all[i].readable = polls[i].revents & ~POLLOUT;
}

#endif
