/* Files and folders. A function that returns `const char *` gives NULL, or why it failed. */
#ifndef MATGEN_BASE_FS_H
#define MATGEN_BASE_FS_H

#include "base/hash.h"
#include "base/map.h"
#include "base/os/os.h"

/* The names of half-written files start with this. */
#define FS_TEMPORARY_PREFIX ".matgen-tmp-"

FsInfo fs_info(const char *path); /* follows links */
/* The same for many entries of one folder, and faster. */
void fs_info_all(const char *folder, const char *const *names, size_t count, FsInfo *infos);
const char *fs_read(Arena *arena, const char *path, size_t limit, Str *content);
Hash fs_hash(const char *path); /* of its content, which it does not hold; zero if unreadable */
/* Writes in place, so a crash can leave a part of the file. */
const char *fs_write(const char *path, Str content);
const char *fs_replace(const char *path, Str content); /* in one step */
const char *fs_replace_by_pieces(const char *path, size_t size, NextPiece *next, void *context);
/* The same, unless it already holds `content`. `written` may be NULL. */
const char *fs_update(const char *path, Str content, bool *written);
/* As fs_write where there is no such file, and else as fs_update. */
const char *fs_create(const char *path, Str content, bool *written);
const char *fs_make_folders(const char *path);
const char *fs_rename(const char *from, const char *to);
const char *fs_remove(const char *path); /* a file, or an empty folder */
/* The folder's entries in the system's order. Empty when it cannot be read. */
Names fs_list(Arena *arena, const char *folder);
/* Why a path that fs_info finds absent may not be, as with a broken link; else NULL. */
const char *fs_obstacle(const char *path);

typedef struct {
    const char *path, *error;
    bool is_folder; /* else there is no telling */
} FsObstacle;

typedef struct {
    Names files, folders; /* sorted; the folders start with the one that was walked */
    Map real_paths;       /* of those files for which fs_real_path need not be asked */
    VEC(FsObstacle) obstacles;
} FsTree;

/* What is below `folder`: the files whose names are `wanted`, or all where that is NULL. Skips
 * hidden entries and a folder whose path ends in `except` (or NULL), and visits no folder twice. */
FsTree fs_walk(Arena *arena, const char *folder, bool (*wanted)(const char *name),
               const char *except);
/* The absolute path without links, or `path` when there is no such file. */
const char *fs_real_path(Arena *arena, const char *path);
/* The same, also for a file that is not there: what it would be if it were. */
const char *fs_settled_path(Arena *arena, const char *path);
/* `folder` and every folder above it, relative if it is. */
Names fs_folders_upward(Arena *arena, const char *folder);

/* Makes a new, private folder in the system's temporary one. */
const char *fs_make_temporary_folder(Arena *arena, const char **path);
void fs_remove_tree(const char *folder);

typedef enum { FS_LOCK_SHARED, FS_LOCK_ALONE, FS_LOCK_ALONE_NOW, FS_LOCK_SHARED_NOW } FsLockMode;
/* Locks a folder, or a file, which is made if need be, until fs_unlock or the end of the process.
 * Gives -1 where the system has no such locks. It also does after an interrupt, and when a mode
 * that ends in NOW would have to wait; then it sets `*taken`, unless that is NULL. */
int fs_lock_file(const char *path, FsLockMode mode, bool *taken);
void fs_unlock(int lock);

/* For an open file or channel: each moves all of the bytes, or gives false. */
bool fs_take(int file, void *bytes, size_t size);
bool fs_give(int file, Str bytes);

/* A file without a name in the temporary folder, gone once it is closed. -1 on failure. */
int fs_scratch_open(void);
bool fs_scratch_write(int file, uint64_t offset, Str content);
bool fs_scratch_read(int file, uint64_t offset, char *content, size_t size);
void fs_scratch_close(int file);

#endif
