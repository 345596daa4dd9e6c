#include "api/client_link.h"

static const double CANCEL_POLL = 0.02;
/* How long a server may take to save its work, once it is told to stop. */
static const double PATIENCE = 2;

typedef enum { GOT, LOST, CANCELLED, NO_MEMORY } Receipt;

bool link_find_program(Link *link, const char *given)
{
    link->program = given ? os_host_full_path(given) : os_host_program();
    return link->program != NULL;
}

static int stop(Link *link)
{
    int status = link->server ? os_server_stop(link->server, PATIENCE) : 0;
    link->server = NULL;
    return status;
}

void link_close(Link *link)
{
    stop(link);
    free(link->program);
}

static Receipt receive(Link *link, const Call *call, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (link_is_cancelled(link, call))
            return CANCELLED;
        int64_t got =
            os_server_receive(link->server, (char *)bytes + done, size - done, CANCEL_POLL);
        if (got < 0)
            return LOST;
        done += (size_t)got;
    }
    return GOT;
}

static Receipt await_reply(Link *link, const Call *call, matgen_reply **reply)
{
    for (;;) {
        uint64_t size;
        Receipt receipt = receive(link, call, &size, sizeof size);
        if (receipt != GOT)
            return receipt;
        char *message = malloc(size);
        receipt = message ? receive(link, call, message, size) : NO_MEMORY;
        Fields fields = {message, receipt == GOT ? size : 0};
        if (fields_number(&fields) == ANSWER_REPLY)
            return (*reply = reply_parse(message, fields)) ? GOT : NO_MEMORY;
        uint64_t done = fields_number(&fields), total = fields_number(&fields);
        free(message);
        if (receipt != GOT)
            return receipt;
        if (call->progress)
            call->progress(call->user, done, total);
    }
}

/* The server gives every other status in a reply, and ends by itself only for these. */
static matgen_reply *explain_end(const Link *link, int status)
{
    if (status == MATGEN_STATUS_ENVIRONMENT)
        return NULL;
    if (status > 0)
        return reply_failure(MATGEN_STATUS_ENVIRONMENT, "worker",
                             "'%s' ended with status %d; it must be the matgen that came with this "
                             "library",
                             link->program, status);
    return reply_failure(MATGEN_STATUS_CRASHED, "worker", "'%s' died twice on this request",
                         link->program);
}

matgen_reply *link_ask(Link *link, const Call *call, Str request)
{
    int status = 0;
    /* Twice, since something outside may have ended the first server. */
    for (int attempt = 0; attempt < 2 && !link_is_cancelled(link, call); attempt++) {
        const char *error = NULL;
        if (!link->server && !(link->server = os_server_start(link->program, SERVER_ROLE, &error)))
            return error ? reply_failure(MATGEN_STATUS_ENVIRONMENT, "worker",
                                         "cannot start '%s': %s", link->program, error)
                         : NULL;
        matgen_reply *reply = NULL;
        Receipt receipt =
            os_server_send(link->server, request) ? await_reply(link, call, &reply) : LOST;
        if (receipt == GOT)
            return reply;
        status = stop(link);
        if (receipt != LOST)
            return NULL;
    }
    return link_is_cancelled(link, call) ? NULL : explain_end(link, status);
}
