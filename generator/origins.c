#include "generator/origins.h"

#include "base/path.h"
#include "base/wire.h"

/* It remembers the last place that was asked for, as the next is nearly always close. */
typedef struct {
    const Source *source;
    uint32_t index, offset, line;
} File;

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static uint32_t line_at(File *file, uint32_t offset)
{
    const char *text = file->source->text.ptr;
    for (; file->offset < offset && file->offset < file->source->text.len; file->offset++)
        file->line += ends_line(&text[file->offset]);
    while (file->offset > offset)
        file->line -= ends_line(&text[--file->offset]);
    return file->line;
}

/* It goes into quotes and comments of every language. */
static char *shown_path(Arena *arena, const Source *source, const char *root)
{
    const char *inside = path_within(source->builtin ? "generator/shaders" : root, source->path);
    char *path = source->builtin
                     ? text_format(arena, "matgen/%s", inside ? inside : path_name(source->path))
                     : str_dup(arena, str_from(inside ? inside : source->path));
    for (char *c = path; *c; c++)
        if (*c == '\\' || *c == '"' || (unsigned char)*c < ' ')
            *c = *c == '\\' ? '/' : '_';
    return path;
}

Str stage_origins(Arena *arena, const StageSource *source, const char *root)
{
    Buf files = {.arena = arena}, lines = files, all = files;
    Map known = {.arena = arena};
    for (int i = 0; i <= STAGE_HEADER_LINES; i++)
        wire_put_u64(&lines, 0);
    VEC_EACH (token, source->tokens) {
        const Source *from = token->pos.source;
        File *file = from ? map_get(&known, str_from(from->path)) : NULL;
        if (from && !file && known.count <= UINT16_MAX) {
            file = NEW(arena, File);
            *file = (File){from, (uint32_t)known.count, 0, 1};
            map_put(&known, str_from(from->path), file);
            wire_put_str(&files, str_from(shown_path(arena, from, root)));
            wire_put_str(&files, from->text);
        }
        wire_put_u32(&lines, file ? file->index : 0);
        wire_put_u32(&lines, file ? line_at(file, token->pos.offset) : 0);
    }
    wire_put_u32(&all, (uint32_t)known.count);
    buf_add(&all, files.ptr, files.len);
    buf_add(&all, lines.ptr, lines.len);
    return buf_str(&all);
}
