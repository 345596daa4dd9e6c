/* The library's link to its server, for systems where matgen itself cannot be built. The program is
 * both a host and, started again by the library, a server that does what a material's name says. */
#include "api/libmatgen.h"
#include "api/message.h"
#include "base/fs.h"

#include <stdio.h>

#define CHECK(condition) check(condition, __LINE__, #condition)

enum { LARGE = 3 << 20 };

static void check(bool holds, int line, const char *text)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, text);
    exit(1);
}

static void send_message(int channel, Message message)
{
    CHECK(message_finish(&message) && fs_give(channel, (Str){message.bytes, message.size}));
    free(message.bytes);
}

/* Its pack is the last buffer, and its JSON the project's path. */
static void answer(int channel, Fields fields)
{
    enum { TEXTS = 3, NUMBERS = 2, COUNTS = 12 };
    uint64_t kind = fields_number(&fields);
    const char *path = fields_text(&fields);
    for (int i = 0; i < TEXTS; i++)
        fields_text(&fields);
    for (int i = 0; i < NUMBERS; i++)
        fields_number(&fields);
    Str buffer = {0};
    for (uint64_t count = 2 * fields_number(&fields); count; count--)
        buffer = fields_bytes(&fields);
    const char *order = kind == REQUEST_VARIANT ? fields_text(&fields) : NULL;
    fputs("unseen", stdout);
    fputs("unseen", stderr);
    fflush(NULL);
    if (text_equal(order, "exhaust"))
        _Exit(MATGEN_STATUS_ENVIRONMENT);
    if (text_equal(order, "crash"))
        __builtin_trap();
    for (int i = 0; kind == REQUEST_BUILD && i < 600; i++) {
        send_message(channel, message_start(ANSWER_PROGRESS));
        os_sleep(0.1);
    }
    os_sleep(0.05); /* longer than the library waits at a time */
    Message reply = message_start(ANSWER_REPLY);
    for (int i = 0; i < COUNTS; i++)
        message_put_number(&reply, 0);
    message_put_bytes(&reply, buffer);
    message_put_text(&reply, path);
    send_message(channel, reply);
}

static void serve(int channel, void *arena)
{
    for (uint64_t size; fs_take(channel, &size, sizeof size); arena_reset(arena)) {
        char *request = arena_alloc(arena, size);
        CHECK(fs_take(channel, request, size));
        answer(channel, (Fields){request, size});
    }
}

static void cancel(void *project, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    CHECK(matgen_project_list(project, NULL) == MATGEN_STATUS_BAD_USAGE);
    matgen_project_cancel(project);
}

static matgen_status order(matgen_project *project, const char *what, matgen_reply **reply)
{
    matgen_variant_options options = {sizeof options, .material = what};
    return matgen_project_variant(project, &options, reply);
}

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    os_child_serve_if_asked(argc, argv, SERVER_ROLE, serve, arena);
    matgen_project *project;
    matgen_reply *reply;
    matgen_project_options options = {sizeof options, .path = "my gäme", .program = "absent"};
    CHECK(matgen_project_open(&options, &project, &reply) == MATGEN_STATUS_ENVIRONMENT);
    CHECK(strstr(matgen_reply_diagnostic(reply, 0)->message, "No such file") != NULL);
    matgen_reply_free(reply);
    options.program = NULL;
    CHECK(matgen_project_open(&options, &project, NULL) == MATGEN_STATUS_DONE);
    char *text = arena_alloc(arena, LARGE);
    for (int i = 0; i < LARGE; i++)
        text[i] = (char)(i % 251);
    CHECK(matgen_project_set_buffer(project, "a", text, LARGE) == MATGEN_STATUS_DONE);
    CHECK(order(project, "exhaust", NULL) == MATGEN_STATUS_NO_MEMORY);
    CHECK(order(project, "crash", NULL) == MATGEN_STATUS_CRASHED);
    matgen_build_options build = {sizeof build, .progress = cancel, .user = project};
    CHECK(matgen_project_build(project, &build, NULL) == MATGEN_STATUS_CANCELLED);
    CHECK(order(project, "echo", &reply) == MATGEN_STATUS_DONE);
    matgen_project_close(project);
    Str pack;
    pack.ptr = matgen_reply_pack(reply, &pack.len);
    CHECK(str_equal(pack, (Str){text, LARGE}));
    puts(matgen_reply_material_json(reply));
    matgen_reply_free(reply);
    arena_destroy(arena);
    return 0;
}
