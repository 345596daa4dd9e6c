/* The output folder. Shaders are named by their content and written first; then each material's
 * JSON replaces the old in one step; the manifest comes last, and only then does anything stale go.
 * So whenever a build stops, every file that the manifest leads to is whole. */
#ifndef MATGEN_OUTPUT_OUTPUT_H
#define MATGEN_OUTPUT_OUTPUT_H

#include "base/json.h"
#include "cache/cache.h"
#include "output/built.h"
#include "output/former.h"
#include "output/names.h"
#include "output/receipt.h"
#include "output/shaders.h"

typedef struct {
    const char *name, *file;
    const WorkItem *item; /* NULL when it is kept from an earlier build */
    Hash json;            /* of the file */
    Hash former;          /* of the file as this build found it; zero when there was none */
} OutputMaterial;

/* Compiles a material again, to put shaders that the cache has lost back into it. */
typedef struct {
    void (*run)(void *context, const WorkItem *item);
    void *context;
} Recompiler;

typedef struct {
    Arena *arena;
    Diags *diags;
    const Workspace *workspace;
    const InterfaceReflection *interface;
    Cache *cache;
    Threads *threads; /* or NULL */
    Recompiler recompiler;
    ShaderFolder *shaders;
    Receipt *receipt;
    const Swept *swept; /* the last sweep, while it spares a listing; or NULL */
    Formers formers;    /* noted meanwhile */
    const char *folder, *real_folder;
    int lock;
    VEC(OutputMaterial) materials; /* by name, once output_settle has run */
    Map wanted; /* paths, from `folder`, that are not stale; `shaders` has more */
    size_t files_written;
    bool spare_all; /* there is no telling which files are stale */
    bool failed;    /* a write failed, which was reported; nothing more is written */
} Output;

/* Waits for any other build of the same folder. NULL after a diagnostic. */
Output *output_open(const Workspace *workspace, Cache *cache, Threads *threads,
                    Recompiler recompiler);
void output_close(Output *output); /* accepts NULL */

/* A material is added in the background, and each addition must be ended while `built` lasts. */
typedef struct Addition Addition;
Addition *output_add(Output *output, const Built *built);
bool output_add_is_ready(const Addition *addition); /* to end without a wait */
/* False, with nothing reported, when the cache has lost one of its files. */
bool output_add_end(Addition *addition);
/* Writes the missing or damaged shaders of the material whose JSON is `file`. False as above. */
bool output_mend_shaders(Output *output, const Built *built, const char *file);
/* For a write made elsewhere: reports its `error`, or gives true when that is NULL. */
bool output_check_write(Output *output, const char *path, const char *error);
/* Writes a file unless it is unchanged, and marks it wanted. */
void output_write(Output *output, const char *path, Str content);

/* Writes interface.json and the manifest, with the fields of `extra` (or NULL), and removes stale
 * files. */
void output_commit(Output *output, json_t *extra);

/* Reads its JSON, which is checked against its hash. NULL after a diagnostic. */
MaterialReflection *output_read_material(Output *output, Arena *arena,
                                         const OutputMaterial *material);
/* The same in two parts, of which the first may be a chore. The second gives false. */
MaterialReflection *output_peek_material(const Output *output, Arena *arena,
                                         const OutputMaterial *material);
bool output_report_changed(Output *output, const OutputMaterial *material);

#endif
