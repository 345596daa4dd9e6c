#include "api/server.h"

#include "api/inputs.h"
#include "api/variant.h"
#include "base/fs.h"
#include "base/path.h"
#include "schema/yaml.h"

static const double PROGRESS_INTERVAL = 0.02;

typedef struct {
    int channel;
    Workers
        *workers; /* they serve every request: setting the compiler up costs more than an edit */
    Map files;    /* for variant_answer */
    BuildProgress progress, told;
    double told_at;
} Server;

static void tell_progress(Server *server)
{
    if (server->progress.done != server->told.done || server->progress.total != server->told.total)
        answer_send_progress(server->channel, &server->progress);
    server->told = server->progress;
    server->told_at = os_seconds();
}

static void note_progress(void *context, const BuildProgress *progress)
{
    Server *server = context;
    server->progress = *progress;
    if (os_seconds() - server->told_at > PROGRESS_INTERVAL)
        tell_progress(server);
}

static void enter_project(Session *session, const char *path)
{
    FsKind kind = fs_info(path).kind;
    bool is_file = kind == FS_FILE && !material_is_file(path) &&
                   (text_ends_with(path, ".yaml") || text_ends_with(path, ".yml"));
    if (is_file)
        VEC_PUSH(session->arena, session->selection.paths, path_name(path));
    if (!is_file && kind != FS_FOLDER)
        diag_error(session->diags, (Pos){0}, ID_READ, "there is no folder or project file '%s'",
                   path);
    else if (!os_enter_folder(is_file ? path_folder(session->arena, path) : path))
        diag_error(session->diags, (Pos){0}, ID_READ, "cannot open '%s': %s", path,
                   os_fault_text());
}

static const Node *read_settings(const Session *session, Str text)
{
    Arena *arena = session->arena;
    Reader reader = {arena, session->diags, NULL};
    const Node *settings =
        str_trim(text).len
            ? yaml_read(arena, reader.diags, source_from_text(arena, SETTINGS_PATH, text), (Pos){0})
            : NULL;
    return project_check_settings(&reader, settings) ? settings
                                                     : node_create(arena, NODE_MAP, (Pos){0});
}

static Session read_session(Server *server, Arena *arena, Fields *fields)
{
    Session session = {.arena = arena, .diags = diags_create(arena, NULL)};
    enter_project(&session, path_join(arena, ".", fields_text(fields)));
    session.selection.profile = fields_text(fields);
    session.selection.flags = read_settings(&session, fields_bytes(fields));
    session.cache.folder = fields_text(fields);
    session.cache.disabled = fields_number(fields);
    uint64_t jobs = fields_number(fields);
    if (jobs > MAX_JOBS)
        diag_fail(session.diags, EXIT_BAD_USAGE, (Pos){0}, ID_USAGE, "'jobs' is from 0 to %d",
                  MAX_JOBS);
    session.options.jobs = jobs && jobs <= MAX_JOBS ? (int)jobs : os_core_count();
    if (!server->workers)
        server->workers = tasks_create_workers(session.options.jobs);
    session.options.workers = server->workers;
    session.selection.sources = sources_create(arena);
    for (uint64_t count = fields_number(fields); count; count--) {
        const char *path = fields_text(fields);
        sources_add_buffer(session.selection.sources, path, fields_bytes(fields));
    }
    return session;
}

static void answer_request(Server *server, RequestKind kind, Session *session, Fields *fields,
                           Answer *answer)
{
    if (kind == REQUEST_LIST || kind == REQUEST_BUILD)
        *answer = (Answer){.read = session->selection.sources, .searched = true};
    if (kind == REQUEST_LIST) {
        answer->listed = workspace_open(session->arena, session->diags, &session->selection);
    } else if (kind == REQUEST_BUILD) {
        session->options.check_only = fields_number(fields);
        session->options.progress = note_progress;
        session->options.context = server;
        server->progress = server->told = (BuildProgress){0};
        answer->has_stats = session_build(session, &answer->stats) != NULL;
        tell_progress(server);
    } else if (kind == REQUEST_VARIANT) {
        VariantRequest request = {.material = fields_text(fields)};
        request.pass = fields_text(fields);
        request.keywords = fields_text(fields);
        request.target = fields_text(fields);
        variant_answer(session, &request, &server->files, answer);
    } else if (kind == REQUEST_CHANGED) {
        answer->changed = inputs_changed(session->arena, fields_bytes(fields), &session->selection);
    }
}

static bool serve_request(Server *server, Arena *arena)
{
    uint64_t size;
    if (!fs_take(server->channel, &size, sizeof size))
        return false;
    char *request = arena_alloc(arena, size);
    if (!fs_take(server->channel, request, size))
        return false;
    Fields fields = {request, size};
    RequestKind kind = (RequestKind)fields_number(&fields);
    Session session = read_session(server, arena, &fields);
    Answer answer = {0};
    if (!session.diags->errors)
        answer_request(server, kind, &session, &fields, &answer);
    /* What an interrupt cut short is no answer. */
    return !os_interrupted() && answer_send(server->channel, &answer, session.diags);
}

static void serve(int channel, void *context)
{
    (void)context;
    os_catch_interrupts();
    Server server = {.channel = channel, .files = {.arena = arena_create()}};
    Arena *arena = arena_create();
    while (!os_interrupted() && serve_request(&server, arena))
        arena_reset(arena);
    if (server.workers)
        workers_destroy(server.workers);
    arena_destroy(arena);
    arena_destroy(server.files.arena);
}

void server_serve_if_asked(int argc, char **argv)
{
    os_child_serve_if_asked(argc, argv, SERVER_ROLE, serve, NULL);
}
