/* libmatgen.h: builds materials from inside an editor or a game. C99 or C++; link libmatgen.
 * MIT licence. In matgen's documentation, docs/library.md is a tour.
 *
 * An open project has a `matgen` process of its own, which does the work. So the library never
 * exits, prints, forks or touches signal handlers, and nothing that a shader does to the compiler
 * reaches your process. If that process dies, the next call starts another.
 *
 * Text is UTF-8. What you pass in is yours, and is not used after the call. Set `struct_size` of
 * an options struct to its sizeof, and leave at zero what you do not need: later releases add
 * members at the end, of these structs and of those that a reply holds. */
#ifndef LIBMATGEN_H
#define LIBMATGEN_H

#include <stddef.h>
#include <stdint.h>

#ifndef MATGEN_API
#define MATGEN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct matgen_project matgen_project;
typedef struct matgen_reply matgen_reply;

/* The first five are the exit statuses of the program. */
typedef enum {
    MATGEN_STATUS_DONE,
    MATGEN_STATUS_BAD_INPUT, /* a material or the project has errors */
    MATGEN_STATUS_BAD_USAGE, /* a wrong argument */
    MATGEN_STATUS_OVER_BUDGET,
    MATGEN_STATUS_ENVIRONMENT, /* a file cannot be written, or a process cannot start */
    MATGEN_STATUS_CANCELLED,
    MATGEN_STATUS_NO_MEMORY, /* in your process or in the project's */
    MATGEN_STATUS_CRASHED    /* the project's process died, twice */
} matgen_status;

/* These two give static text, on any thread. */
MATGEN_API const char *matgen_version(void);
MATGEN_API const char *matgen_status_text(matgen_status status);

/* ---- Projects ----
 *
 * A function that takes `reply` sets it, also when it fails, and you free it with
 * matgen_reply_free. It is set to NULL after a cancel or a lack of memory. Pass NULL to do without.
 * A failure leaves the project usable. */

typedef struct {
    size_t struct_size;
    /* A folder, or a project file in it. Default: the working folder. Relative paths of
     * materials, buffers, settings and the cache start from this folder. */
    const char *path;
    const char *profile;
    const char *settings; /* YAML with a profile's keys, laid over the project: "targets: spirv" */
    const char *cache;    /* as --cache */
    int no_cache;         /* as --no-cache */
    int jobs;             /* as --jobs */
    /* The `matgen` to start, from the working folder. Default: beside the library, or in ../bin. */
    const char *program;
} matgen_project_options;

/* Sets `project`, which is yours to close, or NULL on failure. A project with errors opens, since
 * each later call reads its files anew. `options` may be NULL. Thread-safe. */
MATGEN_API matgen_status matgen_project_open(const matgen_project_options *options,
                                             matgen_project **project, matgen_reply **reply);
/* Ends its process and frees it; replies stay valid. Accepts NULL. Not thread-safe: no other call
 * on the project may be under way. */
MATGEN_API void matgen_project_close(matgen_project *project);

/* From the next request on, a copy of `text` stands for the file at `path`: a material, an include
 * or any other input. The file need not exist, and is never written. Thread-safe; does not wait. */
MATGEN_API matgen_status matgen_project_set_buffer(matgen_project *project, const char *path,
                                                   const char *text, size_t size);
/* Goes back to the disk for `path`, spelt as it was set, or for all if it is NULL. Thread-safe;
 * does not wait. */
MATGEN_API void matgen_project_drop_buffer(matgen_project *project, const char *path);

/* ---- Requests ----
 *
 * These block, and are thread-safe: those on one project take turns, and projects are independent.
 */

/* Reads the project without compiling, for matgen_reply_material and the diagnostics. */
MATGEN_API matgen_status matgen_project_list(matgen_project *project, matgen_reply **reply);

typedef struct {
    size_t struct_size;
    int check_only; /* as `matgen check`: compiles a cover of the variants, and writes no output */
    /* Counts variants; `total` may shrink. It runs on the calling thread, and may cancel or set
     * buffers. A request on the same project from inside it is MATGEN_STATUS_BAD_USAGE. */
    void (*progress)(void *user, uint64_t done, uint64_t total);
    void *user;
} matgen_build_options;

