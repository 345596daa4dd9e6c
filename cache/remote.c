#include "cache/remote.h"

#include "base/os/os.h"
#include "cache/request.h"

enum { MAX_DOWNLOADS = 24, MAX_UPLOADS = 16, MAX_ENTRY = 256 << 20, MAX_BACKLOG = 32 << 20 };
enum { MAX_ATTEMPTS = 6, MAX_ERROR_PAGE = 1024 };
/* So many bytes moved count as an answer: a large entry may take long, and a trickle may not. */
enum { PROGRESS_BYTES = 100000 };
static const double FIRST_PAUSE = 0.05, POLL_INTERVAL = 0.002;

typedef struct Request {
    struct Request *next;
    Hash key;
    Arena *arena; /* of an upload's body */
    Str body;
    int failures;
    double not_before;
} Request;

typedef struct {
    Request *first, *last; /* those that wait for a transfer */
    size_t open, bytes;    /* of those, and the ones that have a transfer */
    const char *stopped;   /* why; NULL while it works */
} Queue;

typedef struct {
    Remote *remote;
    Queue *queue;
    CURL *handle;
    Request *request; /* NULL while it is free */
    bool refused;
    curl_off_t moved;
    Buf reply;
} Transfer;

struct Remote {
    Arena *arena;
    RemoteSettings settings;
    Diags *diags;
    RemoteReceiver receiver;
    void *context;
    Map asked;

    bool reached;      /* the server has sent some status */
    double silence;    /* the seconds waited since its last answer */
    double not_before; /* by its Retry-After */
    const char *fault; /* the latest failure, in words */
    size_t put, stored;
    const char *unstored; /* why the first upload to fail did */

    Curl curl;
    CURLM *multi;
    struct curl_slist *headers;
    Queue downloads, uploads;
    Transfer transfers[MAX_DOWNLOADS + MAX_UPLOADS];
};

Remote *remote_create(const RemoteSettings *settings, Diags *diags, RemoteReceiver receiver,
                      void *context)
{
    Arena *arena = arena_create();
    Remote *remote = NEW(arena, Remote);
    *remote = (Remote){arena, *settings, diags, receiver, context, .asked = {.arena = arena}};
    for (size_t i = 0; i < COUNT_OF(remote->transfers); i++)
        remote->transfers[i] =
            (Transfer){.remote = remote,
                       .queue = i < MAX_DOWNLOADS ? &remote->downloads : &remote->uploads,
                       .reply = {.arena = arena_create_in(arena)}};
    return remote;
}

static void give_up(Remote *remote, const char *reason)
{
    if (!remote->downloads.stopped)
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "going on without the remote cache %s: %s", remote->settings.url, reason);
    remote->downloads.stopped = remote->uploads.stopped = reason;
}

static bool is_usable(Remote *remote, const Queue *queue)
{
    if (!remote->multi && !queue->stopped) {
        const char *error = request_load_curl(&remote->curl);
        if (error || !(remote->multi = remote->curl.multi_init()))
            give_up(remote, error ? error : "libcurl did not start");
        else
            remote->headers = request_headers(&remote->curl, &remote->settings);
    }
    return !queue->stopped;
}

static void enqueue(Queue *queue, Request *request)
{
    request->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = request;
    queue->last = request;
    queue->open++;
    queue->bytes += request->body.len;
}

static Request *take_due(Queue *queue, double now)
{
    Request *before = NULL, *request = queue->first;
    for (; request && request->not_before > now; request = request->next)
        before = request;
    if (request)
        *(before ? &before->next : &queue->first) = request->next;
    if (request && !request->next)
        queue->last = before;
    return request;
}

