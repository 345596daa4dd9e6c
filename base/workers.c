#include "base/workers.h"

#include "base/fs.h"

#include <assert.h>

#define ROLE "worker"

/* Requests are sent ahead, up to this cost, so that a worker stays busy while the parent does its
 * own work. */
enum { MOST_AHEAD = 160, READ_SIZE = 1 << 18 };
/* One poll counts for little, so that a build that was suspended does not time out on waking. */
static const double LONGEST_POLL = 0.5;
static const double MEASURE_EVERY = 0.05;

typedef struct Request {
    struct Request *next;
    Str head, body;
    void *tag;
    size_t cost;
    bool crashed;
} Request;

typedef struct {
    Request *first, *last;
    Request *last_urgent; /* or NULL */
    size_t count, cost;
} Queue;

typedef struct {
    uint64_t head, body; /* sizes */
    uint64_t same_body;  /* it is that of the request before, and is not sent again */
} RequestHeader;

typedef struct {
    uint64_t size;
    double start, end;
} ReplyHeader;

typedef struct {
    OsChild *child; /* NULL when not running */
    Queue assigned; /* the first is the one being worked on */
    Buf outbox, inbox;
    size_t sent, consumed; /* bytes of those two that are done with */
    double waited;         /* for its next reply */
    double measured;       /* what `waited` was when its memory was last measured */
    WorkOutcome fate;      /* anything but WORK_DONE ends it, once its replies are taken */
} Worker;

struct Workers {
    Arena *arena;
    WorkerHandler handler;
    WorkerWatch watch;
    int count;
    Worker *all;
    OsAwaited *polls;
    Queue waiting, spare;
    size_t pending, cost; /* of the requests whose results are not yet taken */
    double polled;        /* when the last poll ended */
};

static void queue_push(Queue *queue, Request *request)
{
    request->next = NULL;
    *(queue->count++ ? &queue->last->next : &queue->first) = request;
    queue->last = request;
    queue->cost += request->cost;
}

static void queue_push_urgent(Queue *queue, Request *request)
{
    Request **link = queue->last_urgent ? &queue->last_urgent->next : &queue->first;
    request->next = queue->count++ ? *link : NULL;
    *link = queue->last_urgent = request;
    if (!request->next)
        queue->last = request;
    queue->cost += request->cost;
}

static Request *queue_pop(Queue *queue)
{
    Request *request = queue->first;
    assert(request);
    if (request == queue->last_urgent)
        queue->last_urgent = NULL;
    queue->first = request->next;
    queue->count--;
    queue->cost -= request->cost;
    return request;
}

/* `body` is that of the request before, and becomes this one's. */
static bool read_request(int channel, Arena *arena, Buf *body, Str *request)
{
    RequestHeader header;
    if (!fs_take(channel, &header, sizeof header))
        return false;
    char *bytes = arena_alloc(arena, header.head + header.body + 1);
    *request = (Str){bytes, header.head + header.body};
    if (!fs_take(channel, bytes, header.same_body ? header.head : request->len))
        return false;
    if (header.same_body) {
        memcpy(bytes + header.head, buf_str(body).ptr, body->len);
    } else {
        body->len = 0;
        buf_add(body, bytes + header.head, header.body);
    }
    return true;
}

