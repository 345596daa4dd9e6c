#include "cache/remote.h"

#include "base/library.h"
#include "base/system.h"
#include "base/version.h"
#include "cache/entry.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

/* libcurl and the thirty libraries under it take longer to load than a no-op build runs. */
// clang-format off
#define CURL_FUNCTIONS(X) \
    X(easy_init) X(easy_cleanup) X(easy_reset) X(easy_setopt) X(easy_getinfo) X(easy_strerror) \
    X(multi_init) X(multi_cleanup) X(multi_add_handle) X(multi_remove_handle) X(multi_perform) \
    X(multi_poll) X(multi_info_read) X(slist_append) X(slist_free_all)
// clang-format on
#define CURL_MEMBER(name) __typeof__(curl_##name) *(name);
#define CURL_SYMBOL(name) {"curl_" #name, offsetof(Curl, name)},

typedef struct {
    CURL_FUNCTIONS(CURL_MEMBER)
} Curl;

static const LibrarySymbol CURL_SYMBOLS[] = {CURL_FUNCTIONS(CURL_SYMBOL)};

enum { MAX_DOWNLOADS = 24, MAX_UPLOADS = 8, MAX_ENTRY = 256 << 20, MAX_BACKLOG = 32 << 20 };

/* Waiting uses up the timeout, and a server that keeps pace earns it back: so much for an answer,
 * for a byte, and for each second in which the build did not wait. */
static const double EARNED_BY_ANSWER = 0.005, EARNED_BY_BYTE = 1e-6, EARNED_BY_SECOND = 0.5;
static const double POLL_INTERVAL = 0.002;

typedef struct {
    Hash key;
    Str body; /* of an upload */
} Request;

typedef struct {
    Arena *arena; /* reset whenever the queue is idle */
    VEC(Request) requests;
    size_t next, running, bytes;
} Queue;

typedef struct {
    Remote *remote;
    Queue *queue;
    CURL *handle;
    bool busy, refused;
    Hash key;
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
    bool given_up;
    double patience, last_active;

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
    *remote = (Remote){.arena = arena,
                       .settings = *settings,
                       .diags = diags,
                       .receiver = receiver,
                       .context = context,
                       .asked = {.arena = arena},
                       .patience = settings->timeout,
                       .downloads = {.arena = arena_create()},
                       .uploads = {.arena = arena_create()}};
    for (size_t i = 0; i < COUNT_OF(remote->transfers); i++)
        remote->transfers[i] =
            (Transfer){.remote = remote,
                       .queue = i < MAX_DOWNLOADS ? &remote->downloads : &remote->uploads,
                       .reply = {.arena = arena_create()}};
    return remote;
}

static void give_up(Remote *remote, const char *reason)
{
    if (!remote->given_up)
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "going on without the remote cache %s: %s", remote->settings.url, reason);
    remote->given_up = true;
}

static bool is_usable(Remote *remote)
{
    if (remote->multi || remote->given_up)
        return !remote->given_up;
    const Curl *curl = &remote->curl;
    const char *error =
        library_load("libcurl.so.4", CURL_SYMBOLS, COUNT_OF(CURL_SYMBOLS), &remote->curl);
    if (error || !(remote->multi = curl->multi_init())) {
        give_up(remote, error ? error : "libcurl did not start");
        return false;
    }
    remote->headers = curl->slist_append(NULL, "Content-Type: application/octet-stream");
    remote->headers = curl->slist_append(remote->headers, "Expect:");
    if (remote->settings.token)
        remote->headers = curl->slist_append(
            remote->headers,
            text_format(remote->arena, "Authorization: Bearer %s", remote->settings.token));
    return true;
}

static void earn(Remote *remote, double seconds)
{
    remote->patience += seconds;
    if (remote->patience > remote->settings.timeout)
        remote->patience = remote->settings.timeout;
}

