#include "base/fs.h"

#include "base/map.h"
#include "base/path.h"

FsInfo fs_info(const char *path)
{
    return os_info(path);
}

void fs_info_all(const char *folder, const char *const *names, size_t count, FsInfo *infos)
{
    os_info_all(folder, names, count, infos);
}

static const char *read_all(int file, size_t limit, Buf *buf)
{
    FsInfo info = os_file_info(file);
    if (info.kind != FS_FILE)
        return "not a regular file";
    for (size_t step = (size_t)info.size + 1;; step = 4096) {
        if (info.size > limit || buf->len > limit)
            return text_format(buf->arena, "larger than the limit of %zu MB", limit >> 20);
        char *room = buf_extend(buf, step);
        int64_t got = os_read(file, OS_NEXT, room, step);
        buf->len -= step - (got > 0 ? (size_t)got : 0);
        buf->ptr[buf->len] = '\0';
        if (got < 0)
            return os_fault_text();
        if (got == 0 || buf->len == info.size)
            return NULL;
    }
}

const char *fs_read(Arena *arena, const char *path, size_t limit, Str *content)
{
    *content = str_from("");
    int file = os_open(path, OS_READ);
    if (file < 0)
        return os_fault_text();
    Buf buf = {.arena = arena};
    const char *error = read_all(file, limit, &buf);
    os_close(file);
    if (!error)
        *content = buf_str(&buf);
    return error;
}

typedef struct {
    int file;
    bool failed;
    char piece[1 << 16];
} Pieces;

static Str next_piece(void *context)
{
    Pieces *pieces = context;
    int64_t got = os_read(pieces->file, OS_NEXT, pieces->piece, sizeof pieces->piece);
    pieces->failed = got < 0;
    return (Str){pieces->piece, got > 0 ? (size_t)got : 0};
}

Hash fs_hash(const char *path)
{
    Pieces pieces;
    pieces.file = os_open(path, OS_READ);
    if (pieces.file < 0)
        return (Hash){{0}};
    pieces.failed = os_file_info(pieces.file).kind != FS_FILE;
    Hash hash = pieces.failed ? (Hash){{0}} : hash_of_pieces(next_piece, &pieces);
    os_close(pieces.file);
    return pieces.failed ? (Hash){{0}} : hash;
}

bool fs_take(int file, void *bytes, size_t size)
{
    for (char *at = bytes; size;) {
        int64_t done = os_read(file, OS_NEXT, at, size);
        if (done <= 0)
            return false;
        at += done;
        size -= (size_t)done;
    }
    return true;
}

bool fs_give(int file, Str bytes)
{
    while (bytes.len) {
        int64_t done = os_write(file, OS_NEXT, bytes);
        if (done < 0)
            return false;
        bytes = (Str){bytes.ptr + done, bytes.len - (size_t)done};
    }
    return true;
}

static Str only_piece(void *context)
{
    Str *rest = context, piece = *rest;
    rest->len = 0;
    return piece;
}

static const char *write_pieces(int file, const char *path, size_t size, NextPiece *next,
                                void *context)
{
    enum { WORTH_RESERVING = 1 << 20 };
    if (file < 0)
        return os_fault_text();
    if (size > WORTH_RESERVING)
        os_reserve(file, size);
    const char *error = NULL;
    for (Str piece; !error && (piece = next(context)).len;)
        error = fs_give(file, piece) ? NULL : os_fault_text();
    if (!os_close(file) && !error)
        error = os_fault_text();
    if (error)
        os_remove(path);
    return error;
}

const char *fs_write(const char *path, Str content)
{
    return write_pieces(os_open(path, OS_REPLACE), path, content.len, only_piece, &content);
}

const char *fs_replace(const char *path, Str content)
{
    return fs_replace_by_pieces(path, content.len, only_piece, &content);
}

