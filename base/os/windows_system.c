#ifdef _WIN32

#include "base/os/windows.h"

#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>
#include <stdlib.h>

enum { LONGEST_PATH = 32768 };

/* Neither a console's handler nor atexit can reach anything but a global. */
static volatile LONG interrupts;
static UINT console_code_page;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(console_code_page);
}

char **os_start(int *argc, char **argv)
{
    Arena *arena = arena_create(); /* lasts as long as the process */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
    argv = NEW_ARRAY(arena, char *, (size_t)*argc + 1);
    for (int i = 0; i < *argc; i++)
        argv[i] = narrow_text(arena, wide[i]);
    LocalFree(wide);
    /* What is printed has the same bytes on every system. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    if (console_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
    return argv;
}

const char *os_variable(Arena *arena, const char *name)
{
    const wchar_t *key = wide_text(arena, name);
    DWORD count = GetEnvironmentVariableW(key, NULL, 0);
    wchar_t *value = NEW_ARRAY(arena, wchar_t, count + 1);
    GetEnvironmentVariableW(key, value, count);
    return count ? narrow_text(arena, value) : NULL;
}

static const char *module_path(Arena *arena, HMODULE module)
{
    wchar_t path[LONGEST_PATH] = {0};
    GetModuleFileNameW(module, path, LONGEST_PATH - 1);
    return narrow_path(arena, path);
}

const char *os_own_path(Arena *arena)
{
    return module_path(arena, NULL);
}

double os_seconds(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

void os_sleep(double seconds)
{
    enum { STEP_MS = 20 };
    double left = seconds * 1000;
    do {
        Sleep(left < STEP_MS ? (DWORD)left + 1 : STEP_MS);
        left -= STEP_MS;
    } while (left > 0 && !interrupts);
}

/* Large pages need a privilege here. */
int os_core_count(void)
{
    DWORD_PTR allowed, all;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all)
        return __builtin_popcountll(allowed);
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

bool os_is_terminal(FILE *stream)
{
    HANDLE console = handle_of(_get_osfhandle(_fileno(stream)));
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool os_enter_folder(const char *path)
{
    Arena *arena = arena_create();
    bool entered = SetCurrentDirectoryW(wide_path(arena, path));
    DWORD code = GetLastError();
    arena_destroy(arena);
    SetLastError(code);
    return entered;
}

const char *os_native_path(Arena *arena, const char *path)
{
    return narrow_text(arena, wide_path(arena, path));
}

static BOOL WINAPI note_interrupt(DWORD event)
{
    if (InterlockedIncrement(&interrupts) > 1)
        return FALSE;
    /* When its window closes, the process lives only until this returns, or for five seconds. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void os_catch_interrupts(void)
{
    SetConsoleCtrlHandler(note_interrupt, FALSE); /* it must be in the list only once */
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool os_interrupted(void)
{
    return interrupts != 0;
}

void os_finish_interrupt(void)
{
    if (interrupts)
        exit((int)STATUS_CONTROL_C_EXIT);
}

/* Ctrl-C comes on a thread of its own. */
void os_leave_signals(void)
{
}

/* The common ones read as on other systems. */
static const struct {
    DWORD code;
    OsFault fault;
    const char *text;
} FAULTS[] = {
    {ERROR_FILE_NOT_FOUND, OS_ABSENT, "No such file or directory"},
    {ERROR_PATH_NOT_FOUND, OS_ABSENT, "No such file or directory"},
    {ERROR_INVALID_NAME, OS_ABSENT, "Windows takes no such name"},
    {ERROR_DIRECTORY, OS_ABSENT, "Not a directory"},
    {ERROR_ALREADY_EXISTS, OS_EXISTS, "File exists"},
    {ERROR_FILE_EXISTS, OS_EXISTS, "File exists"},
    {ERROR_SHARING_VIOLATION, OS_TAKEN, "another program holds it open"},
    {ERROR_LOCK_VIOLATION, OS_TAKEN, "another program has locked it"},
    {ERROR_ACCESS_DENIED, OS_FAILED, "Permission denied"},
    {ERROR_DISK_FULL, OS_FAILED, "No space left on device"},
};

OsFault os_fault(void)
{
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        if (FAULTS[i].code == GetLastError())
            return FAULTS[i].fault;
    return OS_FAILED;
}

const char *os_fault_text(void)
{
    DWORD code = GetLastError();
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++)
        if (FAULTS[i].code == code)
            return FAULTS[i].text;
    /* Like strerror's, the text is never freed. */
    wchar_t *wide = NULL;
    if (!FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_ALLOCATE_BUFFER |
                            FORMAT_MESSAGE_IGNORE_INSERTS,
                        NULL, code, 0, (wchar_t *)&wide, 0, NULL))
        return "an unknown error";
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = LocalAlloc(LPTR, (size_t)size);
    if (text && WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL))
        text[str_trim(str_from(text)).len] = '\0';
    LocalFree(wide);
    return text ? text : "out of memory";
}

void *os_library_open(const char *name, int version, const char **error)
{
    char file[MAX_PATH];
    snprintf(file, sizeof file, "lib%s-%d.dll", name, version);
    /* A project's folder must not supply the library. */
    SetDllDirectoryW(L"");
    void *library = LoadLibraryA(file);
    *error = library ? NULL : os_fault_text();
    return library;
}

void *os_library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

void os_loaded_libraries(OsLibraryVisitor *visit, void *context)
{
    HMODULE modules[1024];
    DWORD size = 0;
    EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    Arena *arena = arena_create();
    for (size_t i = 1; i < size / sizeof(HMODULE) && i < COUNT_OF(modules); i++)
        visit(context, module_path(arena, modules[i]), (Str){0});
    arena_destroy(arena);
}

#endif
