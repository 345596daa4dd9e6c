/* Preloaded, it gives every file one of two times of change: before or after TICK_NS. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fstatat(int folder, const char *path, struct stat *info, int flags)
{
    int (*real)(int, const char *, struct stat *, int) = dlsym(RTLD_NEXT, "fstatat");
    const char *tick = getenv("TICK_NS");
    int status = real(folder, path, info, flags);
    if (status == 0 && tick) {
        long long time = info->st_ctim.tv_sec * 1000000000LL + info->st_ctim.tv_nsec;
        info->st_ctim = (struct timespec){.tv_sec = time < strtoll(tick, NULL, 10) ? 1 : 2};
    }
    return status;
}

int stat(const char *path, struct stat *info)
{
    return fstatat(AT_FDCWD, path, info, 0);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