static long status_of(const Transfer *transfer)
{
    long status = 0;
    transfer->remote->curl.easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static bool brings_entry(const Transfer *transfer)
{
    return transfer->queue == &transfer->remote->downloads && status_of(transfer) == 200;
}

/* Stops at once on a body that cannot be an entry, and keeps only the start of an error page. */
static size_t receive(const char *bytes, size_t size, size_t count, void *context)
{
    enum { MAGIC_WITHIN = 256 };
    Transfer *transfer = context;
    Buf *reply = &transfer->reply;
    if (brings_entry(transfer) || reply->len < MAX_ERROR_PAGE)
        buf_add(reply, bytes, size * count);
    transfer->refused = brings_entry(transfer) &&
                        (reply->len > MAX_ENTRY || (reply->len >= MAGIC_WITHIN &&
                                                    str_find((Str){reply->ptr, MAGIC_WITHIN},
                                                             str_from(ENTRY_MAGIC)) == SIZE_MAX));
    return transfer->refused ? 0 : size * count;
}

static int note_progress(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                         curl_off_t sent)
{
    (void)to_get, (void)to_send;
    Transfer *transfer = context;
    curl_off_t moved = brings_entry(transfer) ? got : sent;
    if (moved - transfer->moved >= PROGRESS_BYTES) {
        transfer->moved = moved;
        transfer->remote->silence = 0;
    }
    return 0;
}

static void start(Remote *remote, Transfer *transfer, Request *request)
{
    const Curl *curl = &remote->curl;
    CURL *handle = transfer->handle ? transfer->handle : curl->easy_init();
    *transfer = (Transfer){remote, transfer->queue, handle, request,
                           .reply = {.arena = transfer->reply.arena}};
    curl->easy_reset(handle);
    request_prepare(curl, handle, &remote->settings, request->key, request->body);
    curl->easy_setopt(handle, CURLOPT_HTTPHEADER, remote->headers);
    curl->easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl->easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl->easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    curl->easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, note_progress);
    curl->easy_setopt(handle, CURLOPT_XFERINFODATA, transfer);
    curl->easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    if (curl->multi_add_handle(remote->multi, handle) != CURLM_OK)
        give_up(remote, "libcurl did not start a request");
}

static bool may_pass(const Remote *remote, CURLcode code, long status)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return remote->reached; /* it restarts; one that was never there is not worth a wait */
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return status / 100 != 4 || status == 429; /* a server may hang up as it refuses */
    default:
        return status == 408 || status == 429 || status / 100 == 5;
    }
}

/* Pauses double, and the key spreads them, so that refused requests do not return together. */
static bool try_again(Remote *remote, const Transfer *transfer, Request *request)
{
    curl_off_t seconds = 0;
    remote->curl.easy_getinfo(transfer->handle, CURLINFO_RETRY_AFTER, &seconds);
    double now = os_seconds(), asked = (double)seconds;
    if (asked >= remote->settings.timeout)
        give_up(remote, text_format(remote->arena,
                                    "it asks for a wait of %.0f s, and 'remote_timeout' is %.0f s",
                                    asked, remote->settings.timeout));
    if (remote->not_before < now + asked)
        remote->not_before = now + asked;
    double spread = 0.75 + request->key.bytes[request->failures] / 512.0;
    request->not_before = now + FIRST_PAUSE * (1 << request->failures) * spread;
    if (++request->failures < MAX_ATTEMPTS)
        enqueue(transfer->queue, request);
    return request->failures < MAX_ATTEMPTS;
}

static void take_entry(Remote *remote, Hash key, Str reply)
{
    Str bytes = request_unwrap(&remote->settings, reply);
    Entry entry;
    if (entry_open(key, bytes, &entry))
        remote->receiver(remote->context, key, &entry);
    else
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "the remote cache %s sent entries that fail their check; they count as misses",
                     remote->settings.url);
}

/* True when the request waits for another attempt. */
static bool fail(Remote *remote, const Transfer *transfer, CURLcode code)
{
    long status = status_of(transfer);
    bool passing = may_pass(remote, code, status);
    remote->fault = status >= 300 || !code ? request_describe(remote->arena, &remote->settings,
                                                              status, buf_str(&transfer->reply))
                                           : remote->curl.easy_strerror(code);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        remote->fault = text_format(remote->arena, "%s; check 'remote_ca'", remote->fault);
    if (passing && try_again(remote, transfer, transfer->request))
        return true;
    if (transfer->queue == &remote->uploads) {
        remote->unstored = remote->unstored ? remote->unstored : remote->fault;
        if (!passing && status != 413) /* smaller ones may fit */
            remote->uploads.stopped = remote->fault;
    } else if (passing) {
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "the remote cache %s keeps failing on entries; they count as misses: %s",
                     remote->settings.url, remote->fault);
    } else {
        give_up(remote, remote->fault);
    }
    return false;
}

