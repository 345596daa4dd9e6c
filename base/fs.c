#include "base/fs.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static FsInfo info_at(int folder, const char *path)
{
    struct stat info;
    if (fstatat(folder, path, &info, 0) != 0)
        return (FsInfo){.kind = FS_ABSENT};
    FsKind kind = S_ISDIR(info.st_mode) ? FS_FOLDER : FS_OTHER;
    return (FsInfo){S_ISREG(info.st_mode) ? FS_FILE : kind, (uint64_t)info.st_size,
                    (int64_t)info.st_ctim.tv_sec * 1000000000 + info.st_ctim.tv_nsec};
}

FsInfo fs_info(const char *path)
{
    return info_at(AT_FDCWD, path);
}

void fs_info_all(const char *folder, const char *const *names, size_t count, FsInfo *infos)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < count; i++)
        infos[i] = fd < 0 ? (FsInfo){.kind = FS_ABSENT} : info_at(fd, names[i]);
    if (fd >= 0)
        close(fd);
}

static const char *read_all(int fd, size_t limit, Buf *buf)
{
    struct stat info;
    if (fstat(fd, &info) != 0)
        return strerror(errno);
    if (!S_ISREG(info.st_mode))
        return "not a regular file";
    for (size_t step = (size_t)info.st_size + 1;; step = 4096) {
        if ((uint64_t)info.st_size > limit || buf->len > limit)
            return text_format(buf->arena, "larger than the limit of %zu MB", limit >> 20);
        ssize_t got = read(fd, buf_extend(buf, step), step);
        buf->len -= step - (got > 0 ? (size_t)got : 0);
        buf->ptr[buf->len] = '\0';
        if (got < 0 && errno != EINTR)
            return strerror(errno);
        if (got == 0 || buf->len == (size_t)info.st_size)
            return NULL;
    }
}

const char *fs_read(Arena *arena, const char *path, size_t limit, Str *content)
{
    *content = str_from("");
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return strerror(errno);
    Buf buf = {.arena = arena};
    const char *error = read_all(fd, limit, &buf);
    close(fd);
    if (!error)
        *content = buf_str(&buf);
    return error;
}

const char *fs_write(const char *path, Str content)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return strerror(errno);
    const char *error = NULL;
    while (content.len && !error) {
        ssize_t done = write(fd, content.ptr, content.len);
        if (done >= 0)
            content = (Str){content.ptr + done, content.len - (size_t)done};
        else if (errno != EINTR)
            error = strerror(errno);
    }
    if (close(fd) != 0 && !error)
        error = strerror(errno);
    if (error)
        unlink(path);
    return error;
}

const char *fs_update(const char *path, Str content, bool *written)
{
    Arena *arena = arena_create();
    const char *error = NULL;
    Str old;
    bool same = !fs_read(arena, path, content.len, &old) && str_equal(old, content);
    if (!same) {
        const char *temporary =
            text_format(arena, "%s/" FS_TEMPORARY_PREFIX "%ld-%.8s", path_folder(arena, path),
                        (long)getpid(), hash_hex(hash_of(str_from(path))).text);
        error = fs_write(temporary, content);
        if (!error && rename(temporary, path) != 0) {
            error = strerror(errno);
            unlink(temporary);
        }
    }
    if (written)
        *written = !same && !error;
    arena_destroy(arena);
    return error;
}

const char *fs_make_folders(const char *path)
{
    if (fs_info(path).kind == FS_FOLDER)
        return NULL;
    Arena *arena = arena_create();
    const char *parent = path_folder(arena, path);
    const char *error = text_equal(parent, path) ? NULL : fs_make_folders(parent);
    arena_destroy(arena);
    if (error || mkdir(path, 0777) == 0)
        return error;
    error = strerror(errno);
    return fs_info(path).kind == FS_FOLDER ? NULL : error;
}

const char *fs_rename(const char *from, const char *to)
{
    return rename(from, to) == 0 ? NULL : strerror(errno);
}

const char *fs_remove(const char *path)
{
    return remove(path) == 0 ? NULL : strerror(errno);
}

Names fs_list(Arena *arena, const char *folder)
{
    Names names = {0};
    DIR *dir = opendir(folder);
    if (!dir)
        return names;
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            VEC_PUSH(arena, names, str_dup(arena, str_from(entry->d_name)));
    closedir(dir);
    return names;
}

const char *fs_obstacle(const char *path)
{
    struct stat info;
    if (stat(path, &info) == 0)
        return NULL;
    if (errno != ENOENT && errno != ENOTDIR)
        return strerror(errno);
    return lstat(path, &info) == 0 ? "it is a link to nothing" : NULL;
}

