#include "base/workers.h"

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* Requests are sent ahead, so that a worker stays busy while the parent does its own work. */
enum { MAX_AHEAD = 16, SOCKET_BUFFER = 1 << 20, READ_SIZE = 1 << 16 };
/* One poll counts for little, so that a build that was suspended does not time out on waking. */
static const double LONGEST_POLL = 0.5;
static const double MEASURE_AFTER = 0.05;

typedef struct Request {
    struct Request *next;
    Str head, body;
    void *tag;
    bool crashed;
} Request;

typedef struct {
    Request *first, *last;
    size_t count;
} Queue;

typedef struct {
    uint64_t size;
    double start, end;
} ReplyHeader;

typedef struct {
    pid_t pid; /* 0 when not running */
    int fd;
    Queue assigned;  /* the first is the one being worked on */
    Request *unsent; /* the first of `assigned` that is not wholly sent */
    size_t sent;     /* bytes of it */
    Buf inbox;
    size_t consumed; /* bytes of `inbox` already handed out */
    double waited;   /* for its next reply */
    uint64_t memory; /* at its start */
    bool closed;
} Worker;

struct Workers {
    Arena *arena;
    WorkerHandler handler;
    WorkerWatch watch;
    int count;
    Worker *all;
    struct pollfd *polls;
    Queue waiting, spare;
    size_t pending;
    double polled; /* when the last poll ended */
};

static void queue_push(Queue *queue, Request *request)
{
    request->next = NULL;
    *(queue->count++ ? &queue->last->next : &queue->first) = request;
    queue->last = request;
}

static Request *queue_pop(Queue *queue)
{
    Request *request = queue->first;
    queue->first = request->next;
    queue->count--;
    return request;
}

static bool transfer(int fd, void *data, size_t size, bool writing)
{
    for (char *at = data; size;) {
        ssize_t done = writing ? write(fd, at, size) : read(fd, at, size);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        at += done;
        size -= (size_t)done;
    }
    return true;
}

static _Noreturn void serve(int fd, WorkerHandler handler)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    Arena *arena = arena_create();
    void *state = NULL;
    for (uint64_t size; transfer(fd, &size, sizeof size, false); arena_reset(arena)) {
        char *request = arena_alloc(arena, size + 1);
        if (!transfer(fd, request, size, false))
            break;
        ReplyHeader header = {.start = system_seconds()};
        Buf reply = {.arena = arena};
        handler(&state, (Str){request, size}, &reply);
        header.size = reply.len;
        header.end = system_seconds();
        Buf message = {.arena = arena};
        memcpy(buf_extend(&message, sizeof header + reply.len), &header, sizeof header);
        memcpy(message.ptr + sizeof header, buf_str(&reply).ptr, reply.len);
        if (!transfer(fd, message.ptr, message.len, true))
            break;
    }
    _exit(0);
}

/* 0 where the system does not tell. */
static uint64_t resident_bytes(pid_t pid)
{
    char path[64], line[128];
    snprintf(path, sizeof path, "/proc/%ld/statm", (long)pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static bool start(Workers *workers, Worker *worker)
{
    threads_drain(workers->watch.threads);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        setsockopt(ends[i], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER}, sizeof(int));
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    }
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        for (int i = 0; i < workers->count; i++)
            if (workers->all[i].pid)
                close(workers->all[i].fd);
        serve(ends[1], workers->handler);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *worker = (Worker){.pid = pid,
                       .fd = ends[0],
                       .inbox = {.arena = workers->arena},
                       .memory = resident_bytes(getpid())};
    return true;
}

