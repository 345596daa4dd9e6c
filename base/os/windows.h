/* What the windows_ files share. */
#ifndef MATGEN_BASE_OS_WINDOWS_H
#define MATGEN_BASE_OS_WINDOWS_H

#include "base/os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <wchar.h>
#include <windows.h>

/* Only the low 32 bits of a handle count, as Microsoft documents for sharing with 32-bit code. */
static inline HANDLE handle_of(int64_t number)
{
    return LongToHandle((long)number);
}

static inline wchar_t *wide_text(Arena *arena, const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = NEW_ARRAY(arena, wchar_t, (size_t)count + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

static inline char *narrow_text(Arena *arena, const wchar_t *wide)
{
    int count = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = NEW_ARRAY(arena, char, (size_t)count + 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, count, NULL, NULL);
    return text;
}

/* Absolute. One that is too long for the plain form gets the prefix that lifts the limit. */
static inline wchar_t *wide_path(Arena *arena, const char *path)
{
    enum { LONGEST_PLAIN = MAX_PATH - 16, ROOM = 8 };
    const wchar_t *given = wide_text(arena, path);
    DWORD count = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = NEW_ARRAY(arena, wchar_t, ROOM + count + 1) + ROOM;
    if (GetFullPathNameW(given, count, full, NULL) < LONGEST_PLAIN || !wcsncmp(full, L"\\\\?\\", 4))
        return full;
    if (full[0] == L'\\')
        return wmemcpy(full - 6, L"\\\\?\\UNC", 7);
    return wmemcpy(full - 4, L"\\\\?\\", 4);
}

/* The reverse: without that prefix, and with forward slashes. */
static inline char *narrow_path(Arena *arena, const wchar_t *wide)
{
    char *path = narrow_text(arena, wide);
    for (char *c = path; (c = strchr(c, '\\'));)
        *c = '/';
    if (str_starts_with(str_from(path), "//?/UNC/")) {
        path[6] = '/';
        return path + 6;
    }
    return str_starts_with(str_from(path), "//?/") ? path + 4 : path;
}

#endif
