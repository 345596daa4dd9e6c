/* Paths as text, with '/' between the parts. On Windows they may come with backslashes, a drive or
 * a share. Nothing here touches the disk. */
#ifndef MATGEN_BASE_PATH_H
#define MATGEN_BASE_PATH_H

#include "base/str.h"

size_t path_root_length(const char *path); /* of "/", "C:/" or "//server/share/"; else 0 */
bool path_is_absolute(const char *path);
/* `path` as seen from `folder`, without "./" parts or repeated slashes. */
const char *path_join(Arena *arena, const char *folder, const char *path);
const char *path_folder(Arena *arena, const char *path); /* "." for a bare name */
const char *path_name(const char *path);                 /* the last part */
/* What follows `folder` in `path`, or NULL when `path` is not spelt as being inside it. */
const char *path_within(const char *folder, const char *path);
/* `*` and `?` stay within one part; `**` crosses parts. */
bool path_matches(const char *pattern, const char *path);

#endif