static long status_of(const Transfer *transfer)
{
    long status = 0;
    transfer->remote->curl.easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/* Stops at once on a body that cannot be an entry. Other bodies, such as error pages, are dropped.
 */
static size_t receive(const char *bytes, size_t size, size_t count, void *context)
{
    Transfer *transfer = context;
    Buf *reply = &transfer->reply;
    if (transfer->queue == &transfer->remote->uploads || status_of(transfer) != 200)
        return size * count;
    buf_add(reply, bytes, size * count);
    transfer->refused = reply->len > MAX_ENTRY || (reply->len >= strlen(ENTRY_MAGIC) &&
                                                   !str_starts_with(buf_str(reply), ENTRY_MAGIC));
    earn(transfer->remote, transfer->refused ? 0 : EARNED_BY_BYTE * (double)(size * count));
    return transfer->refused ? 0 : size * count;
}

static int note_upload(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send;
    Transfer *transfer = context;
    if (sent > transfer->moved) {
        earn(transfer->remote, EARNED_BY_BYTE * (double)(sent - transfer->moved));
        transfer->moved = sent;
    }
    return 0;
}

static void start(Remote *remote, Transfer *transfer, Request request)
{
    const Curl *curl = &remote->curl;
    CURL *handle = transfer->handle ? transfer->handle : curl->easy_init();
    Arena *arena = transfer->reply.arena;
    arena_reset(arena);
    *transfer = (Transfer){remote,       transfer->queue,    handle,
                           .busy = true, .key = request.key, .reply = {.arena = arena}};
    transfer->queue->running++;
    curl->easy_reset(handle);
    curl->easy_setopt(
        handle, CURLOPT_URL,
        text_format(arena, "%s/%s", remote->settings.url, hash_hex(request.key).text));
    curl->easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl->easy_setopt(handle, CURLOPT_USERAGENT, "matgen/" MATGEN_VERSION);
    curl->easy_setopt(handle, CURLOPT_HTTPHEADER, remote->headers);
    curl->easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl->easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl->easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* do not wait for a stuck name look-up */
#endif
    if (request.body.len) {
        curl->easy_setopt(handle, CURLOPT_CUSTOMREQUEST, "PUT");
        curl->easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request.body.len);
        curl->easy_setopt(handle, CURLOPT_COPYPOSTFIELDS, request.body.ptr);
        curl->easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, note_upload);
        curl->easy_setopt(handle, CURLOPT_XFERINFODATA, transfer);
        curl->easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    }
    if (curl->multi_add_handle(remote->multi, handle) != CURLM_OK)
        give_up(remote, "libcurl did not start a request");
}

static const char *describe_status(Remote *remote, long status)
{
    return text_format(remote->arena, "HTTP status %ld%s", status,
                       status == 401 || status == 403 ? "; check MATGEN_REMOTE_TOKEN" : "");
}

static void finish_download(Remote *remote, const Transfer *transfer, CURLcode code)
{
    long status = status_of(transfer);
    Str bytes = buf_str(&transfer->reply);
    if (code != CURLE_OK && !transfer->refused) {
        give_up(remote, remote->curl.easy_strerror(code));
    } else if (status == 404) {
        earn(remote, EARNED_BY_ANSWER);
    } else if (status != 200) {
        give_up(remote, describe_status(remote, status));
    } else if (entry_open(transfer->key, bytes, &(Entry){0})) {
        earn(remote, EARNED_BY_ANSWER);
        remote->receiver(remote->context, transfer->key, bytes);
    } else {
        remote->patience -= EARNED_BY_BYTE * (double)bytes.len;
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "the remote cache %s sent entries that fail their check; they count as misses",
                     remote->settings.url);
    }
}

static void finish_upload(Remote *remote, const Transfer *transfer, CURLcode code)
{
    long status = status_of(transfer);
    if (code == CURLE_OK && status / 100 == 2) {
        earn(remote, EARNED_BY_ANSWER);
    } else if (status == 413) {
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "the remote cache %s refuses large entries: HTTP status 413",
                     remote->settings.url);
    } else if (!remote->settings.read_only) {
        diag_warning(remote->diags, (Pos){0}, ID_CACHE_REMOTE,
                     "storing nothing more in the remote cache %s: %s", remote->settings.url,
                     status >= 300 ? describe_status(remote, status)
                                   : remote->curl.easy_strerror(code));
        remote->settings.read_only = true;
        remote->uploads.next = remote->uploads.requests.count;
    }
}

