/* The host's link to one server: starts it, sends a request and waits for the reply. */
#ifndef MATGEN_API_CLIENT_LINK_H
#define MATGEN_API_CLIENT_LINK_H

#include "api/client_reply.h"
#include "base/os/os.h"

#include <stdatomic.h>

typedef struct {
    char *program;
    OsServer *server; /* NULL when none runs */
    atomic_uint cancels;
} Link;

typedef struct {
    unsigned cancels; /* the link's, when the call began */
    void (*progress)(void *user, uint64_t done, uint64_t total);
    void *user;
} Call;

/* Sets `program`, from `given` or else from where the library is. False when memory ran out. */
bool link_find_program(Link *link, const char *given);
void link_close(Link *link);
/* For one thread at a time. NULL when memory ran out, or the call was cancelled. */
matgen_reply *link_ask(Link *link, const Call *call, Str request);

static inline bool link_is_cancelled(Link *link, const Call *call)
{
    return atomic_load(&link->cancels) != call->cancels;
}

#endif
