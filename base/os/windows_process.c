#ifdef _WIN32

#include "base/os/windows.h"

#include <psapi.h>
#include <signal.h>
#include <stdlib.h>

enum { PIPE_BUFFER = 1 << 20, STEP_SIZE = 1 << 16, EXCEPTION_CLASS = 0xC };

/* A transfer that the system carries out meanwhile. */
typedef struct {
    OVERLAPPED state;
    bool running;
    DWORD size, used;
    char bytes[STEP_SIZE];
} Transfer;

struct OsChild {
    OsProcess process;
    HANDLE pipe, event; /* the event is for both transfers */
    Transfer in, out;
    bool gone;
};

int64_t os_process_id(void)
{
    return GetCurrentProcessId();
}

static bool has_ending(const char *path, const char *endings)
{
    const char *dot = strrchr(path, '.');
    for (Str rest = str_from(endings); dot && rest.len;) {
        Str ending = str_cut(&rest, ' ');
        if (strlen(dot) == ending.len && !_strnicmp(dot, ending.ptr, ending.len))
            return true;
    }
    return false;
}

const char *os_program_at(Arena *arena, const char *path)
{
    static const char ENDINGS[] = ".exe .com .bat .cmd";
    if (has_ending(path, ENDINGS))
        return os_info(path).kind == FS_FILE ? path : NULL;
    for (Str rest = str_from(ENDINGS); rest.len;) {
        Str ending = str_cut(&rest, ' ');
        const char *whole = text_format(arena, "%s%.*s", path, STR_ARG(ending));
        if (os_info(whole).kind == FS_FILE)
            return whole;
    }
    return NULL;
}

/* As the C runtime splits a command line: backslashes are plain, except before a quote. */
static void add_argument(Buf *line, const char *argument, const char *specials)
{
    bool quoted = !*argument || strpbrk(argument, specials);
    buf_add_text(line, quoted ? " \"" : " ");
    for (const char *c = argument;; c++) {
        size_t slashes = strspn(c, "\\");
        buf_add(line, c, slashes);
        if (c[slashes] == '"' || (!c[slashes] && quoted))
            buf_add(line, c, slashes);
        if (!*(c += slashes))
            break;
        buf_add_text(line, *c == '"' ? "\\" : "");
        buf_add(line, c, 1);
    }
    buf_add_text(line, quoted ? "\"" : "");
}

/* A batch file's arguments pass through cmd.exe. Quotes keep its operators plain, but nothing
 * keeps a quote, a variable or a line end so. Gives NULL for those. */
static char *command_line(Arena *arena, const char *program, const Names *arguments, bool batch)
{
    const char *specials = batch ? " \t&|<>^(),;=!" : " \t\n\v\"";
    Buf line = {.arena = arena};
    for (size_t i = 0; !i || i < arguments->count; i++) {
        const char *argument = i ? arguments->items[i] : program;
        if (batch && strpbrk(argument, "\"%\r\n"))
            return NULL;
        add_argument(&line, argument, specials);
    }
    return batch ? text_format(arena, "cmd.exe /d /v:off /s /c \"%s\"", line.ptr + 1)
                 : line.ptr + 1;
}

static void end_with_handle(HANDLE job, bool end)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = end ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

typedef struct {
    const wchar_t *program, *folder;
    wchar_t *line;
    HANDLE passed[2]; /* the only handles that it inherits; with none, it shares the streams */
    size_t passed_count;
    bool as_streams; /* they are its input and its output */
} Creation;

/* The process is in a job, which ends all of its children with it, and ends with this process. */
static bool create(Arena *arena, const Creation *creation, OsProcess *process)
{
    STARTUPINFOEXW startup = {.StartupInfo.cb = sizeof startup};
    if (creation->as_streams) {
        startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
        startup.StartupInfo.hStdInput = creation->passed[0];
        startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = creation->passed[1];
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    startup.lpAttributeList = arena_alloc(arena, size);
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    if (creation->passed_count)
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  (void *)creation->passed, creation->passed_count * sizeof(HANDLE),
                                  NULL, NULL);
    DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED |
                  (creation->passed_count ? CREATE_NO_WINDOW : 0);
    PROCESS_INFORMATION made;
    bool started = CreateProcessW(creation->program, creation->line, NULL, NULL, TRUE, flags, NULL,
                                  creation->folder, &startup.StartupInfo, &made);
    DWORD code = GetLastError();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    for (size_t i = 0; i < creation->passed_count; i++)
        CloseHandle(creation->passed[i]);
    SetLastError(code);
    if (!started)
        return false;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    end_with_handle(job, true);
    AssignProcessToJobObject(job, made.hProcess);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    *process = (OsProcess){HandleToLong(made.hProcess), HandleToLong(job)};
    return true;
}

