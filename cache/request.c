#include "cache/request.h"

#include "base/library.h"
#include "base/version.h"
#include "base/wire.h"

#define CURL_SYMBOL(name) {"curl_" #name, offsetof(Curl, name)},

enum { STDOUT_RAW_TAG = 5 << 3 | 2 }; /* field 5, with a length */

const char *request_load_curl(Curl *curl)
{
    static const LibrarySymbol SYMBOLS[] = {CURL_FUNCTIONS(CURL_SYMBOL)};
    return library_load("curl", 4, SYMBOLS, COUNT_OF(SYMBOLS), curl);
}

struct curl_slist *request_headers(const Curl *curl, const RemoteSettings *settings)
{
    bool s3 = settings->layout == REMOTE_S3;
    struct curl_slist *list = curl->slist_append(NULL, "Content-Type: application/octet-stream");
    /* libcurl 7.88 does not add the header that S3 demands, and would sign an "Expect:" that it
     * does not send. An entry has its own checksum. */
    list = curl->slist_append(list, s3 ? "x-amz-content-sha256: UNSIGNED-PAYLOAD" : "Expect:");
    if (settings->token) {
        Arena *scratch = arena_create();
        const char *name = s3 ? "x-amz-security-token:" : "Authorization: Bearer";
        list = curl->slist_append(list, text_format(scratch, "%s %s", name, settings->token));
        arena_destroy(scratch);
    }
    return list;
}

void request_prepare(const Curl *curl, CURL *handle, const RemoteSettings *settings, Hash key,
                     Str body)
{
    Arena *scratch = arena_create();
    HashHex hex = hash_hex(key);
    curl->easy_setopt(handle, CURLOPT_URL,
                      settings->layout == REMOTE_BAZEL
                          ? text_format(scratch, "%s/ac/%s%s", settings->url, hex.text, hex.text)
                          : text_format(scratch, "%s/%s", settings->url, hex.text));
    curl->easy_setopt(handle, CURLOPT_USERAGENT, "matgen/" MATGEN_VERSION);
    if (settings->ca_file)
        curl->easy_setopt(handle, CURLOPT_CAINFO, settings->ca_file);
    curl->easy_setopt(handle, CURLOPT_USERNAME, settings->user);
    curl->easy_setopt(handle, CURLOPT_PASSWORD, settings->password);
    if (settings->layout == REMOTE_S3 && settings->user)
        curl->easy_setopt(handle, CURLOPT_AWS_SIGV4,
                          text_format(scratch, "aws:amz:%s:s3", settings->region));
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl->easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* do not wait for a stuck name look-up */
#endif
    if (body.len) {
        curl->easy_setopt(handle, CURLOPT_CUSTOMREQUEST, "PUT");
        curl->easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.len);
        curl->easy_setopt(handle, CURLOPT_POSTFIELDS, body.ptr);
    }
    arena_destroy(scratch);
}

Str request_wrap(Arena *arena, const RemoteSettings *settings, Str entry)
{
    Buf body = {.arena = arena};
    if (settings->layout == REMOTE_BAZEL) {
        buf_add(&body, &(uint8_t){STDOUT_RAW_TAG}, 1);
        for (size_t rest = entry.len; rest; rest >>= 7)
            buf_add(&body, &(uint8_t){(rest & 127) | (rest > 127 ? 128 : 0)}, 1);
    }
    buf_add(&body, entry.ptr, entry.len);
    return buf_str(&body);
}

static uint64_t read_varint(Wire *wire)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        Str byte = wire_bytes(wire, 1);
        value |= wire->failed ? 0 : (uint64_t)(*byte.ptr & 127) << shift;
        if (wire->failed || !(*byte.ptr & 128))
            break;
    }
    return value;
}

Str request_unwrap(const RemoteSettings *settings, Str body)
{
    if (settings->layout != REMOTE_BAZEL)
        return body;
    /* The server adds a field of its own. Each is a number, or a length and that many bytes. */
    for (Wire wire = {body, false}; wire.rest.len && !wire.failed;) {
        uint64_t tag = read_varint(&wire), number = read_varint(&wire);
        Str field = wire_bytes(&wire, tag % 8 == 2 ? number : 0);
        if (tag == STDOUT_RAW_TAG)
            return field;
    }
    return str_from("");
}

static Str error_code(Str reply)
{
    size_t at = str_find(reply, str_from("<Error><Code>"));
    if (at == SIZE_MAX)
        return str_from("");
    at += strlen("<Error><Code>");
    Str code = {reply.ptr + at, 0};
    while (at + code.len < reply.len && code.len < 60 && char_is_word(code.ptr[code.len]))
        code.len++;
    return code;
}

/* To one who may not list the bucket, S3 denies access to a key that is not there. */
bool request_missed(long status, Str reply)
{
    Str code = error_code(reply);
    return (status == 403 || status == 404) &&
           (!code.len || str_in(code, "NoSuchKey AccessDenied"));
}

const char *request_describe(Arena *arena, const RemoteSettings *settings, long status, Str reply)
{
    Buf text = {.arena = arena};
    Str code = error_code(reply);
    buf_format(&text, "HTTP status %ld", status);
    if (code.len)
        buf_format(&text, " (%.*s)", STR_ARG(code));
    if (settings->layout == REMOTE_S3 && status / 100 != 5 && status != 429)
        buf_add_text(&text, "; check the address, AWS_REGION and the keys");
    else if (status == 401 || status == 403)
        buf_add_text(&text, "; check MATGEN_REMOTE_TOKEN");
    else if (status == 400)
        buf_add_text(&text, "; check 'remote_layout'");
    return buf_str(&text).ptr;
}
