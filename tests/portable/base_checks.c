/* base/ behaves alike on every system. It needs no test library, so that it also runs under Wine.
 *   base_checks NAME     runs one check, in the working folder
 * It is also the workers and the tools that it starts. */
#include "base/fs.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "base/workers.h"

#include <signal.h>
#include <stdlib.h>
#ifdef _WIN32
#include "base/os/windows.h"
#endif

#define CHECK(condition) check(condition, #condition, __LINE__)
#define CHECK_TEXT(actual, expected) check(text_equal(actual, expected), actual, __LINE__)

static void check(bool holds, const char *what, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, what ? what : "NULL");
    exit(1);
}

static const char *read_text(Arena *arena, const char *path)
{
    Str text;
    return fs_read(arena, path, SIZE_MAX, &text) ? NULL : text.ptr;
}

static void await_file(const char *path)
{
    for (double end = os_seconds() + 60; fs_info(path).kind == FS_ABSENT; os_sleep(0.01))
        CHECK(os_seconds() < end);
}

static void paths_join_and_split(Arena *arena)
{
    CHECK_TEXT(path_join(arena, "a//b/.", "./c/"), "a/b/c");
    CHECK_TEXT(path_join(arena, "/", "a"), "/a");
    CHECK_TEXT(path_join(arena, "a", "/b"), "/b");
    CHECK_TEXT(path_folder(arena, "/a"), "/");
    CHECK_TEXT(path_folder(arena, "/"), "/");
    CHECK_TEXT(path_within("/", "/a"), "a");
    CHECK(!path_within("a", "ab/c"));
    CHECK_TEXT(path_join(arena, "a", "b\\c"), OS_WINDOWS ? "a/b/c" : "a/b\\c");
    CHECK_TEXT(path_join(arena, "a", "C:\\b"), OS_WINDOWS ? "C:/b" : "a/C:\\b");
    if (!OS_WINDOWS)
        return;
    CHECK_TEXT(path_join(arena, "\\\\host\\share", "a"), "//host/share/a");
    CHECK_TEXT(path_join(arena, "C:\\", "a"), "C:/a");
    CHECK_TEXT(path_folder(arena, "C:/a"), "C:/");
    CHECK_TEXT(path_folder(arena, "//host/share/a"), "//host/share/");
    CHECK_TEXT(path_name("C:a\\b.txt"), "b.txt");
    CHECK_TEXT(path_within("c:\\Game", "C:/game/Rock"), "Rock");
}

static void long_and_unicode_paths_work(Arena *arena)
{
    const char *folder = "\xE7\x9F\xB3 \xF0\x9F\xAA\xA8";
    for (int i = 0; i < 8; i++)
        folder = text_format(arena, "%s/%060d", folder, i);
    const char *file = path_join(arena, folder, "cr\xC3\xA8me.txt");
    CHECK(!fs_make_folders(folder) && !fs_update(file, str_from("a\r\nb\n\x1A"), NULL));
    CHECK_TEXT(read_text(arena, file), "a\r\nb\n\x1A");
    FsTree tree = fs_walk(arena, ".", NULL, NULL);
    CHECK(tree.files.count == 1 && !tree.obstacles.count);
    CHECK_TEXT(tree.files.items[0], file);
    CHECK_TEXT(path_within(fs_real_path(arena, "."), fs_real_path(arena, file)), file);
    CHECK_TEXT(fs_read(arena, "absent", 1, &(Str){0}), "No such file or directory");
    CHECK_TEXT(fs_read(arena, folder, 1, &(Str){0}), "not a regular file");
    fs_remove_tree(tree.folders.items[1]);
    CHECK(!fs_list(arena, ".").count);
}

static void an_open_file_is_replaced(Arena *arena)
{
    fs_write("pack", str_from("old"));
    int held = os_open("pack", OS_READ);
    char old[4] = "";
    CHECK(!fs_update("pack", str_from("new"), NULL) && fs_take(held, old, 3) && os_close(held));
    CHECK_TEXT(old, "old");
    CHECK_TEXT(read_text(arena, "pack"), "new");
    CHECK(fs_list(arena, ".").count == 1);
}

static Subprocess start(Arena *arena, const char *path, Names arguments, double time_limit)
{
    Launch launch = {path ? path : os_own_path(arena), arguments, fs_real_path(arena, "."), ".",
                     time_limit};
    launch.log = path_join(arena, launch.log, "log");
    return subprocess_start(arena, &launch);
}

static Subprocess start_tool(Arena *arena, const char *job, double time_limit)
{
    return start(arena, NULL, names_split(arena, text_format(arena, "self --tool %s", job), " "),
                 time_limit);
}