/* As `matgen build`, for matgen_reply_summary. `options` may be NULL. */
MATGEN_API matgen_status matgen_project_build(matgen_project *project,
                                              const matgen_build_options *options,
                                              matgen_reply **reply);

typedef struct {
    size_t struct_size;
    const char *material; /* its name, or its file */
    const char *pass;     /* default: its first */
    /* Separated by spaces. Those that the pass lacks are masked, as in a look-up, and a set that
     * needs a keyword and is given none takes its first. */
    const char *keywords;
    const char *target; /* as --target, but only one. Default: the project's first */
} matgen_variant_options;

/* Compiles one variant through the local cache, and writes no output. A variant that a rule or a
 * usage file keeps out of builds is given too, with a warning. The reply has its shaders, its pack
 * and its JSON. */
MATGEN_API matgen_status matgen_project_variant(matgen_project *project,
                                                const matgen_variant_options *options,
                                                matgen_reply **reply);

/* Sets `changed` to whether a file or buffer that `since` was made from is different now, so that
 * the request is worth repeating. It compares content, and serves failed requests too. */
MATGEN_API matgen_status matgen_project_changed(matgen_project *project, const matgen_reply *since,
                                                int *changed);

/* Makes the project's requests that are under way, or waiting their turn, give
 * MATGEN_STATUS_CANCELLED. Later ones are not affected, and the output folder stays whole.
 * Thread-safe; does not wait. */
MATGEN_API void matgen_project_cancel(matgen_project *project);

/* ---- Replies ----
 *
 * A reply never changes, so any threads may read it. It owns all that these functions give. They
 * accept NULL, and give NULL for what the reply lacks, as past the last item of a list. */

typedef enum {
    MATGEN_SEVERITY_NOTE,
    MATGEN_SEVERITY_WARNING,
    MATGEN_SEVERITY_ERROR
} matgen_severity;

typedef struct {
    matgen_severity severity;
    const char *id; /* as in docs/diagnostics.md */
    const char *message;
    const char *file;      /* absolute, or "<settings>"; NULL when it has no place */
    uint32_t line, column; /* from 1; columns count characters */
} matgen_diagnostic;

typedef struct {
    const char *name;
    const char *file; /* absolute */
    uint64_t variants;
} matgen_listed_material;

/* The counts of `matgen build --json`. */
typedef struct {
    uint64_t materials, variants, modules, compiled;
    uint64_t shaderc_calls, cross_compiled, files_written;
} matgen_summary;

typedef struct {
    const char *stage; /* "vertex", "fragment" or "compute" */
    const char *target, *entry_point;
    const char *code; /* as the loader decodes it, so after `post`; aligned, and a NUL follows */
    size_t size;
    /* With late keywords: bit N is the value to set for constant N. GLSL and HLSL have them set. */
    uint32_t constant_count;
    uint64_t constants;
} matgen_shader;

MATGEN_API const matgen_diagnostic *matgen_reply_diagnostic(const matgen_reply *reply,
                                                            size_t index);
MATGEN_API const matgen_listed_material *matgen_reply_material(const matgen_reply *reply,
                                                               size_t index);
MATGEN_API const matgen_summary *matgen_reply_summary(const matgen_reply *reply);
MATGEN_API const matgen_shader *matgen_reply_shader(const matgen_reply *reply, size_t index);
/* A pack for matgen_pack.h with that material alone, and in the pass that variant alone. */
MATGEN_API const void *matgen_reply_pack(const matgen_reply *reply, size_t *size);
/* The same reflection as materials/<slug>.json and interface.json. The files that they name are
 * not written. */
MATGEN_API const char *matgen_reply_material_json(const matgen_reply *reply);
MATGEN_API const char *matgen_reply_interface_json(const matgen_reply *reply);
/* Not thread-safe: nothing else may be using the reply. */
MATGEN_API void matgen_reply_free(matgen_reply *reply);

#ifdef __cplusplus
}
#endif

#endif
