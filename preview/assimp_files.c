#include "preview/assimp_files.h"

#include "base/map.h"
#include "preview/gltf_file.h"

typedef struct {
    struct aiFile procedures; /* first, so that a pointer to either is one to both */
    Str content;
    size_t at;
} File;

static size_t read_items(struct aiFile *handle, char *out, size_t size, size_t count)
{
    File *file = (File *)handle;
    size_t left = size ? (file->content.len - file->at) / size : 0;
    count = count < left ? count : left;
    memcpy(out, file->content.ptr + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t tell(struct aiFile *handle)
{
    return ((File *)handle)->at;
}

static size_t measure(struct aiFile *handle)
{
    return ((File *)handle)->content.len;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    File *file = (File *)handle;
    offset += origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->at : file->content.len;
    if (offset > file->content.len)
        return aiReturn_FAILURE;
    file->at = offset;
    return aiReturn_SUCCESS;
}

/* assimp opens a file again for each reader that might take it. */
static struct aiFile *open_file(struct aiFileIO *files, const char *path, const char *mode)
{
    Map *known = (Map *)files->UserData;
    const File *read = map_get(known, str_from(path));
    File *file = NEW(known->arena, File);
    *file = (File){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek},
        .content = read ? read->content : (Str){0}};
    if (*mode != 'r' || (!read && gltf_read_linked(known->arena, path, &file->content)))
        return NULL;
    map_put(known, str_from(path), file);
    return &file->procedures;
}

static void close_file(struct aiFileIO *files, struct aiFile *file)
{
    (void)files, (void)file;
}

struct aiFileIO assimp_files(Arena *arena)
{
    Map *known = NEW(arena, Map);
    known->arena = arena;
    return (struct aiFileIO){open_file, close_file, (char *)known};
}
