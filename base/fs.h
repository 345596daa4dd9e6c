/* Files and folders. A function that returns `const char *` gives NULL, or why it failed. */
#ifndef MATGEN_BASE_FS_H
#define MATGEN_BASE_FS_H

#include "base/str.h"

/* The names of half-written files start with this. */
#define FS_TEMPORARY_PREFIX ".matgen-tmp-"

typedef enum { FS_ABSENT, FS_FILE, FS_FOLDER, FS_OTHER } FsKind;

typedef struct {
    FsKind kind;
    uint64_t size;
    int64_t changed_ns; /* of the content or the metadata; a program cannot set it back */
} FsInfo;

FsInfo fs_info(const char *path); /* follows links */
const char *fs_read(Arena *arena, const char *path, size_t limit, Str *content);
/* Writes in place, so a crash can leave a part of the file. */
const char *fs_write(const char *path, Str content);
/* Replaces the file in one step, unless it already holds `content`. `written` may be NULL. */
const char *fs_update(const char *path, Str content, bool *written);
const char *fs_make_folders(const char *path);
const char *fs_rename(const char *from, const char *to);
const char *fs_remove(const char *path); /* a file, or an empty folder */
/* The folder's entries in the system's order. Empty when it cannot be read. */
Names fs_list(Arena *arena, const char *folder);
/* Adds every file below `folder`, sorted. Skips hidden entries, and visits no folder twice. */
void fs_walk(Arena *arena, const char *folder, Names *files);
/* The absolute path without links, or `path` when there is no such file. */
const char *fs_real_path(Arena *arena, const char *path);
/* `folder` and every folder above it, relative if it is. */
Names fs_folders_upward(Arena *arena, const char *folder);

/* Waits until no other process holds the folder. Gives -1 where the system has no such locks.
 * The lock ends with fs_unlock or with the process. */
int fs_lock_folder(const char *path);
typedef enum { FS_LOCK_SHARED, FS_LOCK_ALONE, FS_LOCK_ALONE_NOW } FsLockMode;
/* The same for a file, which is made if need be. Also gives -1 after an interrupt, and when
 * FS_LOCK_ALONE_NOW would have to wait; then it sets `*taken`, unless that is NULL. */
int fs_lock_file(const char *path, FsLockMode mode, bool *taken);
void fs_unlock(int lock);

/* A file without a name in the temporary folder, gone once it is closed. -1 on failure. */
int fs_scratch_open(void);
bool fs_scratch_write(int file, uint64_t offset, Str content);
bool fs_scratch_read(int file, uint64_t offset, char *content, size_t size);
void fs_scratch_close(int file);

#endif