static HANDLE open_inherited(const wchar_t *path, DWORD access, DWORD creation)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       &inherited, creation, 0, NULL);
}

const char *os_process_start(Arena *arena, const Launch *launch, OsProcess *process)
{
    bool batch = has_ending(launch->path, ".bat .cmd");
    const char *line =
        command_line(arena, os_native_path(arena, launch->path), &launch->arguments, batch);
    if (!line)
        return "a batch file cannot be given an argument with a quote, a percent sign or a line "
               "end";
    Creation creation = {.program = wide_path(arena, launch->path), .line = wide_text(arena, line)};
    wchar_t shell[MAX_PATH + sizeof "\\cmd.exe"];
    if (batch && GetSystemDirectoryW(shell, MAX_PATH))
        creation.program = wcscat(shell, L"\\cmd.exe");
    if (launch->log) {
        creation.folder = wide_path(arena, launch->folder);
        creation.passed[1] =
            open_inherited(wide_path(arena, launch->log), GENERIC_WRITE, CREATE_ALWAYS);
        if (creation.passed[1] == INVALID_HANDLE_VALUE)
            return os_fault_text();
        creation.passed[0] = open_inherited(L"NUL", GENERIC_READ, OPEN_EXISTING);
        creation.passed_count = 2;
        creation.as_streams = true;
    }
    return create(arena, &creation, process) ? NULL : os_fault_text();
}

/* What a process that ended by itself has left running stays, as on other systems. */
static bool collect(OsProcess process, bool stop, DWORD *status)
{
    HANDLE handle = handle_of(process.id), job = handle_of(process.group);
    if (stop) {
        TerminateJobObject(job, STATUS_CONTROL_C_EXIT);
        TerminateProcess(handle, STATUS_CONTROL_C_EXIT);
    }
    if (WaitForSingleObject(handle, stop ? INFINITE : 0) != WAIT_OBJECT_0)
        return false;
    GetExitCodeProcess(handle, status);
    end_with_handle(job, false);
    CloseHandle(job);
    CloseHandle(handle);
    return true;
}

OsEnding os_process_check(Arena *arena, OsProcess process, bool stop)
{
    DWORD status = 0;
    bool ended = collect(process, stop, &status);
    if (status >> 28 == EXCEPTION_CLASS)
        return (OsEnding){true, 0, text_format(arena, "died of exception 0x%lX", status)};
    return (OsEnding){ended, (int)status, NULL};
}