const char *fs_replace_by_pieces(const char *path, size_t size, NextPiece *next, void *context)
{
    Arena *arena = arena_create();
    const char *temporary =
        text_format(arena, "%s/" FS_TEMPORARY_PREFIX "%ld-%.8s", path_folder(arena, path),
                    (long)os_process_id(), hash_hex(hash_of(str_from(path))).text);
    const char *error =
        write_pieces(os_open(temporary, OS_REPLACE), temporary, size, next, context);
    if (!error && !os_rename(temporary, path)) {
        error = os_fault_text();
        os_remove(temporary);
    }
    arena_destroy(arena);
    return error;
}

const char *fs_update(const char *path, Str content, bool *written)
{
    Arena *arena = arena_create();
    Str old;
    bool same = !fs_read(arena, path, content.len, &old) && str_equal(old, content);
    const char *error = same ? NULL : fs_replace(path, content);
    if (written)
        *written = !same && !error;
    arena_destroy(arena);
    return error;
}

const char *fs_create(const char *path, Str content, bool *written)
{
    int file = os_open(path, OS_NEW);
    if (file < 0 && os_fault() == OS_EXISTS)
        return fs_update(path, content, written);
    const char *error = write_pieces(file, path, content.len, only_piece, &content);
    *written = !error;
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
    if (error || os_make_folder(path, false))
        return error;
    error = os_fault_text();
    return fs_info(path).kind == FS_FOLDER ? NULL : error;
}

const char *fs_rename(const char *from, const char *to)
{
    return os_rename(from, to) ? NULL : os_fault_text();
}

const char *fs_remove(const char *path)
{
    return os_remove(path) ? NULL : os_fault_text();
}

typedef struct {
    Arena *arena;
    Names names;
    Map plain; /* in a walk, the names that are known to be regular files */
    bool (*wanted)(const char *name);
} Listing;

static void add_entry(void *context, const char *name, bool plain)
{
    (void)plain;
    Listing *listing = context;
    VEC_PUSH(listing->arena, listing->names, str_dup(listing->arena, str_from(name)));
}

Names fs_list(Arena *arena, const char *folder)
{
    Listing listing = {.arena = arena};
    os_list(folder, add_entry, &listing);
    return listing.names;
}

const char *fs_obstacle(const char *path)
{
    if (os_info(path).kind != FS_ABSENT)
        return NULL;
    if (os_fault() != OS_ABSENT)
        return os_fault_text();
    return os_has_entry(path) ? "it is a link to nothing" : NULL;
}

typedef struct {
    Arena *arena;
    bool (*wanted)(const char *name);
    const char *except;
    Map visited;
    FsTree tree;
} Walk;

static bool is_wanted(const Walk *walk, const char *name)
{
    return !walk->wanted || walk->wanted(name);
}

/* An output folder can hold a million files, so plain ones cost no further call. */
static void add_candidate(void *context, const char *name, bool plain)
{
    Listing *listing = context;
    if (*name == '.' || (plain && listing->wanted && !listing->wanted(name)))
        return;
    add_entry(listing, name, plain);
    if (plain)
        map_add(&listing->plain, str_from(name));
}

static void walk_path(Walk *walk, const char *path, bool is_root);

static void walk_folder(Walk *walk, const char *folder, const char *real)
{
    Arena *arena = walk->arena;
    VEC_PUSH(arena, walk->tree.folders, folder);
    Listing listing = {arena, .plain = {.arena = arena}, .wanted = walk->wanted};
    if (!os_list(folder, add_candidate, &listing) && os_fault() != OS_ABSENT) {
        FsObstacle obstacle = {folder, os_fault_text(), true};
        VEC_PUSH(arena, walk->tree.obstacles, obstacle);
    }
    names_sort(&listing.names);
    VEC_EACH (name, listing.names) {
        const char *path = path_join(arena, folder, *name);
        if (map_get(&listing.plain, str_from(*name))) {
            VEC_PUSH(arena, walk->tree.files, path);
            map_put(&walk->tree.real_paths, str_from(path), path_join(arena, real, *name));
        } else {
            walk_path(walk, path, false);
        }
    }
}

