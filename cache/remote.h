/* The shared cache: GET and PUT of <url>/<key in hex>, many at once. After a failure, or once the
 * server has kept the build waiting too long, it warns and does nothing more. */
#ifndef MATGEN_CACHE_REMOTE_H
#define MATGEN_CACHE_REMOTE_H

#include "schema/cache_settings.h"

typedef struct Remote Remote;

/* Gets only entries that passed entry_open. The bytes last for the call. */
typedef void (*RemoteReceiver)(void *context, Hash key, Str bytes);

/* Neither loads libcurl nor connects before the first request. */
Remote *remote_create(const RemoteSettings *settings, Diags *diags, RemoteReceiver receiver,
                      void *context);
void remote_destroy(Remote *remote); /* finishes the uploads first */

/* Queues a download, unless this run has asked for the key before. */
void remote_ask(Remote *remote, Hash key);
void remote_wait(Remote *remote); /* for the downloads */
void remote_put(Remote *remote, Hash key, Str bytes);
void remote_poll(Remote *remote); /* moves the uploads on, without waiting */

#endif
