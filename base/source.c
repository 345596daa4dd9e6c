#include "base/source.h"

#include "base/fs.h"
#include "base/path.h"

Sources *sources_create(Arena *arena)
{
    arena = arena_create_in(arena);
    Sources *sources = NEW(arena, Sources);
    *sources = (Sources){arena, mutex_create(arena), .by_path = {.arena = arena},
                         .spellings = {.arena = arena}};
    return sources;
}

Source *source_from_text(Arena *arena, const char *path, Str text)
{
    Source *source = NEW(arena, Source);
    if (str_starts_with(text, "\xEF\xBB\xBF"))
        text = (Str){text.ptr + 3, text.len - 3};
    *source = (Source){.path = path, .text = text, .hash = hash_of(text)};
    if (str_starts_with(text, "\xFF\xFE") || str_starts_with(text, "\xFE\xFF"))
        source->error = "it is saved as UTF-16; save it as UTF-8";
    return source;
}

void sources_add_buffer(Sources *sources, const char *path, Str text)
{
    VEC_PUSH(sources->arena, sources->buffers,
             (SourceBuffer){fs_settled_path(sources->arena, path), text});
}

const SourceBuffer *sources_buffer(Sources *sources, const char *path)
{
    enum { LONGEST_PATH = 4096 }; /* settling one takes time in the square of its length */
    if (!sources->buffers.count || strlen(path) > LONGEST_PATH)
        return NULL;
    const SourceBuffer *latest = NULL;
    const char *settled = fs_settled_path(sources->arena, path);
    VEC_EACH (buffer, sources->buffers)
        latest = text_equal(buffer->path, settled) ? buffer : latest;
    return latest;
}

Names sources_buffers_in(Sources *sources, const char *folder)
{
    Names inside = {0};
    const char *settled = sources->buffers.count ? fs_settled_path(sources->arena, folder) : NULL;
    VEC_EACH (buffer, sources->buffers)
        if (path_within(settled, buffer->path))
            names_add(sources->arena, &inside, path_within(settled, buffer->path));
    return inside;
}

static Str folded(Arena *arena, const char *name)
{
    char *copy = str_dup(arena, str_from(name));
    for (char *c = copy; *c; c++)
        *c = char_lower(*c);
    return str_from(copy);
}

static const Map *index_folder(Sources *sources, const char *folder)
{
    Arena *arena = sources->arena;
    Map *index = NEW(arena, Map);
    index->arena = arena;
    Names entries = fs_list(arena, folder), unsaved = sources_buffers_in(sources, folder);
    VEC_EACH (path, unsaved)
        names_add(arena, &entries, str_dup(arena, (Str){*path, strcspn(*path, "/")}));
    names_sort(&entries);
    VEC_EACH (entry, entries) {
        Str key = folded(arena, *entry);
        Names *alike = map_get(index, key);
        if (!alike)
            map_put(index, key, alike = NEW(arena, Names));
        VEC_PUSH(arena, *alike, *entry);
    }
    return index;
}

static Names find_spellings(Sources *sources, const char *folder, const char *name)
{
    const Map *index = map_get(&sources->spellings, str_from(folder));
    if (!index)
        map_put(&sources->spellings, str_from(folder), index = index_folder(sources, folder));
    const Names *alike = map_get(index, folded(sources->arena, name));
    return alike ? *alike : (Names){0};
}

Names sources_spellings(Sources *sources, const char *folder, const char *name)
{
    mutex_lock(sources->mutex);
    Names spellings = find_spellings(sources, folder, name);
    mutex_unlock(sources->mutex);
    return spellings;
}

static Hash hash_spellings(Sources *sources, const char *path)
{
    Names spellings =
        find_spellings(sources, path_folder(sources->arena, path), path_name(path) + 1);
    Hash hash = {{0}};
    VEC_EACH (spelling, spellings)
        hash = hash_mix(hash, str_from(*spelling));
    return hash;
}