static void walk_path(Walk *walk, const char *path, bool is_root)
{
    Arena *arena = walk->arena;
    if (!is_root && walk->except && text_ends_with(path, walk->except))
        return;
    FsKind kind = fs_info(path).kind;
    const char *obstacle = kind == FS_ABSENT ? fs_obstacle(path) : NULL,
               *real = kind == FS_FOLDER ? fs_real_path(arena, path) : NULL;
    if (real && map_add(&walk->visited, str_from(real))) {
        walk_folder(walk, path, real);
    } else if (kind != FS_FOLDER && !is_root && is_wanted(walk, path_name(path))) {
        VEC_PUSH(arena, walk->tree.files, path);
    } else if (obstacle) {
        VEC_PUSH(arena, walk->tree.obstacles, (FsObstacle){path, obstacle, false});
    }
}

FsTree fs_walk(Arena *arena, const char *folder, bool (*wanted)(const char *name),
               const char *except)
{
    Walk walk = {.arena = arena,
                 .wanted = wanted,
                 .except = except,
                 .visited = {.arena = arena},
                 .tree = {.real_paths = {.arena = arena}}};
    walk_path(&walk, folder, true);
    return walk.tree;
}

const char *fs_real_path(Arena *arena, const char *path)
{
    const char *real = os_real_path(arena, path);
    return real ? real : path;
}

const char *fs_settled_path(Arena *arena, const char *path)
{
    const char *rest = ".", *real;
    path = path_join(arena, ".", path);
    while (!(real = os_real_path(arena, path)) && !text_equal(path, path_folder(arena, path))) {
        rest = path_join(arena, path_name(path), rest);
        path = path_folder(arena, path);
    }
    const char *settled = real ? real : path;
    Names parts = names_split(arena, rest, "/");
    VEC_EACH (part, parts)
        settled = text_equal(*part, "..") ? path_folder(arena, settled)
                                          : fs_real_path(arena, path_join(arena, settled, *part));
    return settled;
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

/* Whoever makes it must insist on its being new, and try again if it is not. */
static const char *temporary_name(Arena *arena, const char *prefix)
{
    const char *seed =
        text_format(arena, "%lld %.9f %p", (long long)os_process_id(), os_seconds(), (void *)arena);
    return path_join(arena, os_temporary_folder(arena),
                     text_format(arena, "%s%.12s", prefix, hash_hex(hash_of(str_from(seed))).text));
}

const char *fs_make_temporary_folder(Arena *arena, const char **path)
{
    while (!os_make_folder(*path = temporary_name(arena, "matgen-"), true))
        if (os_fault() != OS_EXISTS)
            return os_fault_text();
    return NULL;
}

/* A link goes at the first try, so none is followed. */
void fs_remove_tree(const char *folder)
{
    if (os_remove(folder))
        return;
    Arena *arena = arena_create();
    Names names = fs_list(arena, folder);
    VEC_EACH (name, names)
        fs_remove_tree(path_join(arena, folder, *name));
    arena_destroy(arena);
    os_remove(folder);
}

int fs_lock_file(const char *path, FsLockMode mode, bool *taken)
{
    int lock = os_lock(path, mode == FS_LOCK_ALONE || mode == FS_LOCK_ALONE_NOW,
                       mode == FS_LOCK_SHARED || mode == FS_LOCK_ALONE);
    if (taken)
        *taken = lock < 0 && os_fault() == OS_TAKEN;
    return lock;
}

void fs_unlock(int lock)
{
    if (lock >= 0)
        os_unlock(lock);
}

int fs_scratch_open(void)
{
    Arena *arena = arena_create();
    int file;
    do
        file = os_open(temporary_name(arena, FS_TEMPORARY_PREFIX), OS_SCRATCH);
    while (file < 0 && os_fault() == OS_EXISTS);
    arena_destroy(arena);
    return file;
}

bool fs_scratch_write(int file, uint64_t offset, Str content)
{
    return os_write(file, (int64_t)offset, content) == (int64_t)content.len;
}

bool fs_scratch_read(int file, uint64_t offset, char *content, size_t size)
{
    return os_read(file, (int64_t)offset, content, size) == (int64_t)size;
}

void fs_scratch_close(int file)
{
    if (file >= 0)
        os_close(file);
}