OsChild *os_child_start(const char *role, OsServe *serve, void *context)
{
    (void)serve, (void)context;
    OsChild *child = calloc(1, sizeof *child);
    if (!child)
        return NULL;
    Arena *arena = arena_create();
    const wchar_t *name =
        wide_text(arena, text_format(arena, "\\\\.\\pipe\\matgen-%lu-%p-%.6f",
                                     GetCurrentProcessId(), (void *)child, os_seconds()));
    child->pipe = CreateNamedPipeW(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BUFFER, PIPE_BUFFER, 0, NULL);
    HANDLE end = child->pipe == INVALID_HANDLE_VALUE
                     ? child->pipe
                     : open_inherited(name, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
    const char *program = os_native_path(arena, os_own_path(arena));
    const char *words[] = {program, OS_CHILD_FLAG, role,
                           text_format(arena, "%d", (int)HandleToLong(end))};
    Creation creation = {
        .program = wide_text(arena, program),
        .line = wide_text(arena,
                          command_line(arena, program, &(Names){words, COUNT_OF(words), 0}, false)),
        .passed = {end},
        .passed_count = 1};
    bool started = end != INVALID_HANDLE_VALUE && create(arena, &creation, &child->process);
    arena_destroy(arena);
    if (started) {
        child->event = CreateEventW(NULL, TRUE, FALSE, NULL);
        return child;
    }
    CloseHandle(child->pipe);
    free(child);
    return NULL;
}

static LONG WINAPI crash_quietly(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

void os_child_serve_if_asked(int argc, char **argv, const char *role, OsServe *serve, void *context)
{
    if (argc != 4 || !text_equal(argv[1], OS_CHILD_FLAG) || !text_equal(argv[2], role))
        return;
    SetConsoleCtrlHandler(NULL, TRUE);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(crash_quietly);
    signal(SIGABRT, _exit);
    _set_error_mode(_OUT_TO_STDERR);
    int channel = (int)strtol(argv[3], NULL, 10);
    SetHandleInformation(handle_of(channel), HANDLE_FLAG_INHERIT, 0);
    serve(channel, context);
    _exit(0);
}

/* True when none is running any more. */
static bool settle(OsChild *child, Transfer *transfer, bool wait)
{
    while (wait && transfer->running && !HasOverlappedIoCompleted(&transfer->state))
        Sleep(1);
    if (!transfer->running || !HasOverlappedIoCompleted(&transfer->state))
        return !transfer->running;
    transfer->running = false;
    if (!GetOverlappedResult(child->pipe, &transfer->state, &transfer->size, FALSE))
        child->gone |= transfer == &child->in;
    return true;
}

void os_child_kill(const OsChild *child)
{
    TerminateJobObject(handle_of(child->process.group), STATUS_CONTROL_C_EXIT);
}

void os_child_stop(OsChild *child)
{
    collect(child->process, true, &(DWORD){0});
    CancelIoEx(child->pipe, NULL);
    settle(child, &child->in, true);
    settle(child, &child->out, true);
    CloseHandle(child->pipe);
    CloseHandle(child->event);
    free(child);
}

uint64_t os_child_growth(const OsChild *child)
{
    PROCESS_MEMORY_COUNTERS counters;
    return GetProcessMemoryInfo(handle_of(child->process.id), &counters, sizeof counters)
               ? counters.WorkingSetSize
               : 0;
}

size_t os_child_send(OsChild *child, Str bytes)
{
    Transfer *out = &child->out;
    if (!settle(child, out, false))
        return 0;
    size_t size = bytes.len < STEP_SIZE ? bytes.len : STEP_SIZE;
    memcpy(out->bytes, bytes.ptr, size);
    out->state = (OVERLAPPED){.hEvent = child->event};
    out->running = WriteFile(child->pipe, out->bytes, (DWORD)size, NULL, &out->state) ||
                   GetLastError() == ERROR_IO_PENDING;
    return out->running ? size : 0;
}

/* Keeps a read running whenever nothing is left over. True when there is something to tell. */
static bool has_news(OsChild *child)
{
    Transfer *in = &child->in;
    if (!in->running && in->used == in->size && !child->gone) {
        in->state = (OVERLAPPED){.hEvent = child->event};
        in->used = in->size = 0;
        in->running = ReadFile(child->pipe, in->bytes, STEP_SIZE, NULL, &in->state) ||
                      GetLastError() == ERROR_IO_PENDING;
        child->gone = !in->running;
    }
    return settle(child, in, false);
}

int64_t os_child_receive(OsChild *child, char *bytes, size_t size)
{
    Transfer *in = &child->in;
    if (!has_news(child))
        return 0;
    if (child->gone)
        return -1;
    size = size < in->size - in->used ? size : in->size - in->used;
    memcpy(bytes, in->bytes + in->used, size);
    in->used += (DWORD)size;
    return (int64_t)size;
}

/* Starting a transfer clears the event that it shares, so the states decide, and are read last. */
static bool look(OsAwaited *all, size_t count)
{
    bool ready = false;
    for (size_t i = 0; i < count; i++) {
        OsChild *child = all[i].child;
        all[i].readable = child && ResetEvent(child->event) && has_news(child);
        ready |= all[i].readable || (child && all[i].sending && settle(child, &child->out, false));
    }
    return ready;
}

void os_children_wait(OsAwaited *all, size_t count, double seconds)
{
    HANDLE events[MAXIMUM_WAIT_OBJECTS];
    DWORD used = 0, milliseconds = (DWORD)(seconds * 1000);
    for (size_t i = 0; i < count; i++) {
        if (all[i].child && used < MAXIMUM_WAIT_OBJECTS)
            events[used++] = all[i].child->event;
        else if (all[i].child)
            milliseconds = milliseconds != 0; /* the others are polled */
    }
    if (!look(all, count) && used) {
        WaitForMultipleObjects(used, events, FALSE, milliseconds);
        look(all, count);
    }
}

#endif
