/* A host of the installed library. Usage: host SCENARIO FOLDER [FOLDER]
 * It includes both public headers, so that a clash between them fails the build. */
#include <dirent.h>
#include <errno.h>
#include <libmatgen.h>
#include <matgen_pack.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CHECK(condition) check(condition, __LINE__, #condition)

static void check(bool holds, int line, const char *text)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, text);
    _exit(1);
}

/* The C library's allocator, with a count of the blocks and one allocation that fails. */
static atomic_long live_blocks, until_failure;

#ifndef __SANITIZE_ADDRESS__
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*) */
void *__libc_malloc(size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_calloc(size_t count, size_t size);
void __libc_free(void *memory);

static bool fails(void)
{
    if (!until_failure || --until_failure)
        return false;
    errno = ENOMEM;
    return true;
}

void *realloc(void *memory, size_t size)
{
    void *given = fails() ? NULL : __libc_realloc(memory, size);
    live_blocks += given && !memory;
    return given;
}

void *calloc(size_t count, size_t size)
{
    void *given = fails() ? NULL : __libc_calloc(count, size);
    live_blocks += given != NULL;
    return given;
}

void *malloc(size_t size)
{
    void *given = fails() ? NULL : __libc_malloc(size);
    live_blocks += given != NULL;
    return given;
}

void free(void *memory)
{
    live_blocks -= memory != NULL;
    __libc_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*) */
#endif

static const matgen_variant_options WANTED = {
    .struct_size = sizeof WANTED, .material = "a", .keywords = "SHADOWS_DEPTH"};

static matgen_status open_project(const char *folder, matgen_project **project)
{
    matgen_project_options options = {
        .struct_size = sizeof options, .path = folder, .settings = "targets: glsl", .jobs = 1};
    return matgen_project_open(&options, project, NULL);
}

/* `constant` is a part of the shader, and `gain` only of the reflection. */
static matgen_status edit(matgen_project *project, const char *constant, int gain)
{
    char text[512];
    int size = snprintf(text, sizeof text,
                        "language: glsl\nlighting: Unlit\npasses: [shadow_caster]\n"
                        "keywords: [noinstancing, addshadow]\n"
                        "properties: {_Gain: {type: int, default: %d}}\ncode: |\n"
                        "  struct Input { vec3 worldPos; };\n"
                        "  void surf(Input IN, inout SurfaceOutput o) {\n"
                        "      if (IN.worldPos.x > %s) discard;\n  }\n",
                        gain, constant);
    return matgen_project_set_buffer(project, "a.mat.yaml", text, (size_t)size);
}

static void check_variant(const matgen_reply *reply, const char *constant, int gain)
{
    size_t size;
    const void *bytes = matgen_reply_pack(reply, &size);
    matgen_pack pack;
    matgen_material material;
    matgen_instance defaults;
    matgen_block block;
    int32_t values[4] = {0};
    CHECK(strstr(matgen_reply_shader(reply, 1)->code, constant) != NULL);
    CHECK(matgen_pack_open(&pack, bytes, size) == MATGEN_OK);
    CHECK(matgen_find_material(&pack, "a", &material) == MATGEN_OK);
    CHECK(matgen_block_at(&material, 0, &block) && matgen_instance_at(&material, 0, &defaults));
    CHECK(matgen_instance_block(&defaults, &block, values, sizeof values) == MATGEN_OK);
    CHECK(values[0] == gain);
}

typedef struct {
    const char *folder;
    int first, count;
    pthread_barrier_t *rest;
} Editor;

/* Of ten edits one changes the shader, one is a mistake, and the others change a default. */
static void *make_edits(void *context)
{
    const Editor *editor = context;
    matgen_project *project;
    CHECK(open_project(editor->folder, &project) == MATGEN_STATUS_DONE);
    for (int done = 1, i = editor->first; done <= editor->count; done++, i++) {
        char constant[32];
        bool bad = i % 10 == 5;
        matgen_reply *reply;
        snprintf(constant, sizeof constant, bad ? "unknown%d" : "%d.5", i / 10);
        CHECK(edit(project, constant, i) == MATGEN_STATUS_DONE);
        CHECK(matgen_project_variant(project, &WANTED, &reply) ==
              (bad ? MATGEN_STATUS_BAD_INPUT : MATGEN_STATUS_DONE));
        if (bad)
            CHECK(strstr(matgen_reply_diagnostic(reply, 0)->message, constant) != NULL);
        else
            check_variant(reply, constant, i);
        matgen_reply_free(reply);
        if (done == editor->count / 5 || done == editor->count) {
            pthread_barrier_wait(editor->rest);
            pthread_barrier_wait(editor->rest);
        }
    }
    matgen_project_close(project);
    return NULL;
}

/* Twice it rests, prints its number of blocks, and waits for a line. */
static void edit_two_projects(char **folders, int edits)
{
    pthread_barrier_t rest;
    pthread_barrier_init(&rest, NULL, 3);
    Editor editors[] = {{folders[0], 1000, edits / 2, &rest}, {folders[1], 9000, edits / 2, &rest}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        CHECK(pthread_create(&threads[i], NULL, make_edits, &editors[i]) == 0);
    for (int i = 0; i < 2; i++) {
        char line[32];
        pthread_barrier_wait(&rest);
        CHECK(write(1, line, (size_t)snprintf(line, sizeof line, "%ld\n", live_blocks)) > 0);
        CHECK(read(0, line, 1) == 1);
        pthread_barrier_wait(&rest);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static matgen_status use_everything(const char *folder)
{
    matgen_project *project;
    matgen_reply *reply = NULL;
    int changed = 0;
    matgen_status status = open_project(folder, &project);
    status = status ? status : edit(project, "7.5", 3);
    status = status ? status : matgen_project_variant(project, &WANTED, &reply);
    if (status == MATGEN_STATUS_NO_MEMORY && project) {
        CHECK(!reply && edit(project, "7.5", 3) == MATGEN_STATUS_DONE);
        CHECK(matgen_project_variant(project, &WANTED, &reply) == MATGEN_STATUS_DONE);
    }
    status = status ? status : matgen_project_changed(project, reply, &changed);
    status = status ? status : matgen_project_build(project, NULL, NULL);
    if (reply)
        check_variant(reply, "7.5", 3);
    CHECK(!changed);
    matgen_reply_free(reply);
    matgen_project_close(project);
    return status;
}

static int count_open_files(void)
{
    int count = 0;
    DIR *files = opendir("/proc/self/fd");
    while (files && readdir(files))
        count++;
    CHECK(files && closedir(files) == 0);
    return count;
}

/* Prints how many allocations there were to fail. */
static void fail_each_allocation(const char *folder)
{
    CHECK(use_everything(folder) == MATGEN_STATUS_DONE);
    long blocks = live_blocks, failed = 0;
    int files = count_open_files();
    for (bool more = true; more; failed += more) {
        until_failure = failed + 1;
        matgen_status status = use_everything(folder);
        more = until_failure == 0;
        until_failure = 0;
        CHECK(status == (more ? MATGEN_STATUS_NO_MEMORY : MATGEN_STATUS_DONE));
        CHECK(live_blocks == blocks && count_open_files() == files);
    }
    printf("%ld\n", failed);
}

static void forbidden(void)
{
    CHECK(!"the library forked");
}

static void on_signal(int number)
{
    CHECK(number == SIGALRM);
}

static void cancel(void *project, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    CHECK(matgen_project_list(project, NULL) == MATGEN_STATUS_BAD_USAGE);
    matgen_project_cancel(project);
}

static void (*handler_for(int number))(int)
{
    return number == SIGCHLD ? SIG_IGN : number % 2 || number == SIGALRM ? on_signal : SIG_DFL;
}

/* As hosts do: it has handlers, a blocked signal, a timer, no zombies, and a pipe that it closes.
 */
static void stay_undisturbed(const char *folder)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    for (int number = 1; number < SIGSYS; number++)
        sigaction(number, &(struct sigaction){.sa_handler = handler_for(number)}, NULL);
    pthread_atfork(forbidden, NULL, NULL);
    ualarm(2000, 2000);
    char *before = getcwd(NULL, 0);
    int files = count_open_files(), ends[2];
    CHECK(pipe(ends) == 0);

    matgen_project *project;
    CHECK(open_project(folder, &project) == MATGEN_STATUS_DONE);
    close(ends[1]);
    CHECK(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 0) == 1);
    close(ends[0]);
    CHECK(edit(project, "unknown", 1) == MATGEN_STATUS_DONE);
    CHECK(matgen_project_build(project, NULL, NULL) == MATGEN_STATUS_BAD_INPUT);
    CHECK(edit(project, "1.5", 1) == MATGEN_STATUS_DONE);
    matgen_build_options options = {sizeof options, .progress = cancel, .user = project};
    CHECK(matgen_project_build(project, &options, NULL) == MATGEN_STATUS_CANCELLED);
    CHECK(matgen_project_build(project, NULL, NULL) == MATGEN_STATUS_DONE);
    matgen_project_close(project);

    ualarm(0, 0);
    char *after = getcwd(NULL, 0);
    CHECK(strcmp(before, after) == 0 && count_open_files() == files);
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    for (int number = 1; number < SIGSYS; number++) {
        struct sigaction now;
        sigaction(number, NULL, &now);
        CHECK(now.sa_handler == handler_for(number) || number == SIGKILL || number == SIGSTOP);
        CHECK(sigismember(&blocked, number) == (number == SIGTERM));
    }
    free(before);
    free(after);
    puts("alive");
}

int main(int argc, char **argv)
{
    CHECK(argc > 2);
    if (!strcmp(argv[1], "undisturbed"))
        stay_undisturbed(argv[2]);
    else if (!strcmp(argv[1], "no-memory"))
        fail_each_allocation(argv[2]);
    else
        edit_two_projects(argv + 2, (int)strtol(argv[1], NULL, 10));
    return 0;
}