typedef struct {
    Arena *arena;
    bool (*wanted)(const char *name);
    Map visited;
    FsTree tree;
} Walk;

static bool is_wanted(const Walk *walk, const char *name)
{
    return !walk->wanted || walk->wanted(name);
}

/* An output folder can hold a million files, so those that are not wanted cost no further call. */
static Names list_candidates(Walk *walk, const char *folder)
{
    Names names = {0};
    DIR *dir = opendir(folder);
    for (const struct dirent *entry; dir && (errno = 0, entry = readdir(dir));)
        if (*entry->d_name != '.' && (entry->d_type != DT_REG || is_wanted(walk, entry->d_name)))
            VEC_PUSH(walk->arena, names, str_dup(walk->arena, str_from(entry->d_name)));
    if (errno && errno != ENOENT && errno != ENOTDIR)
        VEC_PUSH(walk->arena, walk->tree.obstacles, (FsObstacle){folder, strerror(errno), true});
    if (dir)
        closedir(dir);
    names_sort(&names);
    return names;
}

static void walk_path(Walk *walk, const char *path, bool is_root)
{
    Arena *arena = walk->arena;
    FsKind kind = fs_info(path).kind;
    const char *obstacle = kind == FS_ABSENT ? fs_obstacle(path) : NULL;
    if (kind == FS_FOLDER && map_add(&walk->visited, str_from(fs_real_path(arena, path)))) {
        VEC_PUSH(arena, walk->tree.folders, path);
        Names names = list_candidates(walk, path);
        VEC_EACH (name, names)
            walk_path(walk, path_join(arena, path, *name), false);
    } else if (kind != FS_FOLDER && !is_root && is_wanted(walk, path_name(path))) {
        VEC_PUSH(arena, walk->tree.files, path);
    } else if (obstacle) {
        VEC_PUSH(arena, walk->tree.obstacles, (FsObstacle){path, obstacle, false});
    }
}

FsTree fs_walk(Arena *arena, const char *folder, bool (*wanted)(const char *name))
{
    Walk walk = {.arena = arena, .wanted = wanted, .visited = {.arena = arena}};
    walk_path(&walk, folder, true);
    return walk.tree;
}

const char *fs_real_path(Arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    const char *result = real ? str_dup(arena, str_from(real)) : path;
    free(real);
    return result;
}

Names fs_folders_upward(Arena *arena, const char *folder)
{
    enum { MOST = 64 };
    Names folders = {0};
    for (;;) {
        VEC_PUSH(arena, folders, folder);
        const char *real = fs_real_path(arena, folder);
        if (folders.count == MOST || text_equal(path_folder(arena, real), real))
            return folders;
        const char *last = path_name(folder);
        folder = text_equal(last, ".") || text_equal(last, "..") ? path_join(arena, folder, "..")
                                                                 : path_folder(arena, folder);
    }
}

static char *temporary_pattern(Arena *arena, const char *prefix)
{
    const char *folder = getenv("TMPDIR");
    return text_format(arena, "%s/%sXXXXXX", folder && *folder ? folder : "/tmp", prefix);
}

const char *fs_make_temporary_folder(Arena *arena, const char **path)
{
    char *name = temporary_pattern(arena, "matgen-");
    *path = name;
    return mkdtemp(name) ? NULL : strerror(errno);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void fs_remove_tree(const char *folder)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

int fs_lock_file(const char *path, FsLockMode mode, bool *taken)
{
    static const int OPERATIONS[] = {LOCK_SH, LOCK_EX, LOCK_EX | LOCK_NB, LOCK_SH | LOCK_NB};
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        fd = open(path, O_RDONLY | O_CLOEXEC);
    bool locked = fd >= 0 && flock(fd, OPERATIONS[mode]) == 0;
    if (taken)
        *taken = !locked && (errno == EWOULDBLOCK || errno == EINTR);
    if (fd >= 0 && !locked)
        close(fd);
    return locked ? fd : -1;
}

void fs_unlock(int lock)
{
    if (lock < 0)
        return;
    flock(lock, LOCK_UN);
    close(lock);
}

int fs_scratch_open(void)
{
    Arena *arena = arena_create();
    char *path = temporary_pattern(arena, FS_TEMPORARY_PREFIX);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    arena_destroy(arena);
    return fd;
}

bool fs_scratch_write(int file, uint64_t offset, Str content)
{
    return pwrite(file, content.ptr, content.len, (off_t)offset) == (ssize_t)content.len;
}

bool fs_scratch_read(int file, uint64_t offset, char *content, size_t size)
{
    return pread(file, content, size, (off_t)offset) == (ssize_t)size;
}

void fs_scratch_close(int file)
{
    if (file >= 0)
        close(file);
}
