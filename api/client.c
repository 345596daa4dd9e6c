/* The projects of libmatgen.h. The client files and base/os/'s host files are all of the shared
 * library. They run in the host, so they use no arena, and check every allocation. */
#include "api/client_link.h"
#include "base/version.h"

#include <pthread.h>

typedef struct Buffer {
    struct Buffer *next;
    Str path, text; /* in `bytes` */
    char bytes[];
} Buffer;

struct matgen_project {
    Message opening;      /* the fields that every request starts with */
    pthread_mutex_t turn; /* held for a request; it guards `link` */
    Link link;
    pthread_mutex_t editing; /* guards `buffers` */
    Buffer *buffers;         /* the latest is last, and wins if two paths lead to one file */
};

const char *matgen_version(void)
{
    return MATGEN_VERSION;
}

const char *matgen_status_text(matgen_status status)
{
    static const char *const TEXTS[] = {
        "done",      "bad input",     "bad usage",     "over budget", "the environment failed",
        "cancelled", "out of memory", "matgen crashed"};
    return (size_t)status < COUNT_OF(TEXTS) ? TEXTS[status] : "unknown status";
}

/* Hands `made` over, or frees it. Without one the status is `otherwise`. */
static matgen_status deliver(matgen_reply *made, matgen_status otherwise, matgen_reply **reply)
{
    matgen_status status = made ? made->status : otherwise;
    if (reply)
        *reply = made;
    else
        matgen_reply_free(made);
    return status;
}

static matgen_status refuse(const char *why, matgen_reply **reply)
{
    return deliver(reply_failure(MATGEN_STATUS_BAD_USAGE, "usage", "%s", why),
                   MATGEN_STATUS_NO_MEMORY, reply);
}

/* Copies into zeroed `known` what the caller's struct has of it. Gives NULL, or what is wrong. */
static const char *read_options(void *known, size_t known_size, const void *given)
{
    if (!given)
        return NULL;
    size_t size = *(const size_t *)given;
    if (!size || size % sizeof(size_t))
        return "set 'struct_size' to the size of the options";
    for (size_t i = known_size; i < size; i++)
        if (((const char *)given)[i])
            return "an option is set that this release of libmatgen does not have";
    memcpy(known, given, size < known_size ? size : known_size);
    return NULL;
}

static Message start_request(matgen_project *project, RequestKind kind)
{
    Message request = message_start(kind);
    message_add(&request, project->opening.bytes, project->opening.size, project->opening.size);
    pthread_mutex_lock(&project->editing);
    size_t count = 0;
    for (const Buffer *buffer = project->buffers; buffer; buffer = buffer->next)
        count++;
    message_put_number(&request, count);
    for (const Buffer *buffer = project->buffers; buffer; buffer = buffer->next) {
        message_put_bytes(&request, buffer->path);
        message_put_bytes(&request, buffer->text);
    }
    pthread_mutex_unlock(&project->editing);
    return request;
}

/* Frees `own`, which has the fields of this kind of request. */
static matgen_status ask(matgen_project *project, RequestKind kind, Message own, Call call,
                         matgen_reply **reply)
{
    call.cancels = project ? atomic_load(&project->link.cancels) : 0;
    if (!project || pthread_mutex_lock(&project->turn) != 0) {
        free(own.bytes);
        return refuse(project ? "a progress function cannot make a request on its own project"
                              : "the project is NULL",
                      reply);
    }
    Message request = start_request(project, kind);
    message_add(&request, own.bytes, own.size, own.size);
    matgen_reply *made = !own.failed && message_finish(&request)
                             ? link_ask(&project->link, &call, (Str){request.bytes, request.size})
                             : NULL;
    bool cancelled = link_is_cancelled(&project->link, &call);
    pthread_mutex_unlock(&project->turn);
    free(request.bytes);
    free(own.bytes);
    return deliver(made, cancelled ? MATGEN_STATUS_CANCELLED : MATGEN_STATUS_NO_MEMORY, reply);
}

/* NULL when memory ran out. */
static matgen_project *project_create(const matgen_project_options *options)
{
    matgen_project *project = calloc(1, sizeof *project);
    if (!project)
        return NULL;
    pthread_mutexattr_t checked;
    pthread_mutexattr_init(&checked);
    pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&project->turn, &checked);
    pthread_mutexattr_destroy(&checked);
    pthread_mutex_init(&project->editing, NULL);

    char *path = os_host_full_path(options->path && *options->path ? options->path : ".");
    const char *texts[] = {path, options->profile, options->settings, options->cache};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        message_put_text(&project->opening, texts[i]);
    message_put_number(&project->opening, options->no_cache != 0);
    message_put_number(&project->opening, (uint64_t)options->jobs);
    bool whole =
        path && !project->opening.failed && link_find_program(&project->link, options->program);
    free(path);
    if (whole)
        return project;
    matgen_project_close(project);
    return NULL;
}