/* On Windows an engine's fopen, like a scanner, forbids replacing the file. */
static void a_file_held_for_a_moment_is_replaced(Arena *arena)
{
    fs_write("pack", str_from("old"));
    Subprocess holder = start_tool(arena, "hold", 60);
    await_file("ready");
    CHECK(!fs_update("pack", str_from("new"), NULL));
    CHECK_TEXT(read_text(arena, "pack"), "new");
    subprocess_wait(arena, &holder, 1);
    FILE *held = fopen("pack", "rb");
    const char *error = fs_update("pack", str_from("newer"), NULL);
    CHECK(held && fclose(held) == 0);
    CHECK(OS_WINDOWS ? text_equal(error, "another program holds it open") : !error);
    CHECK_TEXT(read_text(arena, "pack"), OS_WINDOWS ? "new" : "newer");
}

static void locks_exclude_and_end_with_their_process(Arena *arena)
{
    bool taken;
    int first = fs_lock_file("lock", FS_LOCK_SHARED_NOW, &taken),
        second = fs_lock_file("lock", FS_LOCK_SHARED_NOW, &taken);
    CHECK(first >= 0 && second >= 0 && fs_lock_file("lock", FS_LOCK_ALONE_NOW, &taken) < 0 &&
          taken);
    fs_unlock(first);
    fs_unlock(second);
    fs_make_folders("out");
    Subprocess holder = start_tool(arena, "lock", 60);
    await_file("ready");
    CHECK(fs_lock_file("out", FS_LOCK_ALONE_NOW, &taken) < 0 && taken);
    os_process_check(arena, holder.system, true);
    int lock = fs_lock_file("out", FS_LOCK_ALONE, &taken);
    CHECK(lock >= 0);
    fs_unlock(lock);
    CHECK(!fs_list(arena, "out").count);
}

static void arguments_stay_text(Arena *arena)
{
    Names words = names_split(
        arena,
        "self|--tool|echo|a b|\"|a\\|a b\\|\\\"|a\\\\\"b|%PATH%|$HOME|& echo x|*|\xE7\x9F\xB3|\t",
        "|");
    VEC_PUSH(arena, words, "");
    Subprocess tool = start(arena, NULL, words, 60);
    subprocess_wait(arena, &tool, 1);
    CHECK_TEXT(tool.failure, "ended with status 7");
    CHECK_TEXT(read_text(arena, "log"),
               names_join(arena, &(Names){words.items + 3, words.count - 3, 0}, "|"));
    if (!OS_WINDOWS)
        return;
    fs_write("my tool.cmd", str_from(text_format(arena, "@\"%s\" --tool echo %%*\r\n",
                                                 os_native_path(arena, os_own_path(arena)))));
    const char *batch = subprocess_find(arena, ".\\my tool", ".");
    tool = start(arena, batch, names_split(arena, "self|a&b>c|(x y)", "|"), 60);
    subprocess_wait(arena, &tool, 1);
    CHECK_TEXT(read_text(arena, "log"), "a&b>c|(x y)");
    CHECK(strstr(start(arena, batch, names_split(arena, "self %PATH%", " "), 60).failure,
                 "a batch file cannot"));
}

/* The grandchild holds a lock, which is free once it has ended. */
static void a_late_tool_ends_with_its_children(Arena *arena)
{
    fs_make_folders("out");
    Subprocess tool = start_tool(arena, "parent", 0.01);
    await_file("ready");
    subprocess_wait(arena, &tool, 1);
    CHECK_TEXT(tool.failure, "passed 'time_limit'");
    double start = os_seconds();
    fs_unlock(fs_lock_file("out", FS_LOCK_ALONE, NULL));
    CHECK(os_seconds() - start < 50);
}

static void work(void **state, Str request, Buf *reply)
{
    (void)state;
    if (str_is(request, "crash"))
        abort();
    if (str_is(request, "grow"))
        arena_alloc(reply->arena, 300 << 20);
    if (str_is(request, "lock") && fs_lock_file("out", FS_LOCK_ALONE, NULL) >= 0)
        fs_write("ready", request);
    if (str_in(request, "hang grow lock"))
        os_sleep(100);
    buf_add(reply, request.ptr, request.len);
}

static bool next_result(Workers *workers, WorkResult *result)
{
    for (; workers_backlog(workers); workers_poll(workers, 0.05))
        if (workers_take(workers, result))
            return true;
    return false;
}

static WorkOutcome outcome_of(Workers *workers, Str request, double time_limit)
{
    WorkResult result;
    workers_watch(workers, (WorkerWatch){.time_limit = time_limit, .memory_limit = 200 << 20});
    workers_submit(workers, (Str){request.ptr, 2}, (Str){request.ptr + 2, request.len - 2}, 1,
                   false, NULL);
    CHECK(next_result(workers, &result) &&
          (result.outcome != WORK_DONE || str_equal(result.reply, request)));
    return result.outcome;
}