static void start_queued(Remote *remote)
{
    for (size_t i = 0; i < COUNT_OF(remote->transfers); i++) {
        Queue *queue = remote->transfers[i].queue;
        if (!remote->transfers[i].busy && queue->next < queue->requests.count)
            start(remote, &remote->transfers[i], queue->requests.items[queue->next++]);
        if (queue->next && queue->next == queue->requests.count) {
            arena_reset(queue->arena);
            *queue = (Queue){.arena = queue->arena, .running = queue->running};
        }
    }
}

/* True when some transfer ended. */
static bool advance(Remote *remote)
{
    const Curl *curl = &remote->curl;
    bool ended = false;
    int count;
    start_queued(remote);
    curl->multi_perform(remote->multi, &count);
    for (const CURLMsg *message; (message = curl->multi_info_read(remote->multi, &count));) {
        Transfer *transfer;
        curl->easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        if (transfer->queue == &remote->uploads)
            finish_upload(remote, transfer, message->data.result);
        else
            finish_download(remote, transfer, message->data.result);
        curl->multi_remove_handle(remote->multi, transfer->handle);
        transfer->busy = false;
        transfer->queue->running--;
        ended = true;
    }
    return ended;
}

static bool has_work(const Remote *remote, const Queue *queue)
{
    return !remote->given_up && !system_interrupted() &&
           (queue->running || queue->next < queue->requests.count);
}

static void drain(Remote *remote, const Queue *queue)
{
    /* One round counts for little, so that a suspended process does not blame the server. */
    const double longest_round = 0.25;
    if (!has_work(remote, queue))
        return;
    double before = system_seconds();
    earn(remote, EARNED_BY_SECOND * (before - remote->last_active));
    while (has_work(remote, queue)) {
        if (!advance(remote) && has_work(remote, queue))
            remote->curl.multi_poll(remote->multi, NULL, 0, 100, NULL);
        double now = system_seconds();
        remote->patience -= now - before < longest_round ? now - before : longest_round;
        remote->last_active = before = now;
        if (remote->patience < 0)
            give_up(remote, text_format(remote->arena,
                                        "it is too slow for 'remote_timeout', which is %.0f s",
                                        remote->settings.timeout));
    }
}

void remote_ask(Remote *remote, Hash key)
{
    if (is_usable(remote) && map_add(&remote->asked, hash_str(&key)))
        VEC_PUSH(remote->downloads.arena, remote->downloads.requests, (Request){.key = key});
}

void remote_wait(Remote *remote)
{
    drain(remote, &remote->downloads);
}

void remote_poll(Remote *remote)
{
    Queue *queue = &remote->uploads;
    for (double end = system_seconds() + POLL_INTERVAL;
         has_work(remote, queue) && advance(remote) && system_seconds() < end;)
        continue;
}

void remote_put(Remote *remote, Hash key, Str bytes)
{
    Queue *queue = &remote->uploads;
    if (remote->settings.read_only || bytes.len > MAX_ENTRY || !is_usable(remote))
        return;
    bytes.ptr = arena_copy(queue->arena, bytes.ptr, bytes.len);
    VEC_PUSH(queue->arena, queue->requests, (Request){key, bytes});
    queue->bytes += bytes.len;
    if (queue->bytes > MAX_BACKLOG)
        drain(remote, queue);
}

void remote_destroy(Remote *remote)
{
    const Curl *curl = &remote->curl;
    drain(remote, &remote->uploads);
    for (size_t i = 0; i < COUNT_OF(remote->transfers); i++) {
        Transfer *transfer = &remote->transfers[i];
        if (transfer->busy)
            curl->multi_remove_handle(remote->multi, transfer->handle);
        if (transfer->handle)
            curl->easy_cleanup(transfer->handle);
        arena_destroy(transfer->reply.arena);
    }
    if (remote->multi) {
        curl->multi_cleanup(remote->multi);
        curl->slist_free_all(remote->headers);
    }
    arena_destroy(remote->downloads.arena);
    arena_destroy(remote->uploads.arena);
    arena_destroy(remote->arena);
}
