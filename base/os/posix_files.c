#ifndef _WIN32

#include "base/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif
#ifndef O_PATH
#define O_PATH O_RDONLY
#endif

static FsInfo info_of(int status, const struct stat *info)
{
    if (status != 0)
        return (FsInfo){.kind = FS_ABSENT};
    FsKind kind = S_ISDIR(info->st_mode) ? FS_FOLDER : FS_OTHER;
    return (FsInfo){S_ISREG(info->st_mode) ? FS_FILE : kind, (uint64_t)info->st_size,
                    (int64_t)info->st_ctim.tv_sec * 1000000000 + info->st_ctim.tv_nsec};
}

FsInfo os_info(const char *path)
{
    struct stat info;
    return info_of(stat(path, &info), &info);
}

void os_info_all(const char *folder, const char *const *names, size_t count, FsInfo *infos)
{
    int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct stat info;
    for (size_t i = 0; i < count; i++)
        infos[i] = info_of(fd < 0 ? -1 : fstatat(fd, names[i], &info, 0), &info);
    if (fd >= 0)
        close(fd);
}

bool os_has_entry(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0;
}

const char *os_real_path(Arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    const char *result = real ? str_dup(arena, str_from(real)) : NULL;
    free(real);
    return result;
}

bool os_list(const char *folder, OsVisitor *visit, void *context)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return false;
    for (const struct dirent *entry; (errno = 0, entry = readdir(dir));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            visit(context, entry->d_name, entry->d_type == DT_REG);
    int error = errno;
    closedir(dir);
    errno = error;
    return !error;
}

bool os_make_folder(const char *path, bool private)
{
    return mkdir(path, private ? 0700 : 0777) == 0;
}

const char *os_temporary_folder(Arena *arena)
{
    (void)arena;
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool os_remove(const char *path)
{
    return remove(path) == 0;
}

int os_open(const char *path, OsOpening opening)
{
    static const int FLAGS[] = {[OS_READ] = O_RDONLY | O_NONBLOCK,
                                [OS_REPLACE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [OS_NEW] = O_WRONLY | O_CREAT | O_EXCL,
                                [OS_SCRATCH] = O_RDWR | O_CREAT | O_EXCL};
    int fd = open(path, FLAGS[opening] | O_CLOEXEC, opening == OS_SCRATCH ? 0600 : 0666);
    if (fd >= 0 && opening == OS_SCRATCH)
        unlink(path);
    return fd;
}

FsInfo os_file_info(int file)
{
    struct stat info;
    return info_of(fstat(file, &info), &info);
}

int64_t os_read(int file, int64_t offset, char *bytes, size_t size)
{
    ssize_t done;
    do
        done = offset == OS_NEXT ? read(file, bytes, size) : pread(file, bytes, size, offset);
    while (done < 0 && errno == EINTR);
    return done;
}

int64_t os_write(int file, int64_t offset, Str bytes)
{
    ssize_t done;
    do
        done = offset == OS_NEXT ? write(file, bytes.ptr, bytes.len)
                                 : pwrite(file, bytes.ptr, bytes.len, offset);
    while (done < 0 && errno == EINTR);
    return done;
}

void os_reserve(int file, size_t size)
{
#ifdef FALLOC_FL_KEEP_SIZE
    (void)!fallocate(file, FALLOC_FL_KEEP_SIZE, 0, (off_t)size);
#else
    (void)file;
    (void)size;
#endif
}

bool os_close(int file)
{
    return close(file) == 0;
}

int os_lock(const char *path, bool alone, bool wait)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || flock(fd, (alone ? LOCK_EX : LOCK_SH) | (wait ? 0 : LOCK_NB)) == 0)
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

/* A forked child shares the lock, so closing is not enough. */
void os_unlock(int lock)
{
    flock(lock, LOCK_UN);
    close(lock);
}

#endif