static void finish(Remote *remote, Transfer *transfer, CURLcode code)
{
    Request *request = transfer->request;
    long status = status_of(transfer);
    Str reply = buf_str(&transfer->reply);
    bool upload = transfer->queue == &remote->uploads,
         answered = (code == CURLE_OK || transfer->refused) &&
                    (upload ? status / 100 == 2 : status == 200 || request_missed(status, reply));
    remote->curl.multi_remove_handle(remote->multi, transfer->handle);
    remote->reached |= status != 0;
    transfer->queue->open--;
    transfer->queue->bytes -= request->body.len;
    if (answered) {
        remote->silence = 0;
        remote->fault = NULL;
        remote->stored += upload;
        if (brings_entry(transfer))
            take_entry(remote, request->key, reply);
    }
    if (answered || !fail(remote, transfer, code))
        arena_destroy(request->arena);
    arena_reset(transfer->reply.arena);
    transfer->request = NULL;
}

/* True when some transfer ended. */
static bool advance(Remote *remote)
{
    const Curl *curl = &remote->curl;
    double now = os_seconds();
    for (size_t i = 0; i < COUNT_OF(remote->transfers) && now >= remote->not_before; i++) {
        Transfer *transfer = &remote->transfers[i];
        Request *request =
            transfer->request || transfer->queue->stopped ? NULL : take_due(transfer->queue, now);
        if (request)
            start(remote, transfer, request);
    }
    bool ended = false;
    int count;
    curl->multi_perform(remote->multi, &count);
    for (const CURLMsg *message; (message = curl->multi_info_read(remote->multi, &count));) {
        Transfer *transfer;
        curl->easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        finish(remote, transfer, message->data.result);
        ended = true;
    }
    return ended;
}

static bool has_work(const Queue *queue)
{
    return queue->open && !queue->stopped && !os_interrupted();
}

static void drain(Remote *remote, const Queue *queue)
{
    /* One wait counts for little, so that a suspended process does not blame the server. */
    const double longest_wait = 0.25;
    while (has_work(queue)) {
        if (advance(remote) || !has_work(queue))
            continue;
        if (remote->silence > remote->settings.timeout) {
            give_up(remote,
                    remote->fault
                        ? remote->fault
                        : text_format(remote->arena, "no answer in its 'remote_timeout' of %.0f s",
                                      remote->settings.timeout));
            return;
        }
        double before = os_seconds();
        remote->curl.multi_poll(remote->multi, NULL, 0, 20, NULL);
        double waited = os_seconds() - before;
        remote->silence += waited < longest_wait ? waited : longest_wait;
    }
}

void remote_ask(Remote *remote, Hash key)
{
    if (is_usable(remote, &remote->downloads) && map_add(&remote->asked, hash_str(&key)))
        enqueue(&remote->downloads,
                arena_copy(remote->arena, &(Request){.key = key}, sizeof(Request)));
}

void remote_wait(Remote *remote)
{
    drain(remote, &remote->downloads);
}

void remote_poll(Remote *remote)
{
    for (double end = os_seconds() + POLL_INTERVAL;
         has_work(&remote->uploads) && advance(remote) && os_seconds() < end;)
        continue;
}

void remote_put(Remote *remote, Hash key, Str bytes)
{
    remote->put++;
    if (bytes.len > MAX_ENTRY)
        remote->unstored = "an entry is larger than 256 MB";
    if (bytes.len > MAX_ENTRY || !is_usable(remote, &remote->uploads))
        return;
    Request *request = NEW(remote->arena, Request);
    *request = (Request){.key = key, .arena = arena_create()};
    request->body = request_wrap(request->arena, &remote->settings, bytes);
    enqueue(&remote->uploads, request);
    if (remote->uploads.bytes > MAX_BACKLOG)
        drain(remote, &remote->uploads);
}

void remote_destroy(Remote *remote)
{
    const Curl *curl = &remote->curl;
    drain(remote, &remote->uploads);
    const char *reason = remote->uploads.stopped ? remote->uploads.stopped : remote->unstored;
    if (remote->stored < remote->put)
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "%zu of %zu uploads did not reach the remote cache %s: %s",
                     remote->put - remote->stored, remote->put, remote->settings.url,
                     reason ? reason : "the build was interrupted");
    for (size_t i = 0; i < COUNT_OF(remote->transfers); i++) {
        Transfer *transfer = &remote->transfers[i];
        if (transfer->request) {
            curl->multi_remove_handle(remote->multi, transfer->handle);
            arena_destroy(transfer->request->arena);
        }
        if (transfer->handle)
            curl->easy_cleanup(transfer->handle);
    }
    for (const Request *request = remote->uploads.first; request; request = request->next)
        arena_destroy(request->arena);
    if (remote->multi) {
        curl->multi_cleanup(remote->multi);
        curl->slist_free_all(remote->headers);
    }
    arena_destroy(remote->arena);
}
