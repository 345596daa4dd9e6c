#ifdef _WIN32

#include "base/os/windows.h"

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LONGEST_TRANSFER = 1 << 30
};
/* A virus scanner or an indexer opens each new file for a moment. */
static const double PATIENCE = 3, RETRY_PAUSE = 0.02;

/* Freeing memory may change the reason of the last failure. */
static void release(Arena *arena)
{
    DWORD code = GetLastError();
    arena_destroy(arena);
    SetLastError(code);
}

static HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation,
                          DWORD flags)
{
    Arena *arena = arena_create();
    HANDLE file = CreateFileW(wide_path(arena, path), access, sharing, NULL, creation, flags, NULL);
    release(arena);
    return file;
}

static HANDLE open_entry(const char *path, DWORD flags)
{
    return open_handle(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | flags);
}

/* After a failure: waits a moment, unless that cannot help or has gone on too long. */
static bool may_retry(double *deadline)
{
    DWORD code = GetLastError();
    *deadline = *deadline ? *deadline : os_seconds() + PATIENCE;
    bool retry = os_fault() == OS_TAKEN && os_seconds() < *deadline && !os_interrupted();
    if (retry)
        os_sleep(RETRY_PAUSE);
    SetLastError(code);
    return retry;
}

FsInfo os_file_info(int file)
{
    FILE_BASIC_INFO basic;
    FILE_STANDARD_INFO standard;
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK ||
        !GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &basic, sizeof basic) ||
        !GetFileInformationByHandleEx(handle_of(file), FileStandardInfo, &standard,
                                      sizeof standard))
        return (FsInfo){.kind = FS_OTHER};
    static const int64_t TICKS_TO_1970 = 116444736000000000;
    /* FAT keeps no time of change. */
    int64_t ticks =
        basic.ChangeTime.QuadPart ? basic.ChangeTime.QuadPart : basic.LastWriteTime.QuadPart;
    return (FsInfo){standard.Directory ? FS_FOLDER : FS_FILE, (uint64_t)standard.EndOfFile.QuadPart,
                    ticks > TICKS_TO_1970 ? (ticks - TICKS_TO_1970) * 100 : 0};
}

FsInfo os_info(const char *path)
{
    HANDLE file = open_entry(path, 0);
    if (file == INVALID_HANDLE_VALUE)
        return (FsInfo){.kind = FS_ABSENT};
    FsInfo info = os_file_info(HandleToLong(file));
    CloseHandle(file);
    return info;
}

void os_info_all(const char *folder, const char *const *names, size_t count, FsInfo *infos)
{
    Arena *arena = arena_create();
    for (size_t i = 0; i < count; i++)
        infos[i] = os_info(text_format(arena, "%s/%s", folder, names[i]));
    arena_destroy(arena);
}

bool os_has_entry(const char *path)
{
    HANDLE file = open_entry(path, FILE_FLAG_OPEN_REPARSE_POINT);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

const char *os_real_path(Arena *arena, const char *path)
{
    HANDLE file = open_entry(path, 0);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    wchar_t *real = NEW_ARRAY(arena, wchar_t, count + 2);
    count = GetFinalPathNameByHandleW(file, real, count + 1, 0);
    CloseHandle(file);
    /* Some drivers of RAM disks and shared folders cannot tell. */
    return narrow_path(arena, count ? real : wide_path(arena, path));
}

bool os_list(const char *folder, OsVisitor *visit, void *context)
{
    Arena *arena = arena_create();
    WIN32_FIND_DATAW entry;
    HANDLE search =
        FindFirstFileExW(wide_path(arena, text_format(arena, "%s/*", folder)), FindExInfoBasic,
                         &entry, FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
        const char *name = narrow_text(arena, entry.cFileName);
        if (!text_equal(name, ".") && !text_equal(name, ".."))
            visit(context, name,
                  !(entry.dwFileAttributes &
                    (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)));
    }
    DWORD code = GetLastError();
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    arena_destroy(arena);
    SetLastError(code);
    return code == ERROR_NO_MORE_FILES;
}

/* Each user's temporary folder is private already. */
bool os_make_folder(const char *path, bool private)
{
    (void)private;
    Arena *arena = arena_create();
    bool made = CreateDirectoryW(wide_path(arena, path), NULL);
    release(arena);
    return made;
}

const char *os_temporary_folder(Arena *arena)
{
    wchar_t path[MAX_PATH + 2] = L".";
    GetTempPathW(COUNT_OF(path), path);
    return narrow_path(arena, path);
}

/* Windows replaces no open file. One whose holder allows deleting can step aside, and goes when
 * it is closed. For any other the reason becomes a sharing violation, which is worth a retry. */
static bool replace(Arena *arena, const char *from, const char *to)
{
    const wchar_t *source = wide_path(arena, from), *target = wide_path(arena, to);
    if (MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING))
        return true;
    DWORD code = GetLastError(), attributes = GetFileAttributesW(target);
    if (code != ERROR_ACCESS_DENIED ||
        attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
        SetLastError(code);
        return false;
    }
    const wchar_t *aside = wide_path(arena, text_format(arena, "%s-%.6f", from, os_seconds()));
    if (!MoveFileExW(target, aside, 0))
        return false;
    bool moved = MoveFileExW(source, target, 0);
    code = GetLastError();
    if (moved)
        DeleteFileW(aside);
    else
        MoveFileExW(aside, target, 0);
    SetLastError(code);
    return moved;
}

