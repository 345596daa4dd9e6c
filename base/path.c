#include "base/path.h"

#include "base/os/os.h"

static bool is_separator(char c)
{
    return c == '/' || (OS_WINDOWS && c == '\\');
}

static const char *skip_part(const char *path)
{
    while (*path && !is_separator(*path))
        path++;
    return path;
}

size_t path_root_length(const char *path)
{
    if (OS_WINDOWS && char_lower(path[0]) >= 'a' && char_lower(path[0]) <= 'z' && path[1] == ':')
        return is_separator(path[2]) ? 3 : 2;
    if (OS_WINDOWS && is_separator(path[0]) && is_separator(path[1]) &&
        skip_part(path + 2) != path + 2) {
        const char *share = skip_part(path + 2), *end = *share ? skip_part(share + 1) : share;
        return (size_t)(end - path) + (*end != '\0');
    }
    return is_separator(path[0]);
}

bool path_is_absolute(const char *path)
{
    return path_root_length(path) != 0;
}

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    const char *whole = path_is_absolute(path) ? path : text_format(arena, "%s/%s", folder, path);
    size_t root = path_root_length(path_is_absolute(path) ? path : folder);
    Buf buf = {.arena = arena};
    for (size_t i = 0; i < root; i++)
        buf_add(&buf, is_separator(whole[i]) ? "/" : &whole[i], 1);
    for (const char *at = whole + root, *end; *at; at = end + (*end != '\0')) {
        end = skip_part(at);
        Str part = {at, (size_t)(end - at)};
        if (!part.len || str_is(part, "."))
            continue;
        if (buf.len > root || (root > 2 && !is_separator(whole[root - 1])))
            buf_add_text(&buf, "/");
        buf_add(&buf, part.ptr, part.len);
    }
    return buf.len ? buf.ptr : ".";
}

const char *path_folder(Arena *arena, const char *path)
{
    size_t root = path_root_length(path), name = (size_t)(path_name(path) - path);
    return name ? str_dup(arena, (Str){path, name > root ? name - 1 : root}) : ".";
}

const char *path_name(const char *path)
{
    const char *name = path + path_root_length(path);
    for (const char *c = name; *c; c++)
        name = is_separator(*c) ? c + 1 : name;
    return name;
}

static bool is_same(char a, char b)
{
    return a == b ||
           (OS_WINDOWS && (char_lower(a) == char_lower(b) || (is_separator(a) && is_separator(b))));
}

const char *path_within(const char *folder, const char *path)
{
    if (text_equal(folder, "."))
        return path_is_absolute(path) ? NULL : path;
    size_t len = 0;
    for (; folder[len]; len++)
        if (!is_same(folder[len], path[len]))
            return NULL;
    if (!path[len])
        return ".";
    if (len && len == path_root_length(path))
        return path + len;
    return is_separator(path[len]) ? path + len + 1 : NULL;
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