matgen_status matgen_project_open(const matgen_project_options *options, matgen_project **project,
                                  matgen_reply **reply)
{
    if (!project)
        return refuse("there is nowhere to put the project", reply);
    *project = NULL;
    matgen_project_options known = {0};
    const char *wrong = read_options(&known, sizeof known, options);
    if (wrong)
        return refuse(wrong, reply);
    matgen_project *made = project_create(&known);
    matgen_status status = made ? ask(made, REQUEST_OPEN, (Message){0}, (Call){0}, reply)
                                : deliver(NULL, MATGEN_STATUS_NO_MEMORY, reply);
    if (status == MATGEN_STATUS_DONE)
        *project = made;
    else
        matgen_project_close(made);
    return status;
}

void matgen_project_close(matgen_project *project)
{
    if (!project)
        return;
    link_close(&project->link);
    matgen_project_drop_buffer(project, NULL);
    pthread_mutex_destroy(&project->turn);
    pthread_mutex_destroy(&project->editing);
    free(project->opening.bytes);
    free(project);
}

/* Removes the buffers of `path`, or all, and adds `fresh` unless it is NULL. */
static void replace_buffer(matgen_project *project, const char *path, Buffer *fresh)
{
    pthread_mutex_lock(&project->editing);
    Buffer **link = &project->buffers;
    while (*link) {
        Buffer *buffer = *link;
        if (path && !str_is(buffer->path, path)) {
            link = &buffer->next;
            continue;
        }
        *link = buffer->next;
        free(buffer);
    }
    *link = fresh;
    pthread_mutex_unlock(&project->editing);
}

matgen_status matgen_project_set_buffer(matgen_project *project, const char *path, const char *text,
                                        size_t size)
{
    if (!project || !path || !*path || (size && !text))
        return MATGEN_STATUS_BAD_USAGE;
    size_t length = strlen(path);
    Buffer *buffer = size < SIZE_MAX / 4 ? malloc(sizeof *buffer + length + 1 + size) : NULL;
    if (!buffer)
        return MATGEN_STATUS_NO_MEMORY;
    buffer->next = NULL;
    buffer->path = (Str){memcpy(buffer->bytes, path, length + 1), length};
    buffer->text = (Str){memcpy(buffer->bytes + length + 1, text ? text : "", size), size};
    replace_buffer(project, path, buffer);
    return MATGEN_STATUS_DONE;
}

void matgen_project_drop_buffer(matgen_project *project, const char *path)
{
    if (project)
        replace_buffer(project, path, NULL);
}

matgen_status matgen_project_list(matgen_project *project, matgen_reply **reply)
{
    return ask(project, REQUEST_LIST, (Message){0}, (Call){0}, reply);
}

matgen_status matgen_project_build(matgen_project *project, const matgen_build_options *options,
                                   matgen_reply **reply)
{
    matgen_build_options known = {0};
    const char *wrong = read_options(&known, sizeof known, options);
    if (wrong)
        return refuse(wrong, reply);
    Message own = {0};
    message_put_number(&own, known.check_only != 0);
    return ask(project, REQUEST_BUILD, own, (Call){.progress = known.progress, .user = known.user},
               reply);
}

matgen_status matgen_project_variant(matgen_project *project, const matgen_variant_options *options,
                                     matgen_reply **reply)
{
    matgen_variant_options known = {0};
    const char *wrong = read_options(&known, sizeof known, options);
    if (wrong || !known.material)
        return refuse(wrong ? wrong : "a variant needs a material", reply);
    Message own = {0};
    const char *texts[] = {known.material, known.pass, known.keywords, known.target};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        message_put_text(&own, texts[i]);
    return ask(project, REQUEST_VARIANT, own, (Call){0}, reply);
}

matgen_status matgen_project_changed(matgen_project *project, const matgen_reply *since,
                                     int *changed)
{
    if (!changed)
        return MATGEN_STATUS_BAD_USAGE;
    Message own = {0};
    message_put_bytes(&own, since ? since->inputs : (Str){0});
    matgen_reply *reply;
    matgen_status status = ask(project, REQUEST_CHANGED, own, (Call){0}, &reply);
    *changed = reply && reply->changed;
    matgen_reply_free(reply);
    return status;
}

void matgen_project_cancel(matgen_project *project)
{
    if (project)
        atomic_fetch_add(&project->link.cancels, 1);
}
