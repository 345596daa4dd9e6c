/* How one GET or PUT looks to the server: its address, headers, credentials and body.
 *
 *   plain, s3   <url>/<key in hex>, holding the entry
 *   bazel       <url>/ac/<key in hex, twice>, holding an ActionResult whose stdout_raw is the
 * entry, since bazel-remote refuses anything there that is not such a protobuf message */
#ifndef MATGEN_CACHE_REQUEST_H
#define MATGEN_CACHE_REQUEST_H

#include "base/hash.h"
#include "schema/cache_settings.h"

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

typedef struct {
    CURL_FUNCTIONS(CURL_MEMBER)
} Curl;

const char *request_load_curl(Curl *curl); /* NULL, or why it failed */
/* Those of every request. The caller frees them. */
struct curl_slist *request_headers(const Curl *curl, const RemoteSettings *settings);
/* A PUT of `body`, which must outlast it, or a GET if that is empty. */
void request_prepare(const Curl *curl, CURL *handle, const RemoteSettings *settings, Hash key,
                     Str body);

Str request_wrap(Arena *arena, const RemoteSettings *settings, Str entry); /* gives a copy */
Str request_unwrap(const RemoteSettings *settings, Str body);

/* Whether this reply to a GET only says that there is no such entry. */
bool request_missed(long status, Str reply);
/* A refusal in words. It quotes nothing of the reply but S3's error code. */
const char *request_describe(Arena *arena, const RemoteSettings *settings, long status, Str reply);

#endif
