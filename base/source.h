/* The input files of one run. Each is read once, so what is hashed is what is compiled, even when
 * the file changes meanwhile. */
#ifndef MATGEN_BASE_SOURCE_H
#define MATGEN_BASE_SOURCE_H

#include "base/hash.h"
#include "base/map.h"
#include "base/threads.h"

enum { SOURCE_MAX_SIZE = 16 << 20 };

typedef struct {
    const char *path;
    Str text;          /* without a UTF-8 byte-order mark; a NUL follows it */
    Hash hash;         /* of `text`; zero when absent */
    bool absent;       /* no such file */
    const char *error; /* why it cannot be used, absence included; else NULL */
    bool builtin;      /* a part of matgen, not a file of the user's */
} Source;

/* A place in a file. Zero means none. */
typedef struct {
    const Source *source;
    uint32_t offset;
} Pos;

typedef VEC(const Source *) SourceList;

/* Code, and where each of its lines is in the user's file. */
typedef struct {
    const Source *source;
    Str text;
    VEC(uint32_t) line_offsets; /* empty when `text` is the whole of `source` */
} Code;

typedef struct {
    const char *path;
    Hash hash;
    int64_t changed_ns;
} TrackedFile;

/* An editor's unsaved text, which stands for a file. */
typedef struct {
    const char *path; /* settled */
    Str text;
} SourceBuffer;

typedef struct {
    Arena *arena;
    Mutex *mutex; /* chores may load sources and ask for spellings */
    Map by_path, spellings;
    SourceList all; /* in the order first asked for, absent ones too */
    VEC(TrackedFile) tracked;
    VEC(SourceBuffer) buffers;
} Sources;

Sources *sources_create(Arena *arena);
/* Before the first load. `text` must outlive `sources`, and a NUL must follow it. */
void sources_add_buffer(Sources *sources, const char *path, Str text);
const SourceBuffer *sources_buffer(Sources *sources, const char *path); /* or NULL */
/* The paths from `folder` of the buffers that are below it. */
Names sources_buffers_in(Sources *sources, const char *folder);
/* Never NULL. "FOLDER/" then "*NAME" is an absent source whose hash tells which spellings of NAME,
 * in any letter case, the folder holds. */
const Source *sources_load(Sources *sources, const char *path);
/* The folder's entries that are `name` in some letter case, sorted. A folder is listed once. */
Names sources_spellings(Sources *sources, const char *folder, const char *name);
/* For an input that only another program reads, and that may be large: notes its hash, and gives
 * its bytes in `scratch`. A folder's are the names in it. Empty when it cannot be read. */
Str sources_track(Sources *sources, Arena *scratch, const char *path);
Hash tracked_hash(const char *path); /* what it would note now */
/* A source that is not on disk. `text` must outlive it. */
Source *source_from_text(Arena *arena, const char *path, Str text);

typedef struct {
    unsigned line, column; /* from 1; columns count characters */
    Str text;              /* the whole line, without its end */
    size_t prefix;         /* bytes of `text` before the position */
} SourceLine;

SourceLine source_line(Pos pos);

/* Files compiled into the program, named by their path in the source tree. */
typedef struct {
    const char *path;
    Str content;
} EmbeddedFile;

extern const EmbeddedFile EMBEDDED_FILES[];                    /* ends with a NULL path */
const Source *source_embedded(Arena *arena, const char *path); /* NULL when there is none */

#endif
