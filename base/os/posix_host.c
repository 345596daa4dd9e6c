#ifndef _WIN32

#include "base/os/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

enum { CHANNEL = 3 };

struct OsServer {
    pid_t pid;
    int fd;
};

static char *joined(const char *folder, const char *name)
{
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s/%s", folder, name);
    return path;
}

char *os_host_full_path(const char *path)
{
    char folder[PATH_MAX];
    return *path != '/' && getcwd(folder, sizeof folder) ? joined(folder, path) : strdup(path);
}

char *os_host_program(void)
{
    static const char IN_THE_LIBRARY = 0;
    Dl_info library = {.dli_fname = ""};
    char folder[PATH_MAX];
    dladdr(&IN_THE_LIBRARY, &library);
    if (!realpath(library.dli_fname, folder))
        return errno == ENOMEM ? NULL : strdup("matgen");
    *strrchr(folder, '/') = '\0';
    char *beside = joined(folder, "matgen");
    if (!beside || access(beside, X_OK) == 0)
        return beside;
    free(beside);
    return joined(folder, "../bin/matgen");
}

/* The server gets the channel and nothing else: a pipe of the host's must not stay open in it. */
static int arrange_files(posix_spawn_file_actions_t *actions, int end)
{
    int error = posix_spawn_file_actions_adddup2(actions, end, CHANNEL);
    for (int fd = 0; fd < CHANNEL && !error; fd++)
        error = posix_spawn_file_actions_addopen(actions, fd, "/dev/null", O_RDWR, 0);
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
    error = error ? error : posix_spawn_file_actions_addclosefrom_np(actions, CHANNEL + 1);
#endif
    return error;
}

/* The server has a group of its own, and none of the host's ways with signals. */
static int spawn(pid_t *pid, const char *program, const char *role, int end)
{
    short flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK;
#ifdef __APPLE__
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, flags);
    const char *words[] = {program, OS_CHILD_FLAG, role, "3", NULL};
    error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = arrange_files(&actions, end);
        if (!error)
            error = posix_spawn(pid, program, &actions, &attributes, (char *const *)words, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Clear of the standard streams, which a host may have closed and yet print to. */
static int make_channel(int ends[2])
{
    int first[2], type = SOCK_STREAM, error = 0;
#ifdef SOCK_CLOEXEC
    type |= SOCK_CLOEXEC;
#endif
    if (socketpair(AF_UNIX, type, 0, first) != 0)
        return errno;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(first[i], F_DUPFD_CLOEXEC, CHANNEL + 1);
        error = ends[i] < 0 ? errno : error;
        close(first[i]);
    }
    return error;
}

OsServer *os_server_start(const char *program, const char *role, const char **error)
{
    OsServer *server = malloc(sizeof *server);
    int ends[2] = {-1, -1}, code = server ? make_channel(ends) : ENOMEM;
    code = code ? code : spawn(&server->pid, program, role, ends[1]);
    if (ends[1] >= 0)
        close(ends[1]);
    if (!code) {
        server->fd = ends[0];
        return server;
    }
    if (ends[0] >= 0)
        close(ends[0]);
    free(server);
    *error = code == ENOMEM ? NULL : strerror(code);
    return NULL;
}

bool os_server_send(OsServer *server, Str bytes)
{
    for (size_t done = 0; done < bytes.len;) {
        ssize_t sent = send(server->fd, bytes.ptr + done, bytes.len - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

int64_t os_server_receive(OsServer *server, char *bytes, size_t size, double seconds)
{
    if (poll(&(struct pollfd){server->fd, POLLIN, 0}, 1, (int)(seconds * 1000)) <= 0)
        return 0;
    ssize_t got = recv(server->fd, bytes, size, 0);
    if (got < 0 && errno == EINTR)
        return 0;
    return got > 0 ? got : -1;
}

/* Many short waits, as a host's signals end each one early. */
static bool await_end(OsServer *server, double patience)
{
    enum { WAITS = 1000 };
    char unwanted[4096];
    for (int waits = 0; waits < WAITS;) {
        int64_t got = os_server_receive(server, unwanted, sizeof unwanted, patience / WAITS);
        if (got < 0)
            return true;
        waits += !got;
    }
    return false;
}

int os_server_stop(OsServer *server, double patience)
{
    int status = 0;
    /* A host may collect all children itself, and then the id can be another process's. */
    pid_t ended = waitpid(server->pid, &status, WNOHANG);
    if (!ended) {
        kill(server->pid, SIGTERM);
        shutdown(server->fd, SHUT_WR);
        if (!await_end(server, patience))
            kill(server->pid, SIGKILL);
        while ((ended = waitpid(server->pid, &status, 0)) < 0 && errno == EINTR)
            continue;
    }
    close(server->fd);
    free(server);
    return ended > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

#endif