static void a_failing_request_fails_alone(Arena *arena)
{
    Buf large = {.arena = arena};
    for (int i = 0; i < 400000; i++)
        buf_format(&large, "%d,", i);
    Workers *workers = workers_create(2, work);
    CHECK(outcome_of(workers, str_from("crash"), 60) == WORK_CRASHED);
    CHECK(outcome_of(workers, str_from("hang"), 0.2) == WORK_TIMED_OUT);
    CHECK(outcome_of(workers, str_from("grow"), 60) == WORK_OUT_OF_MEMORY);
    CHECK(outcome_of(workers, buf_str(&large), 60) == WORK_DONE);
    for (size_t i = 0; i < 500; i++) /* five in a row share each body */
        workers_submit(workers, (Str){0}, (Str){large.ptr, i / 5 * 1500}, 1, false, large.ptr + i);
    for (WorkResult result; next_result(workers, &result);)
        CHECK(str_equal(result.reply,
                        (Str){large.ptr, (size_t)((char *)result.tag - large.ptr) / 5 * 1500}));
    workers_destroy(workers);
}

static void urgent_requests_go_first_and_in_order(Arena *arena)
{
    static const char ORDER[] = "13402";
    enum { LONG = 1000 }; /* so that none is sent ahead */
    Workers *workers = workers_create(1, work);
    const char *names = str_dup(arena, str_from("01234"));
    for (const char *name = names; *name; name++)
        workers_submit(workers, (Str){0}, (Str){name, 1}, LONG, strchr("134", *name), NULL);
    WorkResult result;
    for (const char *name = ORDER; *name; name++)
        CHECK(next_result(workers, &result) && str_equal(result.reply, (Str){name, 1}));
    workers_destroy(workers);
}

static void a_busy_worker_ends_with_its_parent(Arena *arena)
{
    fs_make_folders("out");
    Subprocess tool = start_tool(arena, "workers", 60);
    await_file("ready");
#ifdef _WIN32
    TerminateProcess(handle_of(tool.system.id), 1);
#else
    kill((pid_t)tool.system.id, SIGKILL);
#endif
    double start = os_seconds();
    fs_unlock(fs_lock_file("out", FS_LOCK_ALONE, NULL));
    CHECK(os_seconds() - start < 50);
}

static void an_interrupt_is_caught_and_then_ends_the_process(Arena *arena)
{
    Subprocess tool = start_tool(arena, "interrupt", 60);
    subprocess_wait(arena, &tool, 1);
    CHECK_TEXT(read_text(arena, "log"), "saved");
    CHECK_TEXT(tool.failure, OS_WINDOWS ? "died of exception 0xC000013A" : "died of signal 2");
}

static void interrupt_self(void)
{
    os_catch_interrupts();
#ifdef _WIN32
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
#else
    raise(SIGINT);
#endif
    if (!os_interrupted())
        os_sleep(30);
    fputs(os_interrupted() ? "saved" : "missed", stdout);
    fflush(stdout);
    os_finish_interrupt();
}

static int be_tool(Arena *arena, const char *job, Names words)
{
    if (text_equal(job, "echo")) {
        fputs(names_join(arena, &words, "|"), stdout);
        return 7;
    }
    if (text_equal(job, "interrupt"))
        interrupt_self();
    if (text_equal(job, "workers"))
        outcome_of(workers_create(1, work), str_from("lock"), 100);
    if (text_equal(job, "lock"))
        work(NULL, str_from("lock"), &(Buf){.arena = arena});
    if (text_equal(job, "parent")) {
        Subprocess child = subprocess_start(
            arena, &(Launch){.path = os_own_path(arena),
                             .arguments = names_split(arena, "self --tool lock", " ")});
        subprocess_wait(arena, &child, 1);
    }
    if (text_equal(job, "hold")) {
        FILE *held = fopen("pack", "rb");
        fs_write("ready", str_from(""));
        os_sleep(0.3);
        fclose(held);
    }
    return 0;
}

#define NAMED(function)                                                                            \
    {                                                                                              \
#function, function                                                                        \
    }
static const struct {
    const char *name;
    void (*run)(Arena *arena);
} CHECKS[] = {
    NAMED(paths_join_and_split),
    NAMED(long_and_unicode_paths_work),
    NAMED(an_open_file_is_replaced),
    NAMED(a_file_held_for_a_moment_is_replaced),
    NAMED(locks_exclude_and_end_with_their_process),
    NAMED(arguments_stay_text),
    NAMED(a_late_tool_ends_with_its_children),
    NAMED(a_failing_request_fails_alone),
    NAMED(urgent_requests_go_first_and_in_order),
    NAMED(a_busy_worker_ends_with_its_parent),
    NAMED(an_interrupt_is_caught_and_then_ends_the_process),
};

int main(int argc, char **argv)
{
    argv = os_start(&argc, argv);
    workers_serve_if_asked(argc, argv, work);
    Arena *arena = arena_create();
    int status = 2;
    if (argc > 2 && text_equal(argv[1], "--tool"))
        status = be_tool(arena, argv[2], (Names){(const char **)argv + 3, (size_t)argc - 3, 0});
    for (size_t i = 0; i < COUNT_OF(CHECKS) && argc == 2; i++) {
        if (text_equal(argv[1], CHECKS[i].name)) {
            CHECKS[i].run(arena);
            status = 0;
        }
    }
    arena_destroy(arena);
    return status;
}
