#include "base/path.h"

bool path_is_absolute(const char *path)
{
    return path[0] == '/';
}

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    const char *whole = path_is_absolute(path) ? path : text_format(arena, "%s/%s", folder, path);
    Buf buf = {.arena = arena};
    for (Str rest = str_from(whole); rest.len;) {
        Str part = str_cut(&rest, '/');
        if (!part.len || str_is(part, "."))
            continue;
        if (buf.len || path_is_absolute(whole))
            buf_add_text(&buf, "/");
        buf_add(&buf, part.ptr, part.len);
    }
    if (buf.len)
        return buf.ptr;
    return path_is_absolute(whole) ? "/" : ".";
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : str_dup(arena, (Str){path, (size_t)(slash - path)});
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_within(const char *folder, const char *path)
{
    if (text_equal(folder, "."))
        return path_is_absolute(path) ? NULL : path;
    size_t len = strlen(folder);
    if (strncmp(folder, path, len) != 0)
        return NULL;
    if (!path[len])
        return ".";
    return path[len] == '/' ? path + len + 1 : NULL;
}

bool path_matches(const char *pattern, const char *path)
{
    for (; *pattern != '*'; pattern++, path++) {
        if (!*pattern || !*path)
            return *pattern == *path;
        if (*pattern != *path && (*pattern != '?' || *path == '/'))
            return false;
    }
    size_t stars = strspn(pattern, "*");
    const char *rest = pattern + stars;
    if (stars > 1 && *rest == '/' && path_matches(rest + 1, path))
        return true;
    for (; !path_matches(rest, path); path++)
        if (!*path || (stars == 1 && *path == '/'))
            return false;
    return true;
}