static void stop(Worker *worker)
{
    if (!worker->pid)
        return;
    kill(worker->pid, SIGKILL);
    close(worker->fd);
    while (waitpid(worker->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    *worker = (Worker){0};
}

Workers *workers_create(int count, WorkerHandler handler)
{
    Arena *arena = arena_create();
    Workers *workers = NEW(arena, Workers);
    *workers = (Workers){.arena = arena, .handler = handler, .count = count};
    workers->all = NEW_ARRAY(arena, Worker, (size_t)count);
    workers->polls = NEW_ARRAY(arena, struct pollfd, (size_t)count);
    return workers;
}

void workers_destroy(Workers *workers)
{
    for (int i = 0; i < workers->count; i++) /* so that they end side by side */
        if (workers->all[i].pid)
            kill(workers->all[i].pid, SIGKILL);
    for (int i = 0; i < workers->count; i++)
        stop(&workers->all[i]);
    arena_destroy(workers->arena);
}

void workers_abandon(Workers *workers)
{
    for (int i = 0; i < workers->count; i++)
        if (workers->all[i].assigned.count)
            stop(&workers->all[i]);
    workers->waiting = (Queue){0};
    workers->pending = 0;
    workers->polled = 0;
    workers->watch = (WorkerWatch){0};
}

void workers_watch(Workers *workers, WorkerWatch watch)
{
    workers->watch = watch;
}

void workers_submit(Workers *workers, Str head, Str body, void *tag)
{
    Request *request =
        workers->spare.count ? queue_pop(&workers->spare) : NEW(workers->arena, Request);
    *request = (Request){.head = head, .body = body, .tag = tag};
    queue_push(&workers->waiting, request);
    workers->pending++;
}

size_t workers_pending(const Workers *workers)
{
    return workers->pending;
}

/* Gives waiting requests to the least loaded workers. Near the end none runs far ahead. Any
 * outcome but WORK_DONE is that of the first request that still waits. */
static WorkOutcome assign(Workers *workers)
{
    while (workers->waiting.count) {
        if (workers->watch.is_wanted && !workers->watch.is_wanted(workers->waiting.first->tag))
            return WORK_UNWANTED;
        Worker *best = &workers->all[0];
        for (int i = 1; i < workers->count; i++)
            if (workers->all[i].assigned.count < best->assigned.count)
                best = &workers->all[i];
        size_t ahead = 1 + workers->waiting.count / (4 * (size_t)workers->count);
        if (best->assigned.count >= (ahead < MAX_AHEAD ? ahead : MAX_AHEAD))
            break;
        if (!best->pid && !start(workers, best))
            return workers->pending > workers->waiting.count ? WORK_DONE : WORK_NOT_STARTED;
        if (!best->assigned.count)
            best->waited = 0;
        queue_push(&best->assigned, queue_pop(&workers->waiting));
        if (!best->unsent)
            best->unsent = best->assigned.last;
    }
    return WORK_DONE;
}

static void send_requests(Worker *worker)
{
    while (worker->unsent) {
        const Request *request = worker->unsent;
        uint64_t size = request->head.len + request->body.len;
        struct iovec parts[] = {{&size, sizeof size},
                                {(void *)request->head.ptr, request->head.len},
                                {(void *)request->body.ptr, request->body.len}};
        size_t first = 0, skip = worker->sent;
        while (first < 2 && skip >= parts[first].iov_len)
            skip -= parts[first++].iov_len;
        parts[first] =
            (struct iovec){(char *)parts[first].iov_base + skip, parts[first].iov_len - skip};
        struct msghdr message = {.msg_iov = parts + first, .msg_iovlen = COUNT_OF(parts) - first};
        ssize_t done = sendmsg(worker->fd, &message, MSG_NOSIGNAL);
        if (done < 0)
            return;
        worker->sent += (size_t)done;
        if (worker->sent == sizeof size + size) {
            worker->unsent = request->next;
            worker->sent = 0;
        }
    }
}

static void receive(Worker *worker)
{
    Buf *inbox = &worker->inbox;
    if (worker->consumed) {
        inbox->len -= worker->consumed;
        memmove(inbox->ptr, inbox->ptr + worker->consumed, inbox->len);
        worker->consumed = 0;
    }
    ssize_t got = read(worker->fd, buf_extend(inbox, READ_SIZE), READ_SIZE);
    inbox->len -= READ_SIZE - (got > 0 ? (size_t)got : 0);
    worker->closed = got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
    if (got > 0)
        worker->waited = 0;
}

static void finish(Workers *workers, Queue *queue, WorkResult *result)
{
    Request *request = queue_pop(queue);
    result->tag = request->tag;
    queue_push(&workers->spare, request);
    workers->pending--;
}

static bool take_reply(Workers *workers, Worker *worker, WorkResult *result)
{
    ReplyHeader header;
    size_t available = worker->inbox.len - worker->consumed;
    if (available < sizeof header)
        return false;
    const char *bytes = worker->inbox.ptr + worker->consumed;
    memcpy(&header, bytes, sizeof header);
    if (available - sizeof header < header.size)
        return false;
    worker->consumed += sizeof header + header.size;
    *result = (WorkResult){.outcome = WORK_DONE,
                           .reply = {bytes + sizeof header, header.size},
                           .worker = (int)(worker - workers->all),
                           .start = header.start,
                           .end = header.end};
    finish(workers, &worker->assigned, result);
    return true;
}

static WorkOutcome diagnose(const Workers *workers, const Worker *worker)
{
    uint64_t limit = workers->watch.memory_limit;
    if (worker->closed)
        return WORK_CRASHED;
    if (!worker->assigned.count || worker->waited < MEASURE_AFTER)
        return WORK_DONE;
    if (limit && resident_bytes(worker->pid) > worker->memory + limit)
        return WORK_OUT_OF_MEMORY;
    double time_limit = workers->watch.time_limit;
    return time_limit && worker->waited > time_limit ? WORK_TIMED_OUT : WORK_DONE;
}

/* Fails the request that a dead or stuck worker was on, and puts its others back in line. */
static bool take_failure(Workers *workers, Worker *worker, WorkResult *result)
{
    *result = (WorkResult){.outcome = diagnose(workers, worker)};
    if (result->outcome == WORK_DONE)
        return false;
    Request *request = worker->assigned.count ? worker->assigned.first : NULL;
    bool failed = request && (result->outcome != WORK_CRASHED || request->crashed);
    if (failed)
        finish(workers, &worker->assigned, result);
    else if (request)
        request->crashed = true;
    /* They go to the front: once one of them fails, those that follow may be unwanted. */
    Queue later = workers->waiting;
    workers->waiting = worker->assigned;
    while (later.count)
        queue_push(&workers->waiting, queue_pop(&later));
    stop(worker);
    return failed;
}

static void poll_workers(Workers *workers)
{
    bool busy = false;
    for (int i = 0; i < workers->count; i++) {
        const Worker *worker = &workers->all[i];
        busy |= worker->assigned.count != 0;
        workers->polls[i] = (struct pollfd){.fd = worker->pid ? worker->fd : -1,
                                            .events = worker->unsent ? POLLIN | POLLOUT : POLLIN};
    }
    double start = system_seconds();
    poll(workers->polls, (nfds_t)workers->count, busy ? 50 : 0);
    /* A stuck worker also waits while the parent serves the others. */
    double now = system_seconds(), passed = now - (workers->polled ? workers->polled : start);
    workers->polled = now;
    for (int i = 0; i < workers->count; i++) {
        workers->all[i].waited += passed < LONGEST_POLL ? passed : LONGEST_POLL;
        if (workers->polls[i].revents & ~POLLOUT)
            receive(&workers->all[i]);
    }
}

bool workers_wait(Workers *workers, WorkResult *result)
{
    for (bool polled = false; workers->pending && !system_interrupted(); polled = true) {
        *result = (WorkResult){.outcome = assign(workers)};
        if (result->outcome != WORK_DONE) {
            finish(workers, &workers->waiting, result);
            return true;
        }
        for (int i = 0; i < workers->count; i++)
            send_requests(&workers->all[i]);
        /* A worker counts as late only after a poll has shown that it has sent nothing. */
        for (int i = 0; i < workers->count; i++)
            if (take_reply(workers, &workers->all[i], result) ||
                (polled && take_failure(workers, &workers->all[i], result)))
                return true;
        if (workers->watch.waiting)
            workers->watch.waiting(workers->watch.context);
        poll_workers(workers);
    }
    return false;
}
