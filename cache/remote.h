/* The shared cache: entries got and put over HTTP, many at once. What may pass is tried again.
 * After any other failure, or `timeout` seconds of waiting without an answer, it warns and does
 * nothing more. */
#ifndef MATGEN_CACHE_REMOTE_H
#define MATGEN_CACHE_REMOTE_H

#include "cache/entry.h"
#include "schema/cache_settings.h"

typedef struct Remote Remote;

/* `entry` is what entry_open made of `bytes`, which last for the call. It may call remote_ask. */
typedef void (*RemoteReceiver)(void *context, Hash key, const Entry *entry);

/* Neither loads libcurl nor connects before the first request. */
Remote *remote_create(const RemoteSettings *settings, Diags *diags, RemoteReceiver receiver,
                      void *context);
void remote_destroy(Remote *remote); /* finishes the uploads, or says how many were left */

/* Queues a download, unless this run has asked for the key before. */
void remote_ask(Remote *remote, Hash key);
void remote_wait(Remote *remote); /* for the downloads */
void remote_put(Remote *remote, Hash key, Str bytes);
void remote_poll(Remote *remote); /* moves the uploads on, without waiting */

#endif
