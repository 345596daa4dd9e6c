#include "base/workers.h"

#include "base/fs.h"

#define ROLE "worker"

/* Requests are sent ahead, so that a worker stays busy while the parent does its own work. */
enum { MAX_AHEAD = 16, READ_SIZE = 1 << 16 };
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
    OsChild *child;  /* NULL when not running */
    Queue assigned;  /* the first is the one being worked on */
    Request *unsent; /* the first of `assigned` that is not wholly sent */
    size_t sent;     /* bytes of it */
    Buf inbox;
    size_t consumed; /* bytes of `inbox` already handed out */
    double waited;   /* for its next reply */
    bool closed;
} Worker;

struct Workers {
    Arena *arena;
    WorkerHandler handler;
    WorkerWatch watch;
    int count;
    Worker *all;
    OsAwaited *polls;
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

static void serve(int channel, void *context)
{
    WorkerHandler handler = *(WorkerHandler *)context;
    Arena *arena = arena_create();
    void *state = NULL;
    for (uint64_t size; fs_take(channel, &size, sizeof size); arena_reset(arena)) {
        char *request = arena_alloc(arena, size + 1);
        if (!fs_take(channel, request, size))
            break;
        ReplyHeader header = {.start = os_seconds()};
        Buf reply = {.arena = arena};
        handler(&state, (Str){request, size}, &reply);
        header.size = reply.len;
        header.end = os_seconds();
        Buf message = {.arena = arena};
        memcpy(buf_extend(&message, sizeof header + reply.len), &header, sizeof header);
        memcpy(message.ptr + sizeof header, buf_str(&reply).ptr, reply.len);
        if (!fs_give(channel, buf_str(&message)))
            break;
    }
}

void workers_serve_if_asked(int argc, char **argv, WorkerHandler handler)
{
    os_child_serve_if_asked(argc, argv, ROLE, serve, &handler);
}

static bool start(Workers *workers, Worker *worker)
{
    threads_drain(workers->watch.threads);
    *worker = (Worker){.child = os_child_start(NULL, ROLE, serve, &workers->handler),
                       .inbox = {.arena = workers->arena}};
    return worker->child != NULL;
}

static void stop(Worker *worker)
{
    if (worker->child)
        os_child_stop(worker->child);
    *worker = (Worker){0};
}

Workers *workers_create(int count, WorkerHandler handler)
{
    Arena *arena = arena_create();
    Workers *workers = NEW(arena, Workers);
    *workers = (Workers){.arena = arena, .handler = handler, .count = count};
    workers->all = NEW_ARRAY(arena, Worker, (size_t)count);
    workers->polls = NEW_ARRAY(arena, OsAwaited, (size_t)count);
    return workers;
}

void workers_destroy(Workers *workers)
{
    for (int i = 0; i < workers->count; i++) /* so that they end side by side */
        if (workers->all[i].child)
            os_child_kill(workers->all[i].child);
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
        if (!best->child && !start(workers, best))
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
        Str parts[] = {{(const char *)&size, sizeof size}, request->head, request->body};
        size_t first = 0, skip = worker->sent;
        while (first < 2 && skip >= parts[first].len)
            skip -= parts[first++].len;
        parts[first] = (Str){parts[first].ptr + skip, parts[first].len - skip};
        size_t done = os_child_send(worker->child, parts + first, COUNT_OF(parts) - first);
        if (!done)
            return;
        worker->sent += done;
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
    int64_t got = os_child_receive(worker->child, buf_extend(inbox, READ_SIZE), READ_SIZE);
    inbox->len -= READ_SIZE - (got > 0 ? (size_t)got : 0);
    worker->closed = got < 0;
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
    if (limit && os_child_growth(worker->child) > limit)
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
        workers->polls[i] = (OsAwaited){.child = worker->child, .sending = worker->unsent != NULL};
    }
    double start = os_seconds();
    os_children_wait(workers->polls, (size_t)workers->count, busy ? 0.05 : 0);
    /* A stuck worker also waits while the parent serves the others. */
    double now = os_seconds(), passed = now - (workers->polled ? workers->polled : start);
    workers->polled = now;
    for (int i = 0; i < workers->count; i++) {
        workers->all[i].waited += passed < LONGEST_POLL ? passed : LONGEST_POLL;
        if (workers->polls[i].readable)
            receive(&workers->all[i]);
    }
}

bool workers_wait(Workers *workers, WorkResult *result)
{
    for (bool polled = false; workers->pending && !os_interrupted(); polled = true) {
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
