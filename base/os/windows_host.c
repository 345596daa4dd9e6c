#ifdef _WIN32

#include "base/os/windows.h"

#include <stdlib.h>

enum { LONGEST_PATH = 32768, PIPE_BUFFER = 1 << 20, LONGEST_ROLE = 128, EXCEPTION_CLASS = 0xC };

struct OsServer {
    HANDLE process, job, pipe, event;
    bool gone;
};

static char *narrowed(const wchar_t *wide)
{
    int count = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)count + 1, 1);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, count, NULL, NULL);
    return text;
}

/* Room for two paths, as a host's threads may have small stacks. */
static wchar_t *widened(const char *path)
{
    wchar_t *wide = calloc(2 * (size_t)LONGEST_PATH + LONGEST_ROLE, sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH - 1);
    return wide;
}

char *os_host_full_path(const char *path)
{
    wchar_t *given = widened(path);
    if (!given)
        return NULL;
    GetFullPathNameW(given, LONGEST_PATH, given + LONGEST_PATH, NULL);
    char *full = narrowed(given + LONGEST_PATH);
    free(given);
    return full;
}

char *os_host_program(void)
{
    static const wchar_t IN_THE_LIBRARY = 0;
    HMODULE library = NULL;
    wchar_t *path = widened("");
    if (!path)
        return NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       &IN_THE_LIBRARY, &library);
    GetModuleFileNameW(library, path, LONGEST_PATH);
    wchar_t *slash = wcsrchr(path, L'\\'), *name = slash ? slash + 1 : path;
    wmemcpy(name, L"matgen.exe", sizeof "matgen.exe");
    if (GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES)
        wmemcpy(name, L"..\\bin\\matgen.exe", sizeof "..\\bin\\matgen.exe");
    char *program = narrowed(path);
    free(path);
    return program;
}

/* Gives the server's end, which it inherits. */
static HANDLE make_channel(OsServer *server)
{
    wchar_t name[LONGEST_ROLE];
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    swprintf(name, COUNT_OF(name), L"\\\\.\\pipe\\libmatgen-%lu-%lu-%lu", GetCurrentProcessId(),
             GetCurrentThreadId(), now.LowPart);
    server->pipe = CreateNamedPipeW(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BUFFER, PIPE_BUFFER, 0, NULL);
    if (server->pipe == INVALID_HANDLE_VALUE)
        return INVALID_HANDLE_VALUE;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, NULL);
}

/* The server has no streams, a hidden console of its own, and of the host's handles only `end`. Its
 * job ends it, and its children, with the host. */
static bool create(OsServer *server, wchar_t *program, const char *role, HANDLE end)
{
    wchar_t *line = program + LONGEST_PATH, wide_role[LONGEST_ROLE / 2] = {0};
    MultiByteToWideChar(CP_UTF8, 0, role, -1, wide_role, COUNT_OF(wide_role) - 1);
    swprintf(line, LONGEST_PATH + LONGEST_ROLE, L"\"%ls\" " OS_CHILD_FLAG " %ls %ld", program,
             wide_role, HandleToLong(end));
    void *attributes[32];
    SIZE_T size = sizeof attributes;
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES},
        .lpAttributeList = (void *)attributes};
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
        return false;
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              (void *)&end, sizeof end, NULL, NULL);
    PROCESS_INFORMATION made;
    bool started =
        CreateProcessW(program, line, NULL, NULL, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | CREATE_NO_WINDOW, NULL,
                       NULL, &startup.StartupInfo, &made);
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (!started)
        return false;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    server->process = made.hProcess;
    server->job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(server->job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(server->job, made.hProcess);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return true;
}

static void release(OsServer *server)
{
    const HANDLE handles[] = {server->pipe, server->event, server->process, server->job};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (handles[i] && handles[i] != INVALID_HANDLE_VALUE)
            CloseHandle(handles[i]);
    free(server);
}

static const char *describe(DWORD code)
{
    if (code == ERROR_NOT_ENOUGH_MEMORY || code == ERROR_OUTOFMEMORY ||
        code == ERROR_COMMITMENT_LIMIT)
        return NULL;
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
        return "No such file or directory";
    return code == ERROR_ACCESS_DENIED ? "Permission denied" : "Windows does not run it";
}

OsServer *os_server_start(const char *program, const char *role, const char **error)
{
    OsServer *server = calloc(1, sizeof *server);
    wchar_t *wide = server ? widened(program) : NULL;
    HANDLE end = wide && (server->event = CreateEventW(NULL, TRUE, FALSE, NULL))
                     ? make_channel(server)
                     : INVALID_HANDLE_VALUE;
    bool started = end != INVALID_HANDLE_VALUE && create(server, wide, role, end);
    *error = wide ? describe(GetLastError()) : NULL;
    if (end != INVALID_HANDLE_VALUE)
        CloseHandle(end);
    free(wide);
    if (!started && server)
        release(server);
    return started ? server : NULL;
}

/* For a transfer that was just asked for: the bytes that it moved in time, or -1. */
static int64_t finish(OsServer *server, OVERLAPPED *state, BOOL done, DWORD milliseconds)
{
    DWORD size = 0;
    if (done || GetLastError() == ERROR_IO_PENDING) {
        if (!done && WaitForSingleObject(server->event, milliseconds) != WAIT_OBJECT_0)
            CancelIoEx(server->pipe, state);
        if (GetOverlappedResult(server->pipe, state, &size, TRUE) ||
            GetLastError() == ERROR_OPERATION_ABORTED)
            return size;
    }
    server->gone = true;
    return -1;
}

bool os_server_send(OsServer *server, Str bytes)
{
    for (size_t done = 0; done < bytes.len;) {
        OVERLAPPED state = {.hEvent = server->event};
        DWORD size = bytes.len - done < PIPE_BUFFER ? (DWORD)(bytes.len - done) : PIPE_BUFFER;
        int64_t sent =
            finish(server, &state, WriteFile(server->pipe, bytes.ptr + done, size, NULL, &state),
                   INFINITE);
        if (sent < 0)
            return false;
        done += (size_t)sent;
    }
    return true;
}

int64_t os_server_receive(OsServer *server, char *bytes, size_t size, double seconds)
{
    OVERLAPPED state = {.hEvent = server->event};
    DWORD step = size < PIPE_BUFFER ? (DWORD)size : PIPE_BUFFER;
    return finish(server, &state, ReadFile(server->pipe, bytes, step, NULL, &state),
                  (DWORD)(seconds * 1000));
}

/* Windows has no request to stop, so one that still runs is ended at once. */
int os_server_stop(OsServer *server, double patience)
{
    DWORD status = STATUS_CONTROL_C_EXIT;
    if (server->gone &&
        WaitForSingleObject(server->process, (DWORD)(patience * 1000)) == WAIT_OBJECT_0)
        GetExitCodeProcess(server->process, &status);
    TerminateJobObject(server->job, STATUS_CONTROL_C_EXIT);
    TerminateProcess(server->process, STATUS_CONTROL_C_EXIT);
    WaitForSingleObject(server->process, INFINITE);
    release(server);
    return status >> 28 == EXCEPTION_CLASS ? -1 : (int)status;
}

#endif