static const Source *add_source(Sources *sources, const char *path, Str text, const char *error)
{
    Source *source = map_get(&sources->by_path, str_from(path));
    if (source) /* another thread was faster */
        return source;
    error = error ? str_dup(sources->arena, str_from(error)) : NULL;
    source = source_from_text(sources->arena, str_dup(sources->arena, str_from(path)), text);
    if (error) {
        FsKind kind = sources_buffer(sources, path) ? FS_FILE : fs_info(path).kind;
        source->error = error;
        source->absent = kind == FS_ABSENT || kind == FS_FOLDER;
        source->hash = source->absent ? (Hash){{0}} : hash_mix(source->hash, str_from(error));
        if (source->absent && path_name(path)[0] == '*')
            source->hash = hash_spellings(sources, path);
    }
    map_put(&sources->by_path, str_from(path), source);
    VEC_PUSH(sources->arena, sources->all, source);
    return source;
}

const Source *sources_load(Sources *sources, const char *path)
{
    mutex_lock(sources->mutex);
    const Source *source = map_get(&sources->by_path, str_from(path));
    const SourceBuffer *buffer = source ? NULL : sources_buffer(sources, path);
    mutex_unlock(sources->mutex);
    if (source)
        return source;
    Arena *scratch = arena_create();
    Str text = buffer && buffer->text.len <= SOURCE_MAX_SIZE ? buffer->text : str_from("");
    const char *error =
        !buffer ? fs_read(scratch, path, SOURCE_MAX_SIZE, &text)
        : buffer->text.len > SOURCE_MAX_SIZE
            ? text_format(scratch, "larger than the limit of %d MB", SOURCE_MAX_SIZE >> 20)
            : NULL;
    mutex_lock(sources->mutex);
    source = add_source(sources, path, (Str){str_dup(sources->arena, text), text.len}, error);
    mutex_unlock(sources->mutex);
    arena_destroy(scratch);
    return source;
}

static Str tracked_bytes(Arena *arena, const char *path)
{
    Str bytes;
    if (!fs_read(arena, path, SIZE_MAX, &bytes))
        return bytes;
    Names names = fs_list(arena, path), visible = {0};
    VEC_EACH (name, names)
        if (**name != '.')
            VEC_PUSH(arena, visible, *name);
    names_sort(&visible);
    return str_from(names_join(arena, &visible, "/"));
}

Str sources_track(Sources *sources, Arena *scratch, const char *path)
{
    int64_t changed_ns = fs_info(path).changed_ns;
    Str bytes = tracked_bytes(scratch, path);
    mutex_lock(sources->mutex);
    VEC_PUSH(sources->arena, sources->tracked,
             (TrackedFile){str_dup(sources->arena, str_from(path)), hash_of(bytes), changed_ns});
    mutex_unlock(sources->mutex);
    return bytes;
}

Hash tracked_hash(const char *path)
{
    Arena *scratch = arena_create();
    Hash hash = hash_of(tracked_bytes(scratch, path));
    arena_destroy(scratch);
    return hash;
}

SourceLine source_line(Pos pos)
{
    Str text = pos.source->text;
    size_t offset = pos.offset < text.len ? pos.offset : text.len, start = 0;
    SourceLine line = {.line = 1, .column = 1};
    for (size_t i = 0; i < offset; i++) {
        if (text.ptr[i] == '\n' || (text.ptr[i] == '\r' && text.ptr[i + 1] != '\n')) {
            line.line++;
            line.column = 1;
            start = i + 1;
        } else if ((text.ptr[i] & 0xC0) != 0x80) {
            line.column++;
        }
    }
    size_t end = offset;
    while (end < text.len && text.ptr[end] != '\n' && text.ptr[end] != '\r')
        end++;
    line.text = (Str){text.ptr + start, end - start};
    line.prefix = offset - start;
    return line;
}

const Source *source_embedded(Arena *arena, const char *path)
{
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        if (text_equal(file->path, path)) {
            Source *source = source_from_text(arena, file->path, file->content);
            source->builtin = true;
            return source;
        }
    }
    return NULL;
}