static void serve(int channel, void *context)
{
    WorkerHandler handler = *(WorkerHandler *)context;
    Arena *arena = arena_create();
    Buf body = {.arena = arena_create()};
    void *state = NULL;
    for (Str request; read_request(channel, arena, &body, &request); arena_reset(arena)) {
        ReplyHeader header = {.start = os_seconds()};
        Buf reply = {.arena = arena};
        handler(&state, request, &reply);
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
    worker->child = os_child_start(ROLE, serve, &workers->handler);
    worker->outbox.arena = worker->inbox.arena = workers->arena;
    return worker->child != NULL;
}

static void stop(Worker *worker)
{
    if (worker->child)
        os_child_stop(worker->child);
    worker->outbox.len = worker->inbox.len = 0; /* their room serves the next one */
    *worker = (Worker){.outbox = worker->outbox, .inbox = worker->inbox};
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
    for (Worker *worker = workers->all; worker < workers->all + workers->count; worker++) {
        if (!worker->assigned.count)
            continue;
        while (worker->assigned.count)
            queue_push(&workers->spare, queue_pop(&worker->assigned));
        stop(worker);
    }
    while (workers->waiting.count)
        queue_push(&workers->spare, queue_pop(&workers->waiting));
    workers->pending = workers->cost = 0;
    workers->polled = 0;
    workers->watch = (WorkerWatch){0};
}

void workers_watch(Workers *workers, WorkerWatch watch)
{
    workers->watch = watch;
}

bool workers_will_inherit(const Workers *workers)
{
    int unstarted = 0;
    for (int i = 0; i < workers->count; i++)
        unstarted += !workers->all[i].child;
    return !OS_WINDOWS && unstarted > 1;
}

void workers_submit(Workers *workers, Str head, Str body, size_t cost, bool urgent, void *tag)
{
    assert(cost);
    Request *request =
        workers->spare.count ? queue_pop(&workers->spare) : NEW(workers->arena, Request);
    *request = (Request){.head = head, .body = body, .tag = tag, .cost = cost};
    (urgent ? queue_push_urgent : queue_push)(&workers->waiting, request);
    workers->pending++;
    workers->cost += cost;
}

size_t workers_backlog(const Workers *workers)
{
    return workers->cost;
}

static void hand_over(Worker *worker, Request *request)
{
    /* The body of an unfinished request cannot have changed. */
    const Request *before = worker->assigned.count ? worker->assigned.last : NULL;
    RequestHeader header = {request->head.len, request->body.len,
                            before && before->body.ptr == request->body.ptr &&
                                before->body.len == request->body.len};
    buf_add(&worker->outbox, &header, sizeof header);
    buf_add(&worker->outbox, request->head.ptr, request->head.len);
    if (!header.same_body)
        buf_add(&worker->outbox, request->body.ptr, request->body.len);
    if (!before)
        worker->waited = worker->measured = 0;
    queue_push(&worker->assigned, request);
}

/* Drops the first `*done` bytes. */
static void shift(Buf *box, size_t *done)
{
    if (!*done)
        return;
    box->len -= *done;
    memmove(box->ptr, box->ptr + *done, box->len);
    *done = 0;
}

static void send_requests(Worker *worker)
{
    Buf *outbox = &worker->outbox;
    for (size_t step = 1; step && worker->sent < outbox->len; worker->sent += step)
        step = os_child_send(worker->child,
                             (Str){outbox->ptr + worker->sent, outbox->len - worker->sent});
    if (worker->sent > outbox->len / 2)
        shift(outbox, &worker->sent);
}

static bool next_is_wanted(const Workers *workers)
{
    return !workers->watch.is_wanted || workers->watch.is_wanted(workers->waiting.first->tag);
}

/* Gives a run of waiting requests to each worker that is running low: one message is cheaper than
 * many, and neighbours often share a body. Near the end none runs far ahead. Any outcome but
 * WORK_DONE is that of the first request that still waits. */
static WorkOutcome assign(Workers *workers)
{
    while (workers->waiting.count) {
        if (!next_is_wanted(workers))
            return WORK_UNWANTED;
        Worker *best = &workers->all[0];
        for (int i = 1; i < workers->count; i++)
            if (workers->all[i].assigned.cost < best->assigned.cost)
                best = &workers->all[i];
        size_t ahead = workers->cost / (2 * (size_t)workers->count);
        ahead = ahead < MOST_AHEAD ? ahead : MOST_AHEAD;
        if (best->assigned.cost > ahead / 2)
            break;
        if (!best->child && workers->watch.set_up &&
            !threads_done(workers->watch.threads, workers->watch.set_up))
            break;
        if (!best->child && !start(workers, best))
            return workers->pending > workers->waiting.count ? WORK_DONE : WORK_NOT_STARTED;
        do
            hand_over(best, queue_pop(&workers->waiting));
        while (workers->waiting.count && next_is_wanted(workers) &&
               best->assigned.cost + workers->waiting.first->cost <= ahead);
        send_requests(best);
    }
    return WORK_DONE;
}

static void receive(Worker *worker)
{
    Buf *inbox = &worker->inbox;
    shift(inbox, &worker->consumed);
    int64_t got = os_child_receive(worker->child, buf_extend(inbox, READ_SIZE), READ_SIZE);
    inbox->len -= READ_SIZE - (got > 0 ? (size_t)got : 0);
    if (got < 0)
        worker->fate = WORK_CRASHED;
    if (got > 0)
        worker->waited = worker->measured = 0;
}

static void finish(Workers *workers, Queue *queue, WorkResult *result)
{
    Request *request = queue_pop(queue);
    result->tag = request->tag;
    queue_push(&workers->spare, request);
    workers->pending--;
    workers->cost -= request->cost;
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

static WorkOutcome diagnose(const Workers *workers, Worker *worker)
{
    if (!worker->assigned.count || worker->waited < worker->measured + MEASURE_EVERY)
        return WORK_DONE;
    worker->measured = worker->waited;
    uint64_t limit = workers->watch.memory_limit;
    if (limit && os_child_growth(worker->child) > limit)
        return WORK_OUT_OF_MEMORY;
    double time_limit = workers->watch.time_limit;
    return time_limit && worker->waited > time_limit ? WORK_TIMED_OUT : WORK_DONE;
}

/* Fails the request that a dead or stuck worker was on, and puts its others back in line. */
static bool take_failure(Workers *workers, Worker *worker, WorkResult *result)
{
    if (worker->fate == WORK_DONE)
        return false;
    *result = (WorkResult){.outcome = worker->fate};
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

void workers_poll(Workers *workers, double seconds)
{
    if (!workers->pending)
        return;
    for (int i = 0; i < workers->count; i++) {
        Worker *worker = &workers->all[i];
        send_requests(worker);
        workers->polls[i] =
            (OsAwaited){.child = worker->child, .sending = worker->sent < worker->outbox.len};
    }
    double start = os_seconds();
    os_children_wait(workers->polls, (size_t)workers->count, seconds);
    /* A stuck worker also waits while the parent serves the others. */
    double now = os_seconds(), passed = now - (workers->polled ? workers->polled : start);
    workers->polled = now;
    for (int i = 0; i < workers->count; i++) {
        Worker *worker = &workers->all[i];
        worker->waited += passed < LONGEST_POLL ? passed : LONGEST_POLL;
        if (workers->polls[i].readable)
            receive(worker);
        if (worker->fate == WORK_DONE)
            worker->fate = diagnose(workers, worker);
    }
}

void workers_dispatch(Workers *workers)
{
    assign(workers);
}

bool workers_take(Workers *workers, WorkResult *result)
{
    for (int i = 0; i < workers->count; i++)
        if (take_reply(workers, &workers->all[i], result) ||
            take_failure(workers, &workers->all[i], result))
            return true;
    *result = (WorkResult){.outcome = assign(workers)};
    if (result->outcome != WORK_DONE)
        finish(workers, &workers->waiting, result);
    return result->outcome != WORK_DONE;
}