bool os_rename(const char *from, const char *to)
{
    Arena *arena = arena_create();
    bool done;
    for (double deadline = 0; !(done = replace(arena, from, to)) && may_retry(&deadline);)
        continue;
    release(arena);
    return done;
}

bool os_remove(const char *path)
{
    Arena *arena = arena_create();
    const wchar_t *wide = wide_path(arena, path);
    DWORD attributes = GetFileAttributesW(wide);
    bool folder = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY,
         done;
    for (double deadline = 0;
         !(done = folder ? RemoveDirectoryW(wide) : DeleteFileW(wide)) && may_retry(&deadline);)
        continue;
    release(arena);
    return done;
}

int os_open(const char *path, OsOpening opening)
{
    static const DWORD WAYS[][3] = {
        [OS_READ] = {GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS},
        [OS_REPLACE] = {GENERIC_WRITE, CREATE_ALWAYS, 0},
        [OS_NEW] = {GENERIC_WRITE, CREATE_NEW, 0},
        [OS_SCRATCH] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE}};
    const DWORD *way = WAYS[opening];
    HANDLE file;
    double deadline = 0;
    do
        file = open_handle(path, way[0], SHARE_ALL, way[1], way[2]);
    while (file == INVALID_HANDLE_VALUE && may_retry(&deadline));
    return HandleToLong(file);
}

static OVERLAPPED *place(OVERLAPPED *at, int64_t offset)
{
    *at = (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    return offset == OS_NEXT ? NULL : at;
}

int64_t os_read(int file, int64_t offset, char *bytes, size_t size)
{
    OVERLAPPED at;
    DWORD done;
    if (ReadFile(handle_of(file), bytes, size < LONGEST_TRANSFER ? (DWORD)size : LONGEST_TRANSFER,
                 &done, place(&at, offset)))
        return done;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

int64_t os_write(int file, int64_t offset, Str bytes)
{
    OVERLAPPED at;
    DWORD done, size = bytes.len < LONGEST_TRANSFER ? (DWORD)bytes.len : LONGEST_TRANSFER;
    return WriteFile(handle_of(file), bytes.ptr, size, &done, place(&at, offset)) ? (int64_t)done
                                                                                  : -1;
}

void os_reserve(int file, size_t size)
{
    (void)file;
    (void)size;
}

bool os_close(int file)
{
    return CloseHandle(handle_of(file));
}

/* An open handle is the lock: readers share the file with readers, and a writer with nobody. A
 * folder cannot be held so, and a file in it, which goes with the handle, stands for it. */
int os_lock(const char *path, bool alone, bool wait)
{
    Arena *arena = arena_create();
    bool folder = os_info(path).kind == FS_FOLDER;
    const char *name = folder ? text_format(arena, "%s/.matgen-lock", path) : path;
    HANDLE file;
    for (int refusals = 0;; os_sleep(RETRY_PAUSE)) {
        file = open_handle(name, alone ? GENERIC_READ | GENERIC_WRITE : GENERIC_READ,
                           alone ? 0 : FILE_SHARE_READ, OPEN_ALWAYS,
                           folder ? FILE_FLAG_DELETE_ON_CLOSE : 0);
        /* A file that is just going away refuses access. */
        bool going = folder && GetLastError() == ERROR_ACCESS_DENIED && refusals++ < 5;
        if (file != INVALID_HANDLE_VALUE ||
            !(going || (os_fault() == OS_TAKEN && wait && !os_interrupted())))
            break;
    }
    release(arena);
    return HandleToLong(file);
}

void os_unlock(int lock)
{
    os_close(lock);
}

#endif
